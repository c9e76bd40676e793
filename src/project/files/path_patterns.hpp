#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace meshkiln {

/// A list of patterns for the paths below a folder, as docs/pipeline.md describes them.
class PathPatterns {
 public:
  PathPatterns() = default;
  explicit PathPatterns(std::span<const std::string> written);

  /// False for one that can match nothing below the folder.
  [[nodiscard]] static bool is_sound(std::string_view written);

  /// Whether the last pattern that fits the file, or a folder above it, is one without a "!".
  [[nodiscard]] bool match(std::string_view path) const;
  /// Whether it matches by the file's own name, and the list has no wildcard.
  [[nodiscard]] bool spell_out(std::string_view path) const;

 private:
  struct Pattern {
    /// Folded, one for each part of a path. "**" stands for any number of parts.
    std::vector<std::string> parts{};
    bool is_exception = false;
  };

  std::vector<Pattern> patterns_;
  bool has_wildcard_ = false;
};

}  // namespace meshkiln
