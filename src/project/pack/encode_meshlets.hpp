#pragma once

#include <span>

#include "meshkiln/meshlet.hpp"
#include "project/pack/asset_writer.hpp"

namespace meshkiln {

struct MeshletSource {
  /// The submeshes of the full mesh, then those of each level of detail.
  std::span<const fb::Submesh> parts;
  View<std::uint32_t> indices;
  /// As they are read from the pack.
  std::span<const Vec3> positions;
  bool has_morphs = false;
};

/// Fails with `limit_exceeded` if the lists are too long for 32 bits.
[[nodiscard]] Result<flatbuffers::Offset<fb::Meshlets>> write_meshlets(
    AssetWriter& out, const MeshletSource& source, const MeshletOptions& options);

}  // namespace meshkiln
