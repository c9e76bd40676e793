#include "cli/parser.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <exception>
#include <iostream>
#include <sstream>
#include <type_traits>

#include "cli/completion/complete.hpp"
#include "core/suggestion.hpp"
#include "core/text.hpp"
#include "meshkiln/version.hpp"

namespace meshkiln::cli {
namespace {

void restrict_to_choices(CLI::Option& option, const std::vector<std::string>& choices) {
  std::string shown;
  for (const std::string& choice : choices) shown += (shown.empty() ? "" : "|") + choice;
  option.type_name(shown)->check([=](const std::string& value) -> std::string {
    if (std::ranges::find(choices, value) != choices.end()) return {};
    const std::optional<std::string> meant = closest_name(value, choices);
    return "'" + printable(value) + "' is not one of " + shown +
           (meant ? ". Did you mean " + *meant + "?" : "");
  });
}

void add_argument(CLI::App& parser, const Argument& argument) {
  const bool optional = argument.name.starts_with('[');
  const std::string name =
      optional ? argument.name.substr(1, argument.name.size() - 2) : argument.name;
  const auto add = [&]<class T>(T* target) {
    if constexpr (std::is_same_v<T, bool>) {
      return parser.add_flag(name, *target, argument.help);
    } else {
      const bool many = std::is_same_v<T, std::vector<std::string>> && !name.starts_with('-');
      return parser.add_option(name, *target, argument.help)->allow_extra_args(many);
    }
  };
  CLI::Option* option = std::visit(add, argument.target);
  if (!optional && !name.starts_with('-')) option->required();
  if (!std::holds_alternative<bool*>(argument.target)) option->type_name(argument.value_name);
  if (!argument.choices.empty()) restrict_to_choices(*option, argument.choices);
  if (bool* given = argument.given) option->each([given](const std::string&) { *given = true; });
}

void declare(CLI::App& parser, const Command& command) {
  // Otherwise "/models/a.obj" is a flag on Windows.
  parser.allow_windows_style_options(false);
  for (const Argument& argument : command.arguments) add_argument(parser, argument);
  std::string footer = "Examples:";
  for (const std::string& example : command.examples) footer += "\n  " + example;
  parser.footer(footer);
}

/// Newer releases of CLI11 would break the examples' lines.
void keep_footer_as_written(auto& formatter) {
  if constexpr (requires { formatter.enable_footer_formatting(false); }) {
    formatter.enable_footer_formatting(false);
  }
}

/// Names the likely flag for each word that looks like one and is not.
void suggest_flags(const CLI::App& program, std::span<char* const> words) {
  const std::vector<CLI::App*> chosen = program.get_subcommands();
  const CLI::App& parser = chosen.empty() ? program : *chosen.front();
  std::vector<std::string> flags;
  for (const CLI::Option* option : parser.get_options()) {
    for (const std::string& name : option->get_lnames()) flags.push_back("--" + name);
  }
  for (const std::string_view word : words) {
    const std::string_view name = word.substr(0, word.find('='));
    if (!name.starts_with("--") || std::ranges::find(flags, name) != flags.end()) continue;
    if (const auto meant = closest_name(name, flags)) {
      std::cerr << "Did you mean " << *meant << "?\n";
    }
  }
}

/// A usage error quotes the words that it did not expect, and one may be a URL with a password.
std::string without_credentials(std::string text) {
  for (std::size_t at = 0; (at = text.find("://", at)) != std::string::npos;) {
    at += 3;
    const std::size_t sign = text.rfind('@', text.find_first_of(" \n", at));
    if (sign != std::string::npos && sign >= at) text.erase(at, sign + 1 - at);
  }
  return text;
}

int parse_and_run(CLI::App& program, int argc, char** argv, const std::function<Exit()>& run) {
  try {
    program.set_version_flag("--version", "meshkiln " + std::string(version()));
    keep_footer_as_written(*program.get_formatter());
    Exit status = Exit::success;
    try {
      program.parse(argc, argv);
      status = run();
    } catch (const CLI::ParseError& error) {
      std::ostringstream complaint;
      if (program.exit(error, std::cout, complaint) != 0) status = Exit::usage;
      std::cerr << without_credentials(complaint.str());
      if (status == Exit::usage) suggest_flags(program, {argv, argv + argc});
    }
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return static_cast<int>(status);
    std::cerr << "meshkiln: the output could not be written\n";
  } catch (const std::exception& error) {
    std::cerr << "meshkiln: " << error.what() << '\n';
  }
  return static_cast<int>(Exit::failure);
}

}  // namespace

int run_command(const Command& command, int argc, char** argv) {
  if (argc > 1 && argv[1] == complete_flag) {
    complete_arguments(command, std::vector<std::string>(argv + 2, argv + argc));
    return static_cast<int>(Exit::success);
  }
  CLI::App program(command.summary, "meshkiln " + command.name);
  declare(program, command);
  return parse_and_run(program, argc, argv, command.run);
}

int run_subcommand(const Program& program, int argc, char** argv) {
  CLI::App parser(program.summary, "meshkiln");
  parser.require_subcommand(0, 1);
  for (const Command& command : program.commands) {
    declare(*parser.add_subcommand(command.name, command.summary), command);
  }
  parser.footer(program.footer);
  return parse_and_run(parser, argc, argv, [&] {
    for (const Command& command : program.commands) {
      if (parser.got_subcommand(command.name)) return command.run();
    }
    std::cerr << parser.help();
    return Exit::usage;
  });
}

}  // namespace meshkiln::cli
