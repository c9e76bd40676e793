#pragma once

// From `main`'s arguments to its exit status. Both functions catch what a command throws.

#include <functional>
#include <span>
#include <string>

#include "cli/command.hpp"

namespace meshkiln::cli {

/// Runs a program that is one command, such as a plugin.
[[nodiscard]] int run_command(const Command& command, int argc, char** argv);

struct Program {
  std::string summary;
  std::span<const Command> commands;
  /// The end of the help. Called only when that is shown.
  std::function<std::string()> footer;
};

/// Runs the command that the first argument names.
[[nodiscard]] int run_subcommand(const Program& program, int argc, char** argv);

}  // namespace meshkiln::cli
