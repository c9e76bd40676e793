#include <fmt/core.h>

#include <algorithm>

#include "cli/command.hpp"
#include "cli/completion/complete.hpp"
#include "cli/console.hpp"
#include "cli/parser.hpp"
#include "cli/plugin.hpp"
#include "core/platform/process.hpp"
#include "core/suggestion.hpp"
#include "core/text.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::cli {
namespace {

using Words = std::span<const std::string>;

const std::string viewer_name = "view";

std::vector<Command> all_commands() {
  return {
      inspect_command(),
      convert_command(),
      shape_command(),
      {.name = viewer_name,
       .summary = "Show a model in a window, or render it to a PNG",
       .run = [] { return run_viewer({}); }},
      import_command(),
      cook_command(),
      merge_command(),
      bundle_command(),
      lookup_command(),
      verify_command(),
      schema_command(),
      formats_command(),
      completions_command(),
  };
}

const Command* find_command(std::span<const Command> commands, const std::string& name) {
  const auto found = std::ranges::find(commands, name, &Command::name);
  return found != commands.end() ? &*found : nullptr;
}

/// The plugins that no command hides.
std::vector<std::string> plugins_beside(std::span<const Command> commands) {
  std::vector<std::string> names = plugin_names();
  std::erase_if(names, [&](const std::string& name) { return find_command(commands, name); });
  return names;
}

std::string help_footer(std::span<const Command> commands) {
  std::string text;
  for (const std::string& name : plugins_beside(commands)) text += "  " + printable(name) + '\n';
  if (!text.empty()) text = "Plugins:\n" + text + '\n';
  return text + "\"meshkiln COMMAND --help\" lists a command's flags, with examples.";
}

Exit report_unknown(std::span<const Command> commands, const std::string& name) {
  std::vector<std::string> known;
  for (const Command& command : commands) known.push_back(command.name);
  for (std::string& plugin : plugins_beside(commands)) known.push_back(std::move(plugin));
  known.insert(known.end(), {"--help", "--version"});

  Diagnostic error = diagnose(InvalidArgument{
      "the command", name, "one that meshkiln --help lists, or NAME for a program meshkiln-NAME"});
  error.message = fmt::format("there is no command '{0}', and no program meshkiln-{0}", name);
  const std::optional<std::string> meant = closest_name(name, known);
  error.hint = meant ? fmt::format("did you mean '{}'?", *meant) : "see meshkiln --help";
  return report_failure(error);
}

/// `words` start with the flag.
Exit complete(std::span<const Command> commands, Words words) {
  if (words.size() <= 2) {
    const std::string typed = words.size() == 2 ? words[1] : "";
    for (const Command& command : commands) offer(typed, command.name, command.summary);
    for (const std::string& plugin : plugins_beside(commands)) offer(typed, plugin, "A plugin");
    if (typed.starts_with('-')) offer(typed, "--help", "List the commands");
    if (typed.starts_with('-')) offer(typed, "--version", "Print the version");
  } else if (words[1] == viewer_name) {
    std::vector<std::string> passed(words.begin(), words.end());
    passed.erase(passed.begin() + 1);
    return run_viewer(passed);
  } else if (const Command* command = find_command(commands, words[1])) {
    complete_arguments(*command, words.subspan(2));
  } else {
    // Another's plugin may not know the flag, and must not be run by a press of Tab.
    print_line(":files");
  }
  return Exit::success;
}

/// Runs what the parser must not see, if the words ask for that.
std::optional<Exit> run_unparsed(std::span<const Command> commands, Words words) {
  if (words.empty()) return std::nullopt;
  const std::string& name = words[0];
  if (name == complete_flag) return complete(commands, words);
  if (name == viewer_name) return run_viewer(words.subspan(1));
  if (name.starts_with('-') || find_command(commands, name) != nullptr) return std::nullopt;
  const std::optional<std::string> plugin = find_plugin(name);
  return plugin ? run_plugin(*plugin, words.subspan(1)) : report_unknown(commands, name);
}

int run(int argc, char** argv) {
  const std::vector<Command> commands = all_commands();
  const std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  if (const auto status = run_unparsed(commands, words)) return static_cast<int>(*status);
  return run_subcommand({.summary = "Imports, inspects, converts and cooks 3D models.",
                         .commands = commands,
                         .footer = [&] { return help_footer(commands); }},
                        argc, argv);
}

}  // namespace
}  // namespace meshkiln::cli

int main(int argc, char** argv) {
  const std::span<char*> words = meshkiln::platform::start_program(argc, argv);
  return meshkiln::cli::run(static_cast<int>(words.size()), words.data());
}
