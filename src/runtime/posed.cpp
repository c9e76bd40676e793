#include "meshkiln/runtime/posed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/budget.hpp"
#include "core/guard.hpp"
#include "core/try.hpp"
#include "meshkiln/runtime/details.hpp"
#include "scene/deform.hpp"
#include "scene/encodings.hpp"

namespace meshkiln::runtime {
namespace {

Failure out_of_range(const MeshAsset& mesh, std::string_view what) {
  return fail(PackDamaged{fmt::format("'{}' has {} out of range", mesh.key, what), mesh.guid},
              {.file = mesh.pack->path()});
}

Stream part_of(Stream stream, const Submesh& part) {
  const std::size_t skipped = part.first_vertex * stream.stride;
  stream.bytes = stream.bytes.slice(skipped, stream.bytes.size() - skipped);
  stream.count = part.vertex_count;
  return stream;
}

/// In place, except for halves and mapped values, which a stream cannot hold.
Stream stream_of(const MeshAsset& mesh, const VertexAttribute& attribute, const Submesh& part) {
  const std::size_t stride = mesh.layout.stride;
  const auto [encoding, components] = attribute.format;
  const Mapping mapping = mesh.quantization_of(attribute).mapping;
  if (encoding != Encoding::float16 && mapping == Mapping::direct) {
    const EncodingTraits& traits = traits_of(encoding);
    const Bytes from =
        mesh.vertices.slice(attribute.offset, mesh.vertices.size() - attribute.offset);
    return part_of({from, {traits.type, components, traits.normalized}, mesh.vertex_count, stride},
                   part);
  }
  std::vector<Vec4> values(part.vertex_count);
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = mesh.read(attribute, part.first_vertex + i);
  }
  Stream stream = Stream::of(std::move(values));
  stream.format.components = components;
  if (mapping == Mapping::octahedral) stream.format.components = 3;
  if (mapping == Mapping::signed_octahedral) stream.format.components = 4;
  return stream;
}

/// Whether the attribute means something to this submesh. Joints and weights do only in pairs.
bool applies(const VertexAttribute& attribute, const VertexLayout& layout, const Submesh& part) {
  if (attribute.semantic != Semantic::joints && attribute.semantic != Semantic::weights)
    return true;
  return part.skinned && layout.find(Semantic::joints, attribute.set) != nullptr &&
         layout.find(Semantic::weights, attribute.set) != nullptr;
}

bool joints_fit(const Primitive& primitive, std::size_t palette) {
  for (const Attribute& attribute : primitive.attributes) {
    if (attribute.semantic != Semantic::joints) continue;
    const View<Vec4> weight_set = primitive.weights(attribute.set);
    for (std::size_t i = 0; i < weight_set.size(); ++i) {
      const Joints joints = attribute.stream.view<Joints>()[i];
      const auto [x, y, z, w] = weight_set[i];
      const std::array weights{x, y, z, w};
      for (std::size_t k = 0; k < weights.size(); ++k) {
        if (weights[k] > 0 && joints[k] >= palette) return false;
      }
    }
  }
  return true;
}

/// A draw's vertices after morphing, and what takes them to the world.
struct Deformed {
  Primitive primitive;
  Array<Vec3> positions;
  std::vector<Mat4> placements;
};

Result<Deformed> deform(const Draw& draw) {
  Deformed result;
  MESHKILN_TRY(result.primitive, to_primitive(*draw.mesh, draw.submesh, draw.lod));
  if (!draw.palette.empty() && !joints_fit(result.primitive, draw.palette.size())) {
    return out_of_range(*draw.mesh, "a joint");
  }
  result.positions = morphed(result.primitive, Semantic::position, draw.morph_weights);
  // A layout may leave positions out, and then there is nothing to place.
  if (result.positions.empty()) return result;
  for (const Transform& instance : draw.instances) {
    result.placements.push_back(draw.world * to_matrix(instance));
  }
  if (draw.instances.empty()) result.placements.push_back(draw.world);
  return result;
}

Result<void> add_bounds(const Draw& draw, Bounds& bounds) {
  MESHKILN_TRY(const Deformed mesh, deform(draw));
  const VertexSkinner skinner(mesh.primitive, draw.palette);
  // Submeshes often share their vertices, and draw parts of them.
  std::vector<char> used(draw.part().vertex_count);
  for (const std::uint32_t index : mesh.primitive.indices()) used[index] = 1;
  for (const Mat4& placement : mesh.placements) {
    for (std::size_t i = 0; i < used.size(); ++i) {
      if (used[i] == 0) continue;
      bounds.add(transform_point(skinner ? skinner.matrix(i) : placement, mesh.positions[i]));
    }
  }
  return {};
}

}  // namespace

