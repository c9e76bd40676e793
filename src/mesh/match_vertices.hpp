#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/buffer.hpp"
#include "meshkiln/mesh.hpp"

namespace meshkiln {

/// The primitive's attributes, then those of its morph targets.
[[nodiscard]] std::vector<Stream> all_streams(const Primitive& primitive);

/// Whether two vertices are equal in every stream. Zero equals -0.
[[nodiscard]] bool are_equal(std::span<const Stream> streams, std::size_t a, std::size_t b);

/// For each of `count` vertices, the first one that equals it.
[[nodiscard]] Buffer<std::uint32_t> first_equal(std::span<const Stream> streams, std::size_t count);

/// For each point, the first one within `tolerance` that is its own first, so that matches do not
/// chain. If `classes` is not empty, only points of one class match. `tolerance` is above zero.
[[nodiscard]] Buffer<std::uint32_t> first_nearby(std::span<const Vec3> points, double tolerance,
                                                 std::span<const std::uint32_t> classes = {});

/// For each position, the first that equals it exactly.
[[nodiscard]] Buffer<std::uint32_t> first_equal_positions(std::span<const Vec3> positions);

}  // namespace meshkiln
