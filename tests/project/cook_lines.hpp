#pragma once

#include "meshkiln/project/lookup.hpp"
#include "project/small_project.hpp"

namespace meshkiln::test {

/// "source: reason" for each that was not current.
inline std::vector<std::string> stale_of(const CookReport& report) {
  std::vector<std::string> lines;
  for (const CookedSource& source : report.sources) {
    if (source.error) lines.push_back(to_string(*source.error));
    if (source.outcome == CookOutcome::cooked)
      lines.push_back(source.source + ": " + source.reason);
  }
  return lines;
}

inline std::vector<std::string> problems_of(const SmallProject& project) {
  std::vector<std::string> lines;
  for (const Diagnostic& problem : value_of(verify({.project = project.path()})).problems) {
    lines.push_back(to_string(problem));
  }
  return lines;
}

/// Those of the sources and of the project that have the code.
inline std::vector<Diagnostic> warnings_of(const CookReport& report, Code code) {
  std::vector<Diagnostic> found = report.warnings;
  for (const CookedSource& source : report.sources) {
    found.insert(found.end(), source.warnings.begin(), source.warnings.end());
  }
  std::erase_if(found, [&](const Diagnostic& warning) { return warning.code != code; });
  return found;
}

}  // namespace meshkiln::test
