#include "formats/obj/nodes.hpp"

#include <algorithm>

#include "core/budget.hpp"
#include "core/text.hpp"
#include "mesh/space/far_parts.hpp"

namespace meshkiln::obj {

Hierarchy hierarchy_of(const Outline& outline) {
  std::vector<Node> nodes;
  std::vector<std::string> mesh_names(outline.parts.size());
  nodes.reserve(std::max(outline.parts.size(), outline.objects.size()));
  Poller poller(4096);
  for (const Object& object : outline.objects) {
    const std::size_t parent = nodes.size();
    if (object.name) nodes.push_back({.name = to_utf8(*object.name)});
    for (const std::size_t part : object.parts) {
      poller.add(1);
      const std::string_view group = outline.parts[part].group;
      mesh_names[part] = to_utf8(group.empty() ? object.name.value_or("") : group);
      if (object.name && object.parts.size() == 1) {
        nodes[parent].mesh = MeshIndex(part);
        continue;
      }
      if (object.name) nodes[parent].children.emplace_back(nodes.size());
      nodes.push_back({.name = to_utf8(group), .mesh = MeshIndex(part)});
    }
  }
  return {std::move(nodes), std::move(mesh_names)};
}

void add_hierarchy(Scene& scene, Hierarchy hierarchy, std::vector<Mesh> meshes,
                   const std::vector<Vec3d>& origins) {
  FarParts far_parts;
  std::vector<MeshIndex> kept(meshes.size());
  std::size_t count = 0;
  for (std::size_t part = 0; part < meshes.size(); ++part) {
    if (meshes[part].primitives.empty()) continue;
    meshes[part].name = std::move(hierarchy.mesh_names[part]);
    kept[part] = MeshIndex(count++);
    if (!origins.empty()) far_parts.set_origin(kept[part], origins[part]);
  }
  std::erase_if(meshes, [](const Mesh& mesh) { return mesh.primitives.empty(); });
  for (Node& node : hierarchy.nodes) {
    if (node.mesh) node.mesh = kept[node.mesh.value];
  }
  scene.meshes = std::move(meshes);
  scene.nodes = std::move(hierarchy.nodes);
  place_far_parts(scene, far_parts);
}

}  // namespace meshkiln::obj
