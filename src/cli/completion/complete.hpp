#pragma once

// The shells' scripts know no command and no flag. They run `meshkiln --complete WORD...` with the
// words after "meshkiln", up to the one at the cursor, which may be empty. The answer is one line
// ":files" or ":folders", or a line for each candidate: the word, a tab and its help.

#include <span>
#include <string>
#include <string_view>

#include "cli/command.hpp"

namespace meshkiln::cli {

constexpr std::string_view complete_flag = "--complete";

/// Prints the candidate if it starts with `typed`.
void offer(std::string_view typed, std::string_view candidate, std::string_view help = {});

/// Answers for the words that follow the name of `command`.
void complete_arguments(const Command& command, std::span<const std::string> words);

/// `meshkiln completions SHELL`, which prints that shell's script.
[[nodiscard]] Command completions_command();

// The texts of the scripts in this folder, which the build puts into scripts.cpp.
extern const char* const bash_script;
extern const char* const zsh_script;
extern const char* const fish_script;

}  // namespace meshkiln::cli
