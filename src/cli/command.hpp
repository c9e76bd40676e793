#pragma once

// What a subcommand declares. Only parser.cpp includes CLI11, which is slow to compile.

#include <functional>
#include <limits>
#include <string>
#include <variant>
#include <vector>

namespace meshkiln::cli {

enum class Exit : int { success = 0, failure = 1, usage = 2 };

/// What a numeric flag can start as, to tell whether it was given.
template <class T>
constexpr T unset = std::numeric_limits<T>::max();

struct Argument {
  /// "--name" for an option or, with a `bool`, a flag; "NAME" for a required positional, and
  /// "[NAME]" for an optional one.
  std::string name;
  /// Set only if the argument is given. A vector takes an option or positional many times.
  std::variant<bool*, unsigned*, float*, std::string*, std::vector<std::string>*> target;
  std::string help;
  /// The placeholder for the value in the help, such as "DIR".
  std::string value_name{};
  /// If not empty, the only values allowed.
  std::vector<std::string> choices{};
  /// If not null, set to true if the argument is given.
  bool* given = nullptr;
};

struct Command {
  std::string name;
  std::string summary;
  /// Shown under the help, one a line.
  std::vector<std::string> examples;
  std::vector<Argument> arguments;
  /// Called after parsing. It keeps the arguments' targets alive.
  std::function<Exit()> run;
};

[[nodiscard]] Command convert_command();
[[nodiscard]] Command formats_command();
[[nodiscard]] Command shape_command();
[[nodiscard]] Command inspect_command();
[[nodiscard]] Command import_command();
[[nodiscard]] Command cook_command();
[[nodiscard]] Command merge_command();
[[nodiscard]] Command bundle_command();
[[nodiscard]] Command lookup_command();
[[nodiscard]] Command verify_command();
[[nodiscard]] Command schema_command();

}  // namespace meshkiln::cli
