#include "project/identity/traits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "core/text.hpp"
#include "project/files/digest.hpp"
#include "project/identity/content.hpp"
#include "project/identity/keys.hpp"
#include "scene/hierarchy.hpp"

namespace meshkiln {
namespace {

/// The sums over all that use an asset, and the user that stands for them.
struct Usage {
  std::uint64_t place = 0;
  std::uint64_t used_with = 0;
  NodeIndex node{};
};

/// Each is a hash over the node and its ancestors.
struct NodeChain {
  std::uint64_t path = 0;
  std::uint64_t pose = 0;
};

class Describer {
 public:
  Describer(const Scene& scene, const AssetList& list)
      : scene_(scene),
        list_(list),
        parents_(parents_of(scene)),
        order_(depth_first(scene, parentless_nodes(scene))),
        chains_(scene.nodes.size()),
        mesh_usage_(scene.meshes.size()),
        material_usage_(scene.materials.size()),
        skin_usage_(scene.skins.size()) {}

  std::vector<SourceAsset> run() {
    hash_contents();
    for (const NodeIndex node : order_) visit(node);
    add_meshes();
    add_materials();
    add_textures();
    add_scenes();
    add_skeletons();
    add_skins();
    add_clips();
    assign_keys(scene_, parents_, qualifiers_, assets_);
    return std::move(assets_);
  }

 private:
  void hash_contents() {
    std::vector<std::uint64_t> images;
    for (const Image& image : scene_.images) images.push_back(content_of(image));
    for (const Texture& texture : scene_.textures) textures_.push_back(content_of(texture, images));
    for (const Material& item : scene_.materials) materials_.push_back(content_of(item, textures_));
    for (const Mesh& mesh : scene_.meshes) meshes_.push_back(content_of(mesh));
  }

  /// An order of nodes that the order of the file has no part in. Named ones come first.
  [[nodiscard]] auto rank(NodeIndex node) const {
    const std::string_view name = scene_[node].name;
    return std::tuple(name.empty(), name, chains_[node.value].path);
  }

  void use(Usage& usage, NodeIndex node, std::uint64_t used_with) const {
    usage.place += chains_[node.value].path;
    usage.used_with += used_with;
    if (!usage.node || rank(node) < rank(usage.node)) usage.node = node;
  }

  void visit(NodeIndex index) {
    const Node& node = scene_[index];
    const NodeIndex parent = parents_[index.value];
    const NodeChain above = parent ? chains_[parent.value] : NodeChain{};
    NodeChain& chain = chains_[index.value];
    chain = {mix(above.path, hash_text(node.name)), mix(above.pose, content_of(node.transform))};
    if (!node.mesh) return;

    const MeshContent& mesh = meshes_[node.mesh.value];
    std::uint64_t assigned = 0;
    for (std::size_t i = 0; i < mesh.primitives.size(); ++i) {
      const MaterialIndex material = material_of(scene_, node, i);
      if (!material) continue;
      assigned += materials_[material.value];
      use(material_usage_[material.value], index, mix(mesh.primitives[i], chain.pose));
    }
    use(mesh_usage_[node.mesh.value], index, mix(chain.pose, assigned));
    if (node.skin) use(skin_usage_[node.skin.value], index, mesh.surface);
  }

  void add(AssetKind kind, std::size_t index, std::string_view name, std::uint64_t content,
           std::uint64_t shape, const Usage& usage, std::string context = {}) {
    const auto narrow = [](std::uint64_t hash) {
      return hash == 0 ? 0 : static_cast<std::uint32_t>(mix(hash, 0)) | 1U;
    };
    assets_.push_back({.kind = kind,
                       .index = static_cast<std::uint32_t>(index),
                       .name = to_utf8(name),
                       .traits = {.content = mix(content, 0) | 1U,
                                  .place = narrow(usage.place),
                                  .used_with = narrow(usage.used_with),
                                  .shape = narrow(shape)}});
    qualifiers_.push_back({std::move(context), usage.node});
  }

  [[nodiscard]] std::string_view name_or_user(const std::string& name, const Usage& usage) const {
    return name.empty() && usage.node ? scene_[usage.node].name : name;
  }

  void add_meshes() {
    for (std::size_t i = 0; i < meshes_.size(); ++i) {
      add(AssetKind::mesh, i, name_or_user(scene_.meshes[i].name, mesh_usage_[i]),
          meshes_[i].surface, meshes_[i].shape, mesh_usage_[i]);
    }
  }

  void add_materials() {
    for (std::size_t i = 0; i < materials_.size(); ++i) {
      std::uint64_t maps = 0;
      for (const TextureBinding& binding : scene_.materials[i].textures) {
        maps += textures_[binding.texture.value];
      }
      add(AssetKind::material, i, scene_.materials[i].name, materials_[i], maps,
          material_usage_[i]);
    }
  }

  struct TextureUsage {
    Usage usage{};
    /// The first, alphabetically, of its "material/slot" pairs.
    std::string role{};
  };

  void use_texture(TextureUsage& texture, std::size_t material, TextureSlot slot) const {
    const std::string& owner = scene_.materials[material].name;
    std::string role = role_of(scene_.materials[material], slot);
    const Usage& user = material_usage_[material];
    texture.usage.place += mix(hash_text(role), owner.empty() ? user.place : 0);
    texture.usage.used_with += mix(static_cast<unsigned>(slot), user.used_with);
    const bool first = texture.role.empty() || role < texture.role;
    const bool tie = role == texture.role && user.node &&
                     (!texture.usage.node || rank(user.node) < rank(texture.usage.node));
    if (!first && !tie) return;
    texture.role = std::move(role);
    texture.usage.node = user.node;
  }

