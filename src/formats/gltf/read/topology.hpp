#pragma once

#include <cstddef>

#include "formats/gltf/read/scan.hpp"
#include "formats/gltf/schema.hpp"

namespace meshkiln::gltf::read {

[[nodiscard]] Topology topology_of(Mode mode);

[[nodiscard]] inline bool is_list(Mode mode) { return from_gltf(list_modes, mode).has_value(); }

/// Whether `indices` can be a primitive's `index_stream` as they are.
[[nodiscard]] bool is_ready(Mode mode, const Elements& indices);

/// The corners of the whole points, lines or triangles that `mode` makes of so many indices.
[[nodiscard]] std::size_t corner_count(Mode mode, std::size_t indices);

/// The bytes of each index that `as_list` gives.
[[nodiscard]] std::size_t index_size(const std::optional<Stream>& indices, std::size_t vertices);

/// A primitive's `index_stream`. It shares `indices` if they are a list of u16 or u32 already.
/// Without `indices`, the vertices are taken in order.
[[nodiscard]] Stream as_list(Mode mode, std::optional<Stream>&& indices, std::size_t vertices);

}  // namespace meshkiln::gltf::read
