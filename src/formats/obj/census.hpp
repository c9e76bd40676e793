#pragma once

// Counting before parsing lets every thread write straight into the final arrays, and tells each
// what a negative index counts back from. A file past a limit is refused before it costs memory.

#include <cstddef>
#include <string_view>

namespace meshkiln::obj {

struct Counts {
  std::size_t positions = 0;
  std::size_t uvs = 0;
  std::size_t normals = 0;
  std::size_t faces = 0;
  /// The words after each "f". Comments and dropped corners make the real number smaller.
  std::size_t corners = 0;
  /// The words after each "l" and "p".
  std::size_t loose_corners = 0;
  std::size_t objects = 0;
  /// The lines whose first word starts with neither 'v' nor '#', faces aside.
  std::size_t others = 0;
  /// LF, CRLF and a lone CR each count once.
  std::size_t line_ends = 0;
  /// Backslashes and bytes outside ASCII, without which no text needs tidying.
  bool has_unusual_bytes = false;

  Counts& operator+=(const Counts& other);
  friend bool operator==(const Counts&, const Counts&) = default;
};

/// Counts the statements in whole lines, with vectors where the machine has it.
[[nodiscard]] Counts count_statements(std::string_view text);

/// The same on any machine.
[[nodiscard]] Counts count_statements_scalar(std::string_view text);

}  // namespace meshkiln::obj
