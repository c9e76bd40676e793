#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/buffer.hpp"
#include "meshkiln/mesh.hpp"

namespace meshkiln {

[[nodiscard]] Buffer<std::uint32_t> copy_indices(const Stream& stream);

/// Returns the vertices that `indices` use, in rising order, and makes them index that list.
[[nodiscard]] Array<std::uint32_t> renumber(std::span<std::uint32_t> indices,
                                            std::size_t vertex_count);

/// Gives the primitive these indices, and drops the vertices that they do not use.
void keep_only(Primitive& primitive, Buffer<std::uint32_t> indices);

/// Drops unused vertices if there are more vertices than corners. Many primitives may draw parts
/// of one large vertex buffer, and a step must not pay for all of it each time.
void trim_shared_vertices(Primitive& primitive);

}  // namespace meshkiln
