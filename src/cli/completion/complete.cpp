#include "cli/completion/complete.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "cli/console.hpp"
#include "core/text.hpp"

namespace meshkiln::cli {
namespace {

bool is_option(std::string_view word) { return word.starts_with('-'); }

/// The argument that a value after `words` would go to, if any.
const Argument* receiver_after(const Command& command, std::span<const std::string> words) {
  const Argument* awaiting = nullptr;
  std::size_t positionals = 0;
  for (const std::string& word : words) {
    // Bash cuts "--out=x" into three words.
    if (word == "=" || std::exchange(awaiting, nullptr) != nullptr) continue;
    const auto named = std::ranges::find(command.arguments, word, &Argument::name);
    if (!is_option(word)) {
      ++positionals;
    } else if (named != command.arguments.end() && !std::holds_alternative<bool*>(named->target)) {
      awaiting = &*named;
    }
  }
  if (awaiting != nullptr) return awaiting;
  for (const Argument& argument : command.arguments) {
    if (is_option(argument.name)) continue;
    const bool takes_rest = std::holds_alternative<std::vector<std::string>*>(argument.target);
    if (takes_rest || positionals-- == 0) return &argument;
  }
  return nullptr;
}

void complete_value(const Argument& argument, std::string_view typed) {
  for (const std::string& choice : argument.choices) offer(typed, choice);
  const bool is_number = std::holds_alternative<unsigned*>(argument.target) ||
                         std::holds_alternative<float*>(argument.target);
  const bool is_text = argument.value_name == "GUID" || argument.value_name == "WxH" ||
                       argument.value_name == "NAME" ||
                       argument.value_name.find('=') != std::string::npos;
  if (!argument.choices.empty() || is_number || is_text) return;
  print_line(argument.value_name.starts_with("DIR") ? ":folders" : ":files");
}

}  // namespace

void offer(std::string_view typed, std::string_view candidate, std::string_view help) {
  if (candidate.starts_with(typed)) print_line(fmt::format("{}\t{}", printable(candidate), help));
}

void complete_arguments(const Command& command, std::span<const std::string> words) {
  if (words.empty()) return;
  const std::string& typed = words.back();
  const Argument* receiver = receiver_after(command, words.first(words.size() - 1));
  if (receiver != nullptr && (is_option(receiver->name) || !is_option(typed))) {
    complete_value(*receiver, typed);
    return;
  }
  for (const Argument& argument : command.arguments) {
    if (is_option(argument.name)) offer(typed, argument.name, argument.help);
  }
  offer(typed, "--help", "List the flags, with examples");
}

Command completions_command() {
  const auto shell = std::make_shared<std::string>();
  return {.name = "completions",
          .summary = "Print the script with which a shell completes this command",
          .examples = {"source <(meshkiln completions bash)", "source <(meshkiln completions zsh)",
                       "meshkiln completions fish | source"},
          .arguments = {{"SHELL", shell.get(), "The shell", "", {"bash", "zsh", "fish"}}},
          .run = [shell] {
            const char* script = *shell == "bash"  ? bash_script
                                 : *shell == "zsh" ? zsh_script
                                                   : fish_script;
            print_line(trim(script));
            return Exit::success;
          }};
}

}  // namespace meshkiln::cli
