#pragma once

// KHR_draco_mesh_compression. The build picks draco.cpp or draco_off.cpp.

#include <cstdint>
#include <span>
#include <vector>

#include "meshkiln/details.hpp"
#include "meshkiln/result.hpp"
#include "meshkiln/stream.hpp"

namespace meshkiln::gltf::read {

struct DracoAttribute {
  std::uint32_t id = 0;
  /// That of its accessor.
  StreamFormat format{};
};

struct DracoGeometry {
  /// In the order in which they were asked for.
  std::vector<Stream> attributes{};
  /// A triangle list. Empty for a point cloud.
  Stream indices{};
};

struct DracoCounts {
  std::uint64_t vertices = 0;
  std::uint64_t corners = 0;
};

[[nodiscard]] bool can_decode_draco();

/// What the data's header states, which the decoder allocates for. Zero if it cannot be read.
[[nodiscard]] DracoCounts draco_counts(std::span<const std::byte> data);

[[nodiscard]] inline Failure draco_disabled(const Location& where) {
  return fail(FeatureDisabled{"Draco decompression", "MESHKILN_DRACO"}, where);
}

/// Elsewhere than on x86-64, a system's Draco is compiled with fused multiply-adds. Its floats, and
/// so a sidecar's fingerprints, would differ from those of other machines.
#if defined(__x86_64__) || defined(_M_X64)
inline constexpr bool draco_may_be_fused = false;
#else
inline constexpr bool draco_may_be_fused = true;
#endif

/// With `is_fused`, quantised values become floats here and not in Draco. That takes twice
/// as long.
[[nodiscard]] Result<DracoGeometry> decode_draco(std::span<const std::byte> data,
                                                 std::span<const DracoAttribute> attributes,
                                                 const Location& where,
                                                 bool is_fused = draco_may_be_fused);

}  // namespace meshkiln::gltf::read
