#pragma once

// A first pass over the XML, which bounds what its parser will take, and spares it the bulk.

#include <cstddef>
#include <string_view>
#include <vector>

#include "core/buffer.hpp"
#include "meshkiln/format.hpp"

namespace meshkiln::collada {

/// A long list of numbers that the XML parser never sees, and so does not copy.
struct Cut {
  /// Where its element's name is in the markup, and where the text was.
  std::size_t element;
  std::size_t place;
  std::string_view text;
};

struct Markup {
  /// The file without the cuts.
  Buffer<char> text{};
  std::vector<Cut> cuts{};
};

/// Fails with `limit_exceeded` for `nesting`, `nodes` or `depth`. Malformed XML is left to the
/// parser.
[[nodiscard]] Result<Markup> cut_lists(std::string_view text, const Limits& limits);

[[nodiscard]] inline std::string_view without_prefix(std::string_view name) {
  return name.substr(name.find(':') + 1);
}

}  // namespace meshkiln::collada
