#pragma once

#include <cstddef>
#include <vector>

#include "meshkiln/result.hpp"
#include "meshkiln/vertex_layout.hpp"

namespace meshkiln {

/// One attribute of a layout, and where its values come from.
struct AttributeSource {
  VertexAttribute target{};
  /// A stride of zero repeats one value.
  Stream stream{};
  /// For weights, the sets before this one, whose rounding it continues.
  std::vector<View<Vec4>> earlier_weights{};
  bool clamp = false;
};

/// Writes the values of `count` vertices, from `first` on, to `out` and every `stride` bytes after
/// it. Fails with `value_does_not_fit`.
[[nodiscard]] Result<void> encode_attribute(const AttributeSource& source, std::size_t first,
                                            std::size_t count, std::byte* out, std::size_t stride);

}  // namespace meshkiln
