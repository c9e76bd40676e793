#include <algorithm>
#include <set>

#include "core/budget.hpp"
#include "core/try.hpp"
#include "formats/fbx/geometry/mesh_source.hpp"
#include "formats/fbx/import.hpp"
#include "formats/fbx/shading/old_textures.hpp"
#include "formats/fbx/shading/shader_inputs.hpp"
#include "material/invisible_model.hpp"

namespace meshkiln::fbx {
namespace {

using TexturesByMaterial = std::map<ObjectId, std::vector<Link>>;

Result<TexturesByMaterial> find_textures(const Import& import,
                                         const std::vector<MeshSource>& meshes) {
  const Graph& graph = import.graph;
  TexturesByMaterial textures;
  for (const ObjectId material : graph.all(Kind::material)) {
    for (const Link& link : graph.sources(material)) {
      const Kind kind = graph[link.object].kind;
      if (kind != Kind::texture && kind != Kind::layered_texture) continue;
      textures[material].push_back(
          {link.object, link.property.empty() ? "DiffuseColor" : link.property});
    }
  }
  if (graph.document().version() >= 7000) return textures;
  std::set<ObjectId> models;
  for (const MeshSource& mesh : meshes) {
    for (const Instance& instance : mesh.instances) {
      if (!models.insert(instance.model).second) continue;
      MESHKILN_CHECK(find_polygon_textures(graph, import.settings, instance, textures));
    }
  }
  return textures;
}

/// An instance with fewer materials than there are slots uses its first in the rest.
MaterialIndex material_in(const Instance& instance, std::uint32_t slot,
                          const std::vector<MaterialIndex>& index_of) {
  if (instance.materials.empty()) return {};
  return index_of[instance.materials[slot < instance.materials.size() ? slot : 0].value];
}

/// A primitive has its first instance's material, and the other instances override it.
void dress(Import& import, Mesh& mesh, const MeshSource& source,
           const std::vector<MaterialIndex>& index_of) {
  // An override cannot take a material away, so an instance that has none must come first.
  const auto bare = std::ranges::find_if(
      source.instances, [](const Instance& instance) { return instance.materials.empty(); });
  const Instance& first = bare != source.instances.end() ? *bare : source.instances.front();
  const std::size_t count = mesh.primitives.size();
  for (std::size_t i = 0; i < count; ++i) {
    mesh.primitives[i].material = material_in(first, source.slots[i], index_of);
  }

  const auto differs = [&](const Instance& instance) {
    return &instance != &first && !std::ranges::equal(instance.materials, first.materials);
  };
  const auto differing = std::ranges::count_if(source.instances, differs);
  if (differing == 0) return;
  count_decoded(differing, count * sizeof(MaterialIndex));
  for (const Instance& instance : source.instances) {
    if (!differs(instance)) continue;
    checkpoint();
    std::vector<MaterialIndex>& overrides = import.scene[instance.holder].materials;
    for (std::size_t i = 0; i < count; ++i) {
      const MaterialIndex assigned = material_in(instance, source.slots[i], index_of);
      if (assigned == mesh.primitives[i].material) continue;
      overrides.resize(count);
      overrides[i] = assigned;
    }
  }
}

/// For each material, the attributes of the first primitive that uses it.
std::vector<std::span<const Attribute>> first_users(const Scene& scene, std::size_t materials) {
  std::vector<std::span<const Attribute>> users(materials);
  std::vector<bool> is_seen(scene.meshes.size());
  for (const Node& node : scene.nodes) {
    if (!node.mesh) continue;
    if (node.materials.empty()) {
      if (is_seen[node.mesh.value]) continue;
      is_seen[node.mesh.value] = true;
    }
    const std::vector<Primitive>& primitives = scene[node.mesh].primitives;
    for (std::size_t i = 0; i < primitives.size(); ++i) {
      const MaterialIndex material = material_of(scene, node, i);
      if (material && users[material.value].empty()) {
        users[material.value] = primitives[i].attributes;
      }
    }
  }
  return users;
}

}  // namespace

Result<void> add_materials(Import& import, const std::vector<MeshSource>& meshes) {
  const Graph& graph = import.graph;
  Scene& scene = import.scene;
  const std::vector<ObjectId> materials = graph.all(Kind::material);
  std::vector<MaterialIndex> index_of(graph.size());
  for (std::size_t i = 0; i < materials.size(); ++i)
    index_of[materials[i].value] = MaterialIndex(i);
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    dress(import, scene.meshes[i], meshes[i], index_of);
  }

  MESHKILN_TRY(TexturesByMaterial textures, find_textures(import, meshes));
  const std::vector<std::span<const Attribute>> users = first_users(scene, materials.size());
  reserve_memory(materials.size() * sizeof(Material));
  scene.materials.reserve(materials.size());
  TextureTable table(import.context, scene);
  TextureReader reader(graph, import.settings, table);
  for (std::size_t i = 0; i < materials.size(); ++i) {
    checkpoint();
    const ShaderInputs inputs(graph, materials[i], textures[materials[i]], users[i], reader);
    scene.add(convert_material(read_shader(inputs, import.settings), table));
    inputs.report_unused_maps();
  }
  if (import.settings.materials_as_0_1) return {};
  if (auto warning = reveal_invisible_model(scene)) table.warn(std::move(*warning));
  return {};
}

}  // namespace meshkiln::fbx
