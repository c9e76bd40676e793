#pragma once

// EXT_meshopt_compression and KHR_meshopt_compression, decoded as the appendices of the latter
// specify. Its bitstreams include those of the former.

#include <cstdint>
#include <span>

#include "formats/gltf/read/document.hpp"

namespace meshkiln::gltf::read {

/// Fails with `invalid_value` if the extension does not allow the record, or with `corrupt_data`.
[[nodiscard]] Result<Bytes> decode_meshopt(const MeshoptRecord& record,
                                           std::span<const std::byte> data, const Location& where);

/// The parts of `decode_meshopt`. Each fills `out`, which holds whole elements of a `stride` that
/// the extension allows. `data` may be anything; false means that it is not valid.
namespace meshopt {

using In = std::span<const std::uint8_t>;
using Out = std::span<std::uint8_t>;

[[nodiscard]] bool decode_attributes(In data, std::size_t stride, Out out);
/// The same, without vector instructions.
[[nodiscard]] bool decode_attributes_scalar(In data, std::size_t stride, Out out);
[[nodiscard]] bool decode_triangles(In data, std::size_t stride, Out out);
[[nodiscard]] bool decode_indices(In data, std::size_t stride, Out out);

void undo_octahedral(Out values, std::size_t stride);
void undo_quaternion(Out values, std::size_t stride);
void undo_exponential(Out values, std::size_t stride);
void undo_color(Out values, std::size_t stride);

/// 0, 1, 2, 3 stand for 0, -1, 1, -2.
[[nodiscard]] constexpr std::uint32_t unzigzag(std::uint32_t value) {
  return (value >> 1) ^ (0 - (value & 1));
}

}  // namespace meshopt
}  // namespace meshkiln::gltf::read
