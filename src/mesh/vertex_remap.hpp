#pragma once

// What every step that splits, merges or reorders vertices needs.

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/arena.hpp"
#include "core/buffer.hpp"
#include "meshkiln/mesh.hpp"

namespace meshkiln {

/// The elements of `stream` at `sources`, in its own format.
[[nodiscard]] Stream gather(const Stream& stream, std::span<const std::uint32_t> sources);

/// Makes vertex i a copy of vertex `sources[i]`, in every attribute and morph target.
/// The caller sets the indices.
void gather_vertices(Primitive& primitive, std::span<const std::uint32_t> sources);

/// 16 bits wide if that holds every vertex without using 65535, which GPUs may take for a restart.
[[nodiscard]] Stream make_index_stream(Buffer<std::uint32_t> indices, std::size_t vertex_count,
                                       Arena* arena = nullptr);

}  // namespace meshkiln
