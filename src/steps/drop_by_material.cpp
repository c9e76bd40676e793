#include <algorithm>
#include <map>
#include <string>

#include "core/text.hpp"
#include "core/wildcards.hpp"
#include "steps/remove_primitives.hpp"
#include "steps/step.hpp"

namespace meshkiln {
namespace {

std::vector<bool> matching_materials(const Scene& scene, const DropOptions& options) {
  std::vector<bool> matching(scene.materials.size());
  for (const std::string& written : options.patterns) {
    std::string pattern = lowercase(written);
    if (pattern.find_first_of("*?") == std::string::npos) pattern.insert(0, 1, '*').push_back('*');
    for (std::size_t i = 0; i < matching.size(); ++i) {
      if (matches_wildcards(pattern, lowercase(scene.materials[i].name))) matching[i] = true;
    }
  }
  return matching;
}

/// For each primitive of a mesh, whether it goes.
using Selection = std::vector<bool>;

Selection select(const Mesh& mesh, std::span<const MaterialIndex> overrides,
                 const std::vector<bool>& matching) {
  Selection selection(mesh.primitives.size());
  for (std::size_t i = 0; i < selection.size(); ++i) {
    const bool is_overridden = !overrides.empty() && overrides[i];
    const MaterialIndex material = is_overridden ? overrides[i] : mesh.primitives[i].material;
    selection[i] = material && matching[material.value];
  }
  return selection;
}

/// Gives nodes that drop different primitives of one mesh a copy each, and returns what every mesh
/// loses.
std::vector<Selection> separate_meshes(Scene& scene, const std::vector<bool>& matching) {
  std::vector<Selection> selections;
  for (const Mesh& mesh : scene.meshes) selections.push_back(select(mesh, {}, matching));

  std::vector<std::map<Selection, MeshIndex>> copies(scene.meshes.size());
  for (Node& node : scene.nodes) {
    if (!node.mesh) continue;
    auto& known = copies[node.mesh.value];
    const auto [entry, is_new] =
        known.try_emplace(select(scene[node.mesh], node.materials, matching), node.mesh);
    if (is_new) {
      if (known.size() > 1) entry->second = scene.add(scene[node.mesh]);
      selections.resize(scene.meshes.size());
      selections[entry->second.value] = entry->first;
    }
    node.mesh = entry->second;
  }
  return selections;
}

}  // namespace

std::size_t step::drop_by_material(Scene& scene, const DropOptions& options) {
  const std::vector<bool> matching = matching_materials(scene, options);
  if (std::ranges::find(matching, true) == matching.end()) return 0;

  const std::vector<Selection> selections = separate_meshes(scene, matching);
  std::size_t triangles = 0;
  for (std::size_t mesh = 0; mesh < selections.size(); ++mesh) {
    for (std::size_t i = 0; i < selections[mesh].size(); ++i) {
      if (!selections[mesh][i]) continue;
      Primitive& primitive = scene.meshes[mesh].primitives[i];
      triangles += primitive.triangle_count();
      primitive.index_stream = {};
    }
  }
  remove_empty_primitives(scene);
  return triangles;
}

Result<std::size_t> drop_by_material(Scene& scene, const DropOptions& options) {
  // Copying the patterns can throw too.
  return guarded([&] {
    return step::atomically<std::size_t>(scene, {.drop = options}, [&](Scene& copy) {
      return step::drop_by_material(copy, options);
    });
  });
}

}  // namespace meshkiln
