#include <algorithm>
#include <cmath>

#include "runtime/asset_reader.hpp"
#include "runtime/octahedral_layout.hpp"

namespace meshkiln::runtime {
namespace {

Handle<MaterialAsset> material_or_default(AssetReader& in, const fb::Guid* guid) {
  Handle<MaterialAsset> material = in.ref<MaterialAsset>(guid);
  return material ? material : default_material();
}

bool suits(const Quantization& quantization, const VertexAttribute& attribute) {
  const auto is = [&](Semantic semantic, Encoding encoding, std::uint8_t components) {
    return attribute.semantic == semantic && attribute.format == VertexFormat{encoding, components};
  };
  if (!is_finite(quantization.offset) || !is_finite(quantization.scale) ||
      !std::isfinite(quantization.error) || quantization.error < 0) {
    return false;
  }
  switch (quantization.mapping) {
    case Mapping::direct:
      return true;
    case Mapping::bounds:
      return is(Semantic::position, Encoding::unorm16, 3) || is(Semantic::uv, Encoding::unorm16, 2);
    case Mapping::octahedral:
      return is(Semantic::normal, Encoding::snorm16, 2);
    case Mapping::signed_octahedral:
      return is(Semantic::tangent, Encoding::snorm16, 2);
  }
  return false;
}

std::vector<Quantization> decode_quantization(AssetReader& in, const fb::Mesh& table,
                                              const VertexLayout& layout) {
  if (table.quantization() == nullptr) return {};
  std::vector<Quantization> all;
  for (const fb::Quantization* each : *table.quantization()) {
    all.push_back({static_cast<Mapping>(each->mapping()), native<Vec3>(&each->offset()),
                   native<Vec3>(&each->scale()), each->error()});
  }
  if (!in.require(std::ranges::equal(all, layout.attributes, suits),
                  "has an impossible quantisation")) {
    all.clear();
  }
  return all;
}

/// What the meshlets' lists hold is not checked, as indices are not.
void decode_meshlets(AssetReader& in, const fb::Meshlets& table, MeshAsset& mesh) {
  static_assert(sizeof(Meshlet) == 64);
  mesh.meshlets = in.array<Meshlet>(table.meshlets());
  mesh.meshlet_vertices = in.array<std::uint32_t>(table.vertices());
  mesh.meshlet_corners = in.array<std::uint8_t>(table.corners());
  mesh.meshlet_ranges = native_span<MeshletRange>(table.ranges());
  const auto range_fits = [&](MeshletRange range) {
    return std::uint64_t{range.first} + range.count <= mesh.meshlets.size();
  };
  const auto meshlet_fits = [&](const Meshlet& each) {
    return each.vertex_count <= 255 && each.triangle_count <= 512 && each.first_corner % 4 == 0 &&
           std::uint64_t{each.first_vertex} + each.vertex_count <= mesh.meshlet_vertices.size() &&
           std::uint64_t{each.first_corner} + 3 * each.triangle_count <=
               mesh.meshlet_corners.size();
  };
  in.require(mesh.meshlet_ranges.size() == mesh.submeshes.size() * (mesh.lods.size() + 1) &&
                 std::ranges::all_of(mesh.meshlet_ranges, range_fits) &&
                 std::ranges::all_of(mesh.meshlets, meshlet_fits),
             "has a meshlet out of range");
}

void decode_vertices(AssetReader& in, const fb::Mesh& table, MeshAsset& mesh) {
  mesh.layout.stride = table.stride();
  for (const fb::VertexAttribute* attribute : *table.attributes()) {
    in.require(known(attribute->semantic(), attribute->encoding()), "has an unknown attribute");
    mesh.layout.attributes.push_back(
        {.semantic = static_cast<Semantic>(attribute->semantic()),
         .format = {static_cast<Encoding>(attribute->encoding()), attribute->components()},
         .set = attribute->set(),
         .name = std::string(text_of(attribute->name())),
         .offset = attribute->offset()});
  }
  mesh.vertex_count = table.vertex_count();
  mesh.vertices = in.blob(table.vertices());
  const bool empty = mesh.vertex_count == 0 && mesh.layout == VertexLayout{};
  mesh.quantization = decode_quantization(in, table, mesh.layout);
  in.require(empty || validate(octahedra_as_custom(mesh.layout, mesh.quantization)).has_value(),
             "has an impossible vertex layout");
  in.require(mesh.vertices.size() == std::uint64_t{mesh.vertex_count} * mesh.layout.stride,
             "has a vertex buffer of the wrong size");
}

Stream decode_indices(AssetReader& in, const fb::Mesh& table) {
  if (table.index_type() == fb::ComponentType::u16) {
    return Stream::of(in.array<std::uint16_t>(table.indices()));
  }
  in.require(table.index_type() == fb::ComponentType::u32, "has an unknown index type");
  return Stream::of(in.array<std::uint32_t>(table.indices()));
}

std::vector<Submesh> decode_submeshes(AssetReader& in,
                                      const flatbuffers::Vector<const fb::Submesh*>& list,
                                      const MeshAsset& mesh) {
  std::vector<Submesh> submeshes;
  submeshes.reserve(list.size());
  for (const fb::Submesh* part : list) {
    in.require(part->corners() >= 1 && part->corners() <= 3 && part->slot() < mesh.slots.size() &&
                   part->vertex_count() > 0 &&
                   std::uint64_t{part->first_index()} + part->index_count() <= mesh.indices.count &&
                   std::uint64_t{part->first_vertex()} + part->vertex_count() <= mesh.vertex_count,
               "has a submesh out of range");
    submeshes.push_back({.topology = static_cast<Topology>(part->corners()),
                         .first_index = part->first_index(),
                         .index_count = part->index_count(),
                         .first_vertex = part->first_vertex(),
                         .vertex_count = part->vertex_count(),
                         .slot = part->slot(),
                         .skinned = part->skinned()});
  }
  return submeshes;
}

}  // namespace

void decode(AssetReader& in, const fb::Mesh& table, MeshAsset& mesh) {
  decode_vertices(in, table, mesh);
  mesh.indices = decode_indices(in, table);
  mesh.bounds = native<Bounds>(table.bounds());
  for (const fb::Guid* slot : *table.slots()) mesh.slots.push_back(material_or_default(in, slot));
  mesh.submeshes = decode_submeshes(in, *table.submeshes(), mesh);

  for (const fb::Lod* lod : *table.lods()) {
    in.require(lod->submeshes()->size() == mesh.submeshes.size(), "has an incomplete LOD");
    mesh.lods.push_back({lod->error(), decode_submeshes(in, *lod->submeshes(), mesh)});
  }
  for (const fb::Morph* morph : *table.morphs()) {
    mesh.morphs.push_back(
        {text_of(morph->name()), morph->weight(), in.streams(morph->offsets(), mesh.vertex_count)});
  }
  for (const fb::Variant* variant : *table.variants()) {
    in.require(variant->submesh() < mesh.submeshes.size(), "has a variant out of range");
    mesh.variants.push_back({text_of(variant->name()), variant->submesh(),
                             material_or_default(in, variant->material())});
  }
  if (table.meshlets() != nullptr) decode_meshlets(in, *table.meshlets(), mesh);
}

}  // namespace meshkiln::runtime
