#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "meshkiln/merge.hpp"
#include "meshkiln/runtime/material.hpp"
#include "meshkiln/vertex_layout.hpp"

namespace meshkiln::runtime {

using meshkiln::Submesh;

/// A simpler version of a mesh, in the same two buffers.
struct MeshLod {
  /// An estimate of how far it strays from the full surface, in the units of the positions.
  float error = 0;
  /// One for each of the mesh's own.
  std::vector<Submesh> submeshes{};
};

struct MeshMorph {
  std::string_view name{};
  /// In force while no node or clip gives another.
  float weight = 0;
  /// Floats without gaps, one element for each vertex of the mesh.
  std::vector<Attribute> offsets{};
};

/// The material that a submesh uses while the variant of this name is chosen.
struct MeshVariant {
  std::string_view name{};
  std::uint32_t submesh = 0;
  Handle<MaterialAsset> material{};
};

/// A mesh whose source has no primitives has no submeshes, and an empty layout and buffers.
struct MeshAsset : Asset {
  static constexpr AssetKind asset_kind = AssetKind::mesh;

  VertexLayout layout{};
  std::uint32_t vertex_count = 0;
  /// `vertex_count * layout.stride` bytes, ready for the GPU.
  Bytes vertices{};
  /// u16 or u32 without gaps, for all levels of detail. Upload `indices.bytes`.
  Stream indices{};
  std::vector<Submesh> submeshes{};
  /// The default material of each slot. Never null.
  std::vector<Handle<MaterialAsset>> slots{};
  /// Ever simpler. The full mesh is not among them.
  std::vector<MeshLod> lods{};
  std::vector<MeshMorph> morphs{};
  std::vector<MeshVariant> variants{};
  /// Around the stored positions, which are the bind pose if skinned.
  Bounds bounds{};
};

}  // namespace meshkiln::runtime