  void add_textures() {
    std::vector<TextureUsage> usages(list_.textures.size());
    for (std::size_t material = 0; material < list_.bindings.size(); ++material) {
      for (std::size_t i = 0; i < list_.bindings[material].size(); ++i) {
        const std::uint32_t texture = list_.bindings[material][i];
        if (texture == AssetList::none) continue;
        use_texture(usages[texture], material, scene_.materials[material].textures[i].slot);
      }
    }
    for (std::size_t i = 0; i < usages.size(); ++i) {
      const TextureAsset& asset = list_.textures[i];
      if (asset.shared) continue;
      const Texture& texture = scene_[asset.texture];
      const bool named = texture.image && !scene_[texture.image].name.empty();
      const auto use = static_cast<unsigned>(asset.use);
      const std::string& usual = named ? scene_[texture.image].name : usages[i].role;
      add(AssetKind::texture, i, asset.name.empty() ? usual : asset.name,
          mix(textures_[asset.texture.value], use), use + 1, usages[i].usage,
          named ? usages[i].role : "");
    }
  }

  void add_scenes() {
    std::vector<std::uint64_t> subtrees(scene_.nodes.size());
    for (std::size_t i = order_.size(); i-- > 0;) {
      const std::uint32_t index = order_[i].value;
      const MeshIndex mesh = scene_.nodes[index].mesh;
      subtrees[index] +=
          mix(chains_[index].path, chains_[index].pose, mesh ? meshes_[mesh.value].surface : 0);
      if (const NodeIndex parent = parents_[index]) subtrees[parent.value] += subtrees[index];
    }
    for (std::size_t i = 0; i < scene_.root_lists.size(); ++i) {
      const RootList& roots = scene_.root_lists[i];
      std::uint64_t content = 0;
      for (const NodeIndex node : roots.nodes) content += subtrees[node.value];
      const bool is_default = scene_.default_roots == RootListIndex(i);
      add(AssetKind::scene, i, roots.name.empty() && is_default ? "default" : roots.name, content,
          1, {.place = is_default ? 1U : 0U});
    }
  }

  void add_skeletons() {
    std::vector<Usage> usages(list_.skeletons.size());
    for (std::size_t skin = 0; skin < skin_usage_.size(); ++skin) {
      usages[list_.skeleton_of_skin[skin]].place += skin_usage_[skin].place;
      usages[list_.skeleton_of_skin[skin]].used_with += skin_usage_[skin].used_with;
    }
    std::vector<bool> is_joint(scene_.nodes.size());
    for (std::size_t i = 0; i < usages.size(); ++i) {
      const std::vector<NodeIndex>& joints = list_.skeletons[i].joints;
      NodeIndex& top = usages[i].node;
      std::uint64_t content = 0;
      for (const NodeIndex joint : joints) {
        content += content_of(scene_[joint].transform);
        is_joint[joint.value] = true;
        const NodeIndex parent = parents_[joint.value];
        if (parent && is_joint[parent.value] && top) continue;
        if (!top || rank(joint) < rank(top)) top = joint;
      }
      add(AssetKind::skeleton, i, name_or_user({}, usages[i]), content, joints.size(), usages[i]);
    }
  }

  void add_skins() {
    for (std::size_t i = 0; i < scene_.skins.size(); ++i) {
      const Skin& skin = scene_.skins[i];
      add(AssetKind::skin, i, name_or_user(skin.name, skin_usage_[i]), content_of(skin),
          skin.joints.size(), skin_usage_[i]);
    }
  }

  /// Those of one rig all move the same joints, so a clip's only shape is its origin, if it has
  /// one.
  void add_clips() {
    for (std::size_t i = 0; i < scene_.clips.size(); ++i) {
      Usage usage;
      for (const Channel& channel : scene_.clips[i].channels) {
        if (channel.node) usage.place += chains_[channel.node.value].path;
      }
      const Clip& clip = scene_.clips[i];
      add(AssetKind::clip, i, clip.name, content_of(clip), 0, usage);
      if (!clip.origin.empty()) assets_.back().traits.shape = shape_of_origin(clip.origin);
    }
  }

  const Scene& scene_;
  const AssetList& list_;
  std::vector<NodeIndex> parents_;
  std::vector<NodeIndex> order_;
  std::vector<NodeChain> chains_;
  std::vector<Usage> mesh_usage_;
  std::vector<Usage> material_usage_;
  std::vector<Usage> skin_usage_;
  std::vector<std::uint64_t> textures_;
  std::vector<std::uint64_t> materials_;
  std::vector<MeshContent> meshes_;
  std::vector<SourceAsset> assets_;
  std::vector<Qualifier> qualifiers_;
};

}  // namespace

std::string role_of(const Material& material, TextureSlot slot) {
  return fmt::format("{}{}{}", material.name, material.name.empty() ? "" : "/", name_of(slot));
}

std::uint32_t shape_of_origin(std::string_view origin) {
  return static_cast<std::uint32_t>(hash_text(to_utf8(origin))) | 1U;
}

std::vector<SourceAsset> describe_assets(const Scene& scene, const AssetList& list) {
  return Describer(scene, list).run();
}

}  // namespace meshkiln
