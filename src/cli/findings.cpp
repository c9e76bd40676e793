#include "cli/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "cli/console.hpp"
#include "cli/table.hpp"
#include "core/text.hpp"

namespace meshkiln::cli {
namespace {

constexpr std::size_t most_examples = 5;
constexpr std::size_t longest_example = 200;

/// Diagnostics with one code and hint.
using Cause = std::vector<const Diagnostic*>;

std::vector<Cause> causes_of(const std::vector<Diagnostic>& list) {
  std::vector<Cause> causes;
  std::map<std::pair<Code, std::string_view>, std::size_t> places;
  for (const Diagnostic& diagnostic : list) {
    const auto [place, is_new] =
        places.try_emplace({diagnostic.code, diagnostic.hint}, causes.size());
    if (is_new) causes.emplace_back();
    causes[place->second].push_back(&diagnostic);
  }
  std::ranges::stable_sort(causes, {}, [](const Cause& cause) { return cause.size(); });
  return causes;
}

/// The first few, where one that repeats an earlier message comes after all that do not.
Cause examples_of(const Cause& cause) {
  Cause examples;
  Cause repeats;
  std::set<std::string_view> seen;
  for (const Diagnostic* diagnostic : cause) {
    (seen.insert(diagnostic->message).second ? examples : repeats).push_back(diagnostic);
  }
  examples.insert(examples.end(), repeats.begin(), repeats.end());
  examples.resize(most_examples);
  return examples;
}

void print_cause(const Cause& cause, bool all) {
  const Diagnostic& first = *cause.front();
  if (cause.size() == 1) return print_diagnostic(first);

  std::set<std::string_view> files;
  for (const Diagnostic* diagnostic : cause) files.insert(diagnostic->where.file);
  print_remark(fmt::format("\n{}: {} {} in {}", name_of(first.code), with_commas(cause.size()),
                           first.severity == Severity::error ? "errors" : "warnings",
                           counted(files.size(), "file", "files")));
  // An ID is retired once, so running the command again would not list the rest.
  const bool whole = all || first.code == Code::id_retired;
  const Cause shown = whole || cause.size() <= most_examples ? cause : examples_of(cause);
  for (const Diagnostic* diagnostic : shown) {
    Diagnostic line = *diagnostic;
    line.hint.clear();
    if (!whole) line.message = shortened(std::move(line.message), longest_example);
    print_diagnostic(line);
  }
  if (shown.size() < cause.size()) {
    print_remark(
        fmt::format("  and {} more (--all lists them)", with_commas(cause.size() - shown.size())));
  }
  if (!first.hint.empty()) print_remark("  hint: " + printable(first.hint));
}

}  // namespace

void Findings::add(Diagnostic diagnostic, std::string_view source) {
  if (diagnostic.where.file.find(source) == std::string::npos) {
    diagnostic.message += fmt::format(" (for {})", source);
  }
  list_.push_back(std::move(diagnostic));
}

void Findings::add(std::span<const Diagnostic> diagnostics, std::string_view source) {
  for (const Diagnostic& diagnostic : diagnostics) add(diagnostic, source);
}

void Findings::print(bool all) const {
  for (const Cause& cause : causes_of(list_)) print_cause(cause, all);
}

Argument all_flag(bool& all) {
  return {"--all", &all, "List every warning and error in full, not a few for each cause"};
}

}  // namespace meshkiln::cli
