#include <algorithm>
#include <functional>
#include <map>
#include <tuple>

#include "save/gltf/repair/passes.hpp"
#include "scene/extensions.hpp"

namespace meshkiln::gltf {
namespace {

/// Which of a mesh's primitives a node draws.
enum class Part : std::uint8_t { all, all_without_joints, skinned, rigid };

struct MeshUse {
  MeshIndex mesh;
  Part part;
  std::vector<MaterialIndex> materials;

  [[nodiscard]] bool is_plain() const { return part == Part::all && materials.empty(); }
  friend bool operator<(const MeshUse& a, const MeshUse& b) {
    return std::tie(a.mesh, a.part, a.materials) < std::tie(b.mesh, b.part, b.materials);
  }
};

bool is_skinned(const Primitive& primitive) {
  return std::ranges::count(primitive.attributes, Semantic::joints, &Attribute::semantic) != 0;
}

void follow_mesh_pointer(Channel& channel, const std::vector<MeshIndex>& moved_to) {
  const auto parts = split_pointer(channel.pointer, "/meshes/");
  if (!parts || parts->index >= moved_to.size()) return;
  // A removed mesh leaves an index past the end, for which `repair_clips` drops the channel.
  channel.pointer =
      "/meshes/" + std::to_string(moved_to[parts->index].value) + std::string(parts->rest);
}

void remove_empty_meshes(Scene& scene, WriteLog& log) {
  const auto meshes = compact(scene.meshes, [&](std::size_t i) {
    if (scene.meshes[i].primitives.empty()) log.dropped("a mesh without primitives");
    return !scene.meshes[i].primitives.empty();
  });
  for (Node& node : scene.nodes) follow(node.mesh, meshes);
  outdate_extensions(scene, meshes);
  for (Clip& clip : scene.clips) {
    for (Channel& channel : clip.channels) follow_mesh_pointer(channel, meshes);
  }
}

/// Takes the node's overrides. The result is empty if they change nothing.
std::vector<MaterialIndex> take_materials(const Scene& scene, Node& node) {
  std::vector<MaterialIndex> materials;
  bool differs = false;
  for (std::size_t i = 0; i < node.materials.size(); ++i) {
    materials.push_back(material_of(scene, node, i));
    differs |= materials.back() != scene[node.mesh].primitives[i].material;
  }
  node.materials.clear();
  if (!differs) materials.clear();
  return materials;
}

Mesh mesh_for(const MeshUse& use, Mesh mesh) {
  for (std::size_t i = 0; i < use.materials.size(); ++i) {
    mesh.primitives[i].material = use.materials[i];
  }
  if (use.part == Part::skinned) std::erase_if(mesh.primitives, std::not_fn(is_skinned));
  if (use.part == Part::rigid) std::erase_if(mesh.primitives, is_skinned);
  if (use.part == Part::all_without_joints) {
    for (Primitive& primitive : mesh.primitives) {
      std::erase_if(primitive.attributes, [](const Attribute& attribute) {
        return attribute.semantic == Semantic::joints || attribute.semantic == Semantic::weights;
      });
    }
  }
  return mesh;
}

class MeshUses {
 public:
  MeshUses(Scene& scene, WriteLog& log)
      : scene_(scene), log_(log), rigid_children_(scene.nodes.size()) {
    for (const Mesh& mesh : scene.meshes) {
      skinned_counts_.push_back(
          static_cast<std::size_t>(std::ranges::count_if(mesh.primitives, is_skinned)));
    }
  }

  void repair() {
    for (std::size_t i = 0; i < rigid_children_.size(); ++i) note_use(NodeIndex(i));
    copy_meshes();
    for (Clip& clip : scene_.clips) animate_rigid_children(clip);
  }

 private:
  void note_use(NodeIndex index) {
    Node& node = scene_[index];
    const Place place{"nodes", index.value};
    const std::size_t skinned = node.mesh ? skinned_counts_[node.mesh.value] : 0;
    if (node.skin && skinned == 0) {
      node.skin = {};
      log_.repaired("a node without skinned vertices lost its skin", place);
    }
    if (!node.mesh) {
      node.morph_weights.clear();
      if (!node.instances.transforms.empty()) log_.dropped("instances without a mesh", place);
      node.instances = {};
      return;
    }
    MeshUse use{.mesh = node.mesh, .part = Part::all, .materials = take_materials(scene_, node)};
    if (!node.skin && skinned != 0) {
      use.part = Part::all_without_joints;
      log_.repaired("a mesh on a node without a skin lost its joints and weights", place);
    } else if (node.skin && skinned < scene_[node.mesh].primitives.size()) {
      use.part = Part::rigid;
      users_[use].push_back(add_rigid_child(index));
      use.part = Part::skinned;
      log_.repaired("a skinned mesh's primitives without joints moved to a child node", place);
    }
    users_[use].push_back(index);
  }

  NodeIndex add_rigid_child(NodeIndex parent) {
    const Node& node = scene_[parent];
    const NodeIndex child = scene_.add(Node{.name = node.name + " (rigid)",
                                            .morph_weights = node.morph_weights,
                                            .instances = node.instances});
    scene_[parent].children.push_back(child);
    return rigid_children_[parent.value] = child;
  }

  /// A mesh's first use takes its place. The plain use, if there is one, sorts first.
  void copy_meshes() {
    MeshIndex current;
    Mesh original;
    for (const auto& [use, nodes] : users_) {
      MeshIndex mesh = use.mesh;
      if (std::exchange(current, mesh) != mesh) {
        original = scene_[mesh];
        if (!use.is_plain()) scene_[mesh] = mesh_for(use, original);
      } else {
        mesh = scene_.add(mesh_for(use, original));
      }
      for (const NodeIndex node : nodes) scene_[node].mesh = mesh;
    }
  }

  void animate_rigid_children(Clip& clip) const {
    const std::size_t count = clip.channels.size();
    for (std::size_t i = 0; i < count; ++i) {
      if (clip.channels[i].target != ChannelTarget::weights) continue;
      Channel copy = clip.channels[i];
      follow(copy.node, rigid_children_);
      if (copy.node) clip.channels.push_back(std::move(copy));
    }
  }

  Scene& scene_;
  WriteLog& log_;
  std::vector<std::size_t> skinned_counts_;
  std::vector<NodeIndex> rigid_children_;
  std::map<MeshUse, std::vector<NodeIndex>> users_;
};

}  // namespace

void repair_mesh_uses(Scene& scene, WriteLog& log) {
  remove_empty_meshes(scene, log);
  MeshUses(scene, log).repair();
}

}  // namespace meshkiln::gltf
