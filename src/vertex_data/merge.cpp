#include "meshkiln/merge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "core/guard.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"
#include "mesh/normals/fill_normals.hpp"
#include "meshkiln/interleave.hpp"
#include "meshkiln/load_options.hpp"
#include "meshkiln/scene.hpp"
#include "meshkiln/vertex_details.hpp"
#include "vertex_data/join_attributes.hpp"

namespace meshkiln {
namespace {

Result<void> check_counts(std::span<const Attribute> attributes, std::uint32_t primitive,
                          std::size_t vertices) {
  for (const Attribute& attribute : attributes) {
    if (attribute.stream.count == vertices) continue;
    return fail(AttributeCountMismatch{
        .attribute = attribute_label(attribute.semantic, attribute.set, attribute.name),
        .primitive = primitive,
        .count = attribute.stream.count,
        .vertices = vertices});
  }
  return {};
}

/// The rest of `validate`'s rules, without those about the scene that the mesh belongs to.
Result<void> check_streams(const Mesh& mesh, std::size_t morphs) {
  Scene alone;
  Mesh& copy = alone.meshes.emplace_back(Mesh{.morphs = std::vector<Morph>(morphs)});
  for (const Primitive& primitive : mesh.primitives) {
    copy.primitives.push_back({.topology = primitive.topology,
                               .attributes = primitive.attributes,
                               .index_stream = primitive.index_stream,
                               .targets = primitive.targets});
  }
  return validate(alone);
}

Result<void> check(const Mesh& mesh) {
  if (std::ranges::all_of(mesh.primitives, &Stream::empty, &Primitive::index_stream)) {
    return fail(Code::empty_mesh, fmt::format("mesh '{}' has nothing to merge", mesh.name));
  }
  const std::size_t morphs =
      mesh.morphs.empty() ? mesh.primitives.front().targets.size() : mesh.morphs.size();
  for (std::uint32_t i = 0; i < mesh.primitives.size(); ++i) {
    const Primitive& primitive = mesh.primitives[i];
    if (primitive.find(Semantic::position) == nullptr) {
      return fail(AttributeMissing{.attribute = "position", .mesh = mesh.name});
    }
    if (primitive.targets.size() != morphs) {
      return fail(MorphCountMismatch{i, primitive.targets.size(), morphs});
    }
    MESHKILN_CHECK(check_counts(primitive.attributes, i, primitive.vertex_count()));
    for (const MorphTarget& target : primitive.targets) {
      MESHKILN_CHECK(check_counts(target.attributes, i, primitive.vertex_count()));
    }
  }
  return check_streams(mesh, morphs);
}

/// A constant tangent would lie along some normal, which a shader turns into NaN.
Attribute tangents_across(View<Vec3> normals) {
  Buffer<Vec4> tangents(normals.size());
  for (std::size_t i = 0; i < normals.size(); ++i) {
    const Vec3 normal = normals[i];
    const Vec3 axis = std::abs(normal.y) > std::abs(normal.z) ? Vec3{0, 0, -1} : Vec3{0, 1, 0};
    const Vec3 tangent = normalize(cross(axis, normal), {1, 0, 0});
    tangents[i] = {tangent.x, tangent.y, tangent.z, 1};
  }
  return {Semantic::tangent, 0, Stream::of(std::move(tangents).share()), Origin::generated};
}

/// Gives each primitive the normals and tangents that another has, where no constant would do.
void even_out_shading(std::vector<Primitive>& primitives) {
  const auto any_has = [&](Semantic semantic) {
    return std::ranges::any_of(primitives, [&](const Primitive& p) { return p.find(semantic); });
  };
  const bool normals = any_has(Semantic::normal);
  const bool tangents = any_has(Semantic::tangent);
  for (Primitive& primitive : primitives) {
    if (normals && primitive.normals().empty() && primitive.topology == Topology::triangles) {
      fill_normals(primitive, LoadOptions().crease_angle, serial_executor());
    }
    if (tangents && primitive.tangents().empty() && !primitive.normals().empty()) {
      primitive.set(tangents_across(primitive.normals()));
    }
  }
}

/// Equal for two primitives exactly when all their vertex streams are the same memory.
std::string vertex_identity(const Primitive& primitive) {
  std::string identity;
  const auto add_bits = [&](const auto& value) {
    identity.append(reinterpret_cast<const char*>(&value), sizeof value);
  };
  const auto add = [&](const std::vector<Attribute>& attributes) {
    add_bits(attributes.size());
    for (const auto& [semantic, set, stream, origin, name] : attributes) {
      add_bits(semantic);
      add_bits(set);
      add_bits(reinterpret_cast<std::uintptr_t>(stream.bytes.data()));
      add_bits(stream.format);
      add_bits(stream.count);
      add_bits(stream.stride);
      add_bits(name.size());
      identity += name;
    }
  };
  add(primitive.attributes);
  for (const MorphTarget& target : primitive.targets) add(target.attributes);
  return identity;
}

/// The primitives whose vertices are copied, and where each one's start, with the total last.
struct Runs {
  std::vector<const Primitive*> sources;
  std::vector<std::size_t> starts{0};
};

/// Fills in the submeshes and material slots.
Result<Runs> lay_out(std::span<const Primitive> primitives, std::uint64_t max_elements,
                     MergedMesh& merged) {
  Runs runs;
  std::map<std::string, std::size_t> first_vertices;
  std::map<MaterialIndex, std::size_t> slots;
  std::size_t indices = 0;
  for (const Primitive& primitive : primitives) {
    const auto [run, new_run] =
        first_vertices.try_emplace(vertex_identity(primitive), runs.starts.back());
    if (new_run) {
      runs.sources.push_back(&primitive);
      runs.starts.push_back(runs.starts.back() + primitive.vertex_count());
    }
    const auto [slot, new_slot] = slots.try_emplace(primitive.material, merged.materials.size());
    if (new_slot) merged.materials.push_back(primitive.material);

    merged.submeshes.push_back(
        {.topology = primitive.topology,
         .first_index = static_cast<std::uint32_t>(indices),
         .index_count = static_cast<std::uint32_t>(primitive.index_stream.count),
         .first_vertex = static_cast<std::uint32_t>(run->second),
         .vertex_count = static_cast<std::uint32_t>(primitive.vertex_count()),
         .slot = static_cast<std::uint32_t>(slot->second),
         .skinned = primitive.find(Semantic::joints) != nullptr});
    indices += primitive.index_stream.count;
    MESHKILN_CHECK(check_limit("elements", std::max(indices, runs.starts.back()), max_elements));
  }
  return runs;
}

Stream join_indices(std::span<const Primitive> primitives, std::span<const Submesh> submeshes) {
  if (primitives.size() == 1) return primitives.front().index_stream;
  Buffer<std::uint32_t> joined(submeshes.back().first_index + submeshes.back().index_count);
  std::uint32_t* out = joined.data();
  for (std::size_t i = 0; i < primitives.size(); ++i) {
    const std::uint32_t base = submeshes[i].first_vertex;
    for (const std::uint32_t index : primitives[i].index_stream.to_array<std::uint32_t>()) {
      *out++ = base + index;
    }
  }
  return Stream::of(std::move(joined).share());
}

Result<void> join_vertices(const Runs& runs, const Limits& limits, MergedMesh& merged) {
  using enum AttributeJoiner::Kind;
  AttributeJoiner joiner(runs.starts, limits.decoded_bytes);
  std::vector<std::span<const Attribute>> lists(runs.sources.size());
  for (std::size_t i = 0; i < lists.size(); ++i) lists[i] = runs.sources[i]->attributes;
  MESHKILN_TRY(merged.attributes, joiner.join(lists, values));

  merged.targets.resize(runs.sources.front()->targets.size());
  for (std::size_t t = 0; t < merged.targets.size(); ++t) {
    for (std::size_t i = 0; i < lists.size(); ++i)
      lists[i] = runs.sources[i]->targets[t].attributes;
    MESHKILN_TRY(merged.targets[t].attributes, joiner.join(lists, offsets));
  }
  return {};
}

}  // namespace

Result<MergedMesh> merge(const Mesh& mesh, const Limits& limits) {
  return guarded([&]() -> Result<MergedMesh> {
    MESHKILN_CHECK(check(mesh));
    std::vector<Primitive> primitives = mesh.primitives;
    even_out_shading(primitives);

    MergedMesh merged;
    MESHKILN_TRY(const Runs runs,
                 lay_out(primitives, std::min(limits.elements, Limits().elements), merged));
    MESHKILN_CHECK(join_vertices(runs, limits, merged));
    MESHKILN_TRY(merged.index_stream,
                 narrow_indices(join_indices(primitives, merged.submeshes), runs.starts.back()));
    return merged;
  });
}

}  // namespace meshkiln
