#include <algorithm>

#include "core/parallel.hpp"
#include "mesh/normals/fill_normals.hpp"
#include "mesh/used_vertices.hpp"
#include "scene/deform.hpp"
#include "steps/step.hpp"
#include "steps/tangent_space.hpp"

namespace meshkiln {
namespace {

using UvSet = std::optional<std::uint32_t>;

/// The UV set that the material's tangent space is built on. Empty if it needs none.
UvSet tangent_set_of(const Scene& scene, MaterialIndex index) {
  if (!index) return {};
  for (const TextureSlot slot :
       {TextureSlot::normal, TextureSlot::clearcoat_normal, TextureSlot::anisotropy}) {
    if (const TextureBinding* binding = scene[index].texture(slot)) return binding->uv_set;
  }
  return scene[index].anisotropy != 0 ? UvSet(0) : UvSet();
}

/// For each primitive of each mesh, the set that its own material asks for, else a variant's or a
/// node's.
std::vector<std::vector<UvSet>> wanted_sets(const Scene& scene) {
  const auto consider = [&](UvSet& set, MaterialIndex material) {
    if (!set) set = tangent_set_of(scene, material);
  };
  std::vector<std::vector<UvSet>> sets;
  for (const Mesh& mesh : scene.meshes) {
    sets.emplace_back();
    for (const Primitive& primitive : mesh.primitives) {
      UvSet& set = sets.back().emplace_back(tangent_set_of(scene, primitive.material));
      for (const VariantMaterial& variant : primitive.variants) consider(set, variant.material);
    }
  }
  for (const Node& node : scene.nodes) {
    for (std::size_t i = 0; i < node.materials.size(); ++i) {
      consider(sets[node.mesh.value][i], node.materials[i]);
    }
  }
  return sets;
}

bool is_usable(Vec4 tangent) {
  const Vec3 direction{tangent.x, tangent.y, tangent.z};
  return is_finite(direction) && direction != Vec3() && std::isfinite(tangent.w) && tangent.w != 0;
}

Tangents tangents_of(const Primitive& primitive, std::uint32_t uv_set,
                     std::span<const float> morph_weights, const Executor& executor) {
  const Array<std::uint32_t> indices = primitive.index_stream.to_array<std::uint32_t>();
  return compute_tangents({.indices = indices.span(),
                           .positions = morphed(primitive, Semantic::position, morph_weights),
                           .normals = morphed(primitive, Semantic::normal, morph_weights),
                           .uvs = primitive.find(Semantic::uv, uv_set)->stream.to_array<Vec2>()},
                          executor);
}

void prefer_authored(const Primitive& primitive, Tangents& tangents) {
  const View<Vec4> authored = primitive.tangents();
  const View<std::uint32_t> indices = primitive.indices();
  for (std::size_t i = 0; i < authored.size(); ++i) {
    if (is_usable(authored[i])) tangents.of_vertices[i] = authored[i];
  }
  Buffer<CornerTangent>& exceptions = tangents.exceptions;
  const CornerTangent* end =
      std::remove_if(exceptions.begin(), exceptions.end(), [&](const CornerTangent& exception) {
        return is_usable(authored[indices[exception.corner]]);
      });
  exceptions.truncate(static_cast<std::size_t>(end - exceptions.begin()));
}

void set_tangents(Primitive& primitive, Tangents tangents, const Executor& executor) {
  if (tangents.exceptions.empty()) {
    primitive.set({.semantic = Semantic::tangent,
                   .stream = Stream::of(std::move(tangents.of_vertices).share()),
                   .origin = Origin::generated});
    return;
  }
  Buffer<Vec4> values(tangents.of_vertices.size() + tangents.exceptions.size());
  std::ranges::copy(tangents.of_vertices, values.begin());
  Buffer<std::uint32_t> value_of_corner = copy_indices(primitive.index_stream);
  auto next = static_cast<std::uint32_t>(tangents.of_vertices.size());
  for (const CornerTangent& exception : tangents.exceptions) {
    values[next] = exception.tangent;
    value_of_corner[exception.corner] = next++;
  }
  set_by_corner(primitive,
                {.semantic = Semantic::tangent,
                 .components = 4,
                 .values = {reinterpret_cast<const float*>(values.data()), 4 * values.size()},
                 .indices = value_of_corner.span(),
                 .origin = Origin::generated},
                executor);
}

/// The offsets that a target has belong to the tangents that were replaced.
void update_targets(Primitive& primitive, std::uint32_t uv_set, const Executor& executor) {
  const View<Vec3> base = primitive.view<Vec3>(Semantic::tangent, 0);
  std::vector<float> weights(primitive.targets.size());
  for (std::size_t target = 0; target < weights.size(); ++target) {
    for (Attribute& attribute : primitive.targets[target].attributes) {
      if (attribute.semantic != Semantic::tangent) continue;
      weights[target] = 1;
      const Buffer<Vec4> moved = tangents_of(primitive, uv_set, weights, executor).of_vertices;
      weights[target] = 0;
      Buffer<Vec3> offsets(moved.size());
      for (std::size_t i = 0; i < moved.size(); ++i) {
        offsets[i] = Vec3{moved[i].x, moved[i].y, moved[i].z} - base[i];
      }
      attribute.stream = Stream::of(std::move(offsets).share());
      attribute.origin = Origin::generated;
    }
  }
}

}  // namespace

void step::generate_tangents(Primitive& primitive, Generate mode, std::uint32_t uv_set,
                             const Executor& executor) {
  if (primitive.topology != Topology::triangles || primitive.normals().empty() ||
      primitive.uvs(uv_set).empty()) {
    return;
  }
  trim_shared_vertices(primitive);
  const bool repair = mode == Generate::fill && !primitive.tangents().empty();
  if (repair && std::ranges::all_of(primitive.tangents(), is_usable)) return;

  Tangents tangents = tangents_of(primitive, uv_set, {}, executor);
  if (repair) prefer_authored(primitive, tangents);
  set_tangents(primitive, std::move(tangents), executor);
  if (!repair) update_targets(primitive, uv_set, executor);
}

void step::generate_tangents(Scene& scene, const TangentOptions& options,
                             const Executor& executor) {
  if (options.mode == Generate::keep) return;
  const std::vector<std::vector<UvSet>> wanted = wanted_sets(scene);
  std::vector<std::pair<Primitive*, std::uint32_t>> jobs;
  std::vector<std::size_t> sizes;
  for (std::size_t mesh = 0; mesh < wanted.size(); ++mesh) {
    for (std::size_t i = 0; i < wanted[mesh].size(); ++i) {
      if (options.only_where_needed && !wanted[mesh][i]) continue;
      Primitive& primitive = scene.meshes[mesh].primitives[i];
      jobs.emplace_back(&primitive, options.uv_set.value_or(wanted[mesh][i].value_or(0)));
      sizes.push_back(primitive.index_stream.count);
    }
  }
  run_sized(executor, sizes, TaskKind::parallel, [&](std::size_t i) {
    generate_tangents(*jobs[i].first, options.mode, jobs[i].second, executor);
  });
}

Result<void> generate_tangents(Scene& scene, const TangentOptions& options,
                               const Executor* executor) {
  return step::atomically<void>(scene, {.tangents = options}, [&](Scene& copy) {
    step::generate_tangents(copy, options, executor_or_default(executor));
    return Result<void>();
  });
}

}  // namespace meshkiln
