#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/merge.hpp"
#include "meshkiln/meshlet.hpp"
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

/// How an attribute's value comes from the `v` that a shader reads.
enum class Mapping : std::uint8_t {
  /// It is `v`.
  direct,
  /// `offset + scale * v`, for positions and UVs.
  bounds,
  /// A unit vector from two components, for normals. docs/compression.md has the shader code.
  octahedral,
  /// The same with `abs(v.y) * 2 - 1` for y, and the sign of `v.y` as the tangent's w.
  signed_octahedral,
};

struct Quantization {
  Mapping mapping = Mapping::direct;
  Vec3 offset{};
  Vec3 scale{1, 1, 1};
  /// The most that quantising changed a vertex: a distance in the mesh's space for positions, an
  /// angle in radians for normals and tangents, and that of one component for the rest.
  float error = 0;
};

/// The value that `stored` stands for, as `read_attribute` gives it.
[[nodiscard]] MESHKILN_API Vec4 dequantize(const Quantization& quantization, Vec4 stored);

/// Positions in a mesh's `meshlets`.
struct MeshletRange {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// A mesh whose source has no primitives has no submeshes, and an empty layout and buffers.
struct MESHKILN_API MeshAsset : Asset {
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
  /// Empty unless it was cooked with `quantize`; then one for each attribute of the layout. Morphs'
  /// offsets and all bounds are in terms of the restored values.
  std::vector<Quantization> quantization{};

  // Empty unless it was cooked with `meshlets`. Upload the `bytes()` of the arrays.
  Array<Meshlet> meshlets{};
  Array<std::uint32_t> meshlet_vertices{};
  Array<std::uint8_t> meshlet_corners{};
  /// For each submesh of the full mesh, and then of each of `lods`.
  std::span<const MeshletRange> meshlet_ranges{};

  // `attribute` is one of the layout's.
  [[nodiscard]] Quantization quantization_of(const VertexAttribute& attribute) const;
  /// One vertex's value, with any quantisation undone. `vertex` is below `vertex_count`.
  [[nodiscard]] Vec4 read(const VertexAttribute& attribute, std::size_t vertex) const;

  /// Empty for points and lines. Both must be in range; `lod` is as in `Draw`.
  [[nodiscard]] std::span<const Meshlet> meshlets_of(std::size_t submesh,
                                                     std::size_t lod = 0) const;
};

}  // namespace meshkiln::runtime
