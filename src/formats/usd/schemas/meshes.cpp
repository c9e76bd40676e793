#include "formats/usd/schemas/meshes.hpp"

#include <algorithm>
#include <numeric>

#include "mesh/tasks.hpp"

namespace meshkiln::usd {

void Meshes::add(const Prim& prim, NodeIndex node, std::size_t copy) {
  Geometry geometry = describe_geometry(import_, prim);
  Use use{node, static_cast<std::uint32_t>(geometries_.size()), materials_.dress(geometry),
          no_value, copy};
  if (const SkinBinding binding = skeletons_.bind(geometry); binding.skeleton != nullptr) {
    use.binding = static_cast<std::uint32_t>(bindings_.size());
    bindings_.push_back(binding);
  }
  add_morphs(import_, geometry, node);
  const auto [entry, is_new] = by_key_.try_emplace(geometry.key(), use.geometry);
  if (is_new) {
    reserve_memory(2 * sizeof(Geometry) + 4 * entry->first.size());
    geometries_.push_back(std::move(geometry));
  }
  use.geometry = entry->second;
  uses_.push_back(std::move(use));
}

std::vector<BuiltGeometry> Meshes::build_all() {
  const ReadContext& context = import_.files.context();
  std::vector<std::size_t> sizes(geometries_.size());
  std::ranges::transform(geometries_, sizes.begin(), &Geometry::rough_size);
  Arena arena;
  const bool has_many =
      sizes.size() > 1 &&
      std::accumulate(sizes.begin(), sizes.end(), std::size_t{0}) * 8 > Arena::worthwhile;
  // The first error in the stage's order is the one to report, whichever thread comes first.
  std::vector<Result<BuiltGeometry>> results(sizes.size());
  run_sized(context.executor(), sizes, TaskKind::parallel, [&](std::size_t i) {
    results[i] = guarded([&]() -> Result<BuiltGeometry> {
      return build_geometry(geometries_[i], context, has_many ? &arena : nullptr);
    });
  });
  std::vector<BuiltGeometry> built;
  built.reserve(results.size());
  for (Result<BuiltGeometry>& result : results) built.push_back(or_stop(std::move(result)));
  return built;
}

/// The primitives move to the scene, and their slots stay.
MeshIndex Meshes::add_mesh(const Geometry& geometry, BuiltGeometry& built, const Use& first) {
  for (Diagnostic& warning : built.warnings) import_.warn(*geometry.prim, std::move(warning));
  if (built.primitives.empty()) return {};
  Mesh mesh{.name = import_.label(geometry.prim->name)};
  for (BuiltPrimitive& each : built.primitives) {
    each.primitive.material = first.materials[each.slot];
    mesh.primitives.push_back(std::move(each.primitive));
  }
  for (const MorphSource& morph : geometry.morphs) mesh.morphs.push_back({.name = morph.name});
  return import_.scene.add(std::move(mesh));
}

void Meshes::build() {
  std::vector<BuiltGeometry> all = build_all();
  // Geometries are numbered by their first use.
  std::vector<MeshIndex> meshes;
  import_.scene.meshes.reserve(all.size());
  for (const Use& use : uses_) {
    BuiltGeometry& built = all[use.geometry];
    if (use.geometry == meshes.size())
      meshes.push_back(add_mesh(geometries_[use.geometry], built, use));
    Node& node = import_.scene[use.node];
    node.mesh = meshes[use.geometry];
    if (!node.mesh) {
      node.morph_weights.clear();
      node.instances = {};
      continue;
    }
    const std::vector<Primitive>& primitives = import_.scene[node.mesh].primitives;
    for (std::size_t i = 0; i < primitives.size(); ++i) {
      const MaterialIndex material = use.materials[built.primitives[i].slot];
      if (material == primitives[i].material) continue;
      node.materials.resize(primitives.size());
      // An override of none would keep the primitive's own.
      node.materials[i] = material ? material : materials_.add_default();
    }
    if (use.binding != no_value)
      node.skin = skeletons_.skin_for(bindings_[use.binding], use.copy, built.uses_spare_joint);
  }
}

}  // namespace meshkiln::usd