Result<Primitive> to_primitive(const MeshAsset& mesh, std::uint32_t submesh, std::uint32_t lod) {
  return guarded([&]() -> Result<Primitive> {
    if (submesh >= mesh.submeshes.size()) {
      return fail(InvalidArgument{"submesh", std::to_string(submesh),
                                  fmt::format("below {}", mesh.submeshes.size())});
    }
    if (lod > mesh.lods.size()) {
      return fail(
          InvalidArgument{"lod", std::to_string(lod), fmt::format("at most {}", mesh.lods.size())});
    }
    const Submesh part = Draw{.mesh = &mesh, .submesh = submesh, .lod = lod}.part();
    const View<std::uint32_t> all = mesh.indices.view<std::uint32_t>();
    std::vector<std::uint32_t> indices(part.index_count);
    for (std::size_t i = 0; i < indices.size(); ++i) {
      indices[i] = all[part.first_index + i] - part.first_vertex;
      if (indices[i] >= part.vertex_count) return out_of_range(mesh, "an index");
    }

    Primitive primitive{.topology = part.topology, .index_stream = Stream::of(std::move(indices))};
    for (const VertexAttribute& attribute : mesh.layout.attributes) {
      if (!applies(attribute, mesh.layout, part)) continue;
      primitive.attributes.push_back({.semantic = attribute.semantic,
                                      .set = attribute.set,
                                      .stream = stream_of(mesh, attribute, part),
                                      .name = attribute.name});
    }
    for (const MeshMorph& morph : mesh.morphs) {
      primitive.targets.push_back({morph.offsets});
      for (Attribute& offsets : primitive.targets.back().attributes) {
        offsets.stream = part_of(offsets.stream, part);
      }
    }
    return primitive;
  });
}

Result<std::vector<std::uint32_t>> meshlet_indices(const MeshAsset& mesh,
                                                   std::span<const Meshlet> meshlets) {
  return guarded([&]() -> Result<std::vector<std::uint32_t>> {
    std::vector<std::uint32_t> indices;
    for (const Meshlet& meshlet : meshlets) {
      for (std::size_t i = 0; i < std::size_t{3} * meshlet.triangle_count; ++i) {
        const std::size_t corner = mesh.meshlet_corners[meshlet.first_corner + i];
        if (corner >= meshlet.vertex_count) return out_of_range(mesh, "a meshlet's corner");
        indices.push_back(mesh.meshlet_vertices[meshlet.first_vertex + corner]);
        if (indices.back() >= mesh.vertex_count) return out_of_range(mesh, "a meshlet's vertex");
      }
    }
    return indices;
  });
}

Result<PosedVertices> posed_vertices(const Draw& draw) {
  return guarded([&]() -> Result<PosedVertices> {
    MESHKILN_TRY(const Deformed mesh, deform(draw));
    MESHKILN_CHECK(
        check_limit("elements", mesh.placements.size() * mesh.positions.size(), UINT32_MAX));
    const Array<Vec3> normals = morphed(mesh.primitive, Semantic::normal, draw.morph_weights);
    const VertexSkinner skinner(mesh.primitive, draw.palette);
    PosedVertices posed;
    for (Mat4 world : mesh.placements) {
      const auto first = static_cast<std::uint32_t>(posed.positions.size());
      for (const std::uint32_t i : mesh.primitive.indices()) posed.indices.push_back(first + i);
      Mat4 turn = normal_matrix(world);
      for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        if (skinner) world = skinner.matrix(i);
        posed.positions.push_back(transform_point(world, mesh.positions[i]));
        if (normals.empty()) continue;
        if (skinner) turn = normal_matrix(world);
        posed.normals.push_back(normalize(transform_vector(turn, normals[i]), {0, 1, 0}));
      }
    }
    return posed;
  });
}

Result<Bounds> posed_bounds(const Instance& instance) {
  return guarded([&]() -> Result<Bounds> {
    Bounds bounds;
    for (const Draw& draw : instance.draws()) MESHKILN_CHECK(add_bounds(draw, bounds));
    return bounds;
  });
}

}  // namespace meshkiln::runtime
