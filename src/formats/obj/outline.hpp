#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/obj/document.hpp"

namespace meshkiln::obj {

/// Consecutive elements under the same statements.
struct Run {
  Place begin, end;
  /// Counted by first use. None without a `usemtl`.
  MaterialIndex material;
  /// Empty before the first `s`; 0 is off.
  std::optional<std::uint32_t> smoothing;
};

/// The elements of one group within one object: a mesh.
struct Part {
  std::string_view group;
  std::vector<Run> runs{};
};

struct Object {
  /// Empty for the elements before the first `o`.
  std::optional<std::string_view> name;
  /// Positions in `Outline::parts`.
  std::vector<std::size_t> parts{};
};

/// What a document's statements make of its elements. The names point into its text.
struct Outline {
  std::vector<Object> objects;
  /// None is empty.
  std::vector<Part> parts;
  /// The materials that elements use, by first use.
  std::vector<std::string_view> materials;
  /// The arguments of `mtllib`.
  std::vector<std::string_view> libraries;
};

/// Each `o` starts an object, even under a name seen before. A group that recurs within an object
/// is one part. Material and smoothing stay in force across both.
///
/// It counts the memory of the scene that will follow, and fails with `limit_exceeded` as soon as
/// that, or the number of nodes, is too much.
[[nodiscard]] Result<Outline> outline_of(const Document& document, ReadContext& context);

}  // namespace meshkiln::obj
