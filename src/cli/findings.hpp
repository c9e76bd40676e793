#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "meshkiln/diagnostic.hpp"

namespace meshkiln::cli {

/// The warnings or the errors of a whole project, to be printed by cause: a code with one remedy.
class Findings {
 public:
  /// `source` is the model that it was found for, which is named if it points at another file.
  void add(Diagnostic diagnostic, std::string_view source = {});
  void add(std::span<const Diagnostic> diagnostics, std::string_view source = {});

  /// Prints to stderr, the most frequent cause last. Unless `all`, a cause with many diagnostics
  /// shows a few of them, shortened.
  void print(bool all) const;

 private:
  std::vector<Diagnostic> list_;
};

[[nodiscard]] Argument all_flag(bool& all);

}  // namespace meshkiln::cli
