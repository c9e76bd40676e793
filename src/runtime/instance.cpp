#include "meshkiln/runtime/instance.hpp"

#include <algorithm>

#include "core/guard.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::runtime {

Result<Instance> instantiate(Handle<SceneAsset> scene) {
  return guarded([&]() -> Result<Instance> {
    if (!scene) return fail(InvalidArgument{"scene", "null", "a loaded asset"});
    return Instance(std::move(scene));
  });
}

Instance::Instance(Handle<SceneAsset> scene) : scene_(std::move(scene)) {
  std::size_t submeshes = 0;
  for (const SceneNode& node : scene_->nodes) {
    nodes_.push_back({rest_.weights.size(), submeshes, node.visible});
    nodes_.back().visible_as = static_cast<std::uint32_t>(nodes_.size() - 1);
    rest_.local.push_back(node.transform);
    rest_.weights.insert(rest_.weights.end(), node.morph_weights.begin(), node.morph_weights.end());
    if (node.mesh) submeshes += node.mesh->submeshes.size();
  }
  pose_ = fading_ = rest_;
  world_.resize(nodes_.size());
  for (const SceneSkin& skin : scene_->skins) palettes_.emplace_back(skin.joints.size());
  materials_.resize(submeshes);
  draws_.reserve(submeshes);
  drawn_materials_.reserve(submeshes);
  update_world();
}

void Instance::set_visible(std::uint32_t node, bool visible) {
  nodes_[node].visible = visible;
  draws_stale_ = true;
}

bool Instance::set_material(std::uint32_t node, std::uint32_t slot,
                            const Handle<MaterialAsset>& material) {
  const MeshAsset* mesh = scene_->nodes[node].mesh.get();
  if (mesh == nullptr || slot >= mesh->slots.size()) return false;
  for (std::size_t i = 0; i < mesh->submeshes.size(); ++i) {
    if (mesh->submeshes[i].slot != slot) continue;
    materials_[nodes_[node].first_material + i].chosen = material;
  }
  draws_stale_ = true;
  return true;
}

void Instance::set_variant(std::string_view name) {
  for (MaterialChoice& choice : materials_) choice.variant = nullptr;
  for (std::size_t node = 0; node < nodes_.size(); ++node) {
    if (!scene_->nodes[node].mesh) continue;
    for (const MeshVariant& variant : scene_->nodes[node].mesh->variants) {
      if (variant.name != name) continue;
      materials_[nodes_[node].first_material + variant.submesh].variant = variant.material.get();
    }
  }
  draws_stale_ = true;
}

void Instance::update_world() {
  world_[root_node] = to_matrix(pose_.local[root_node]);
  for (std::size_t i = root_node + 1; i < world_.size(); ++i) {
    world_[i] = world_[scene_->nodes[i].parent] * to_matrix(pose_.local[i]);
  }
  for (std::size_t i = 0; i < palettes_.size(); ++i) {
    const SceneSkin& skin = scene_->skins[i];
    for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
      palettes_[i][joint] = world_[skin.joints[joint]] * skin.skin->inverse_bind[joint];
    }
  }
  if (draws_stale_) list_draws();
  for (Draw& draw : draws_) {
    if (draw.palette.empty()) draw.world = world_[draw.node];
  }
}

Draw Instance::draw_of(std::uint32_t node, std::uint32_t submesh) {
  const SceneNode& source = scene_->nodes[node];
  Draw draw{.node = node,
            .mesh = source.mesh.get(),
            .submesh = submesh,
            .material = source.material(submesh).get(),
            .morph_weights = weights_of(pose_, node),
            .lod = nodes_[node].lod};
  if (source.skin != none && source.mesh->submeshes[submesh].skinned) {
    draw.palette = palettes_[source.skin];
  } else {
    draw.instances = source.instances.transforms.span();
  }
  const MaterialChoice& choice = materials_[nodes_[node].first_material + submesh];
  if (choice.variant != nullptr) draw.material = choice.variant;
  if (choice.chosen) draw.material = drawn_materials_.emplace_back(choice.chosen).get();
  return draw;
}

void Instance::list_draws() {
  draws_.clear();
  drawn_materials_.clear();
  for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
    const SceneNode& node = scene_->nodes[i];
    const bool visible = nodes_[i].visible_as != none && nodes_[nodes_[i].visible_as].visible;
    nodes_[i].shown = visible && (node.parent == none || nodes_[node.parent].shown);
    if (!nodes_[i].shown || !node.mesh) continue;
    for (std::uint32_t submesh = 0; submesh < node.mesh->submeshes.size(); ++submesh) {
      draws_.push_back(draw_of(i, submesh));
    }
  }
  draws_stale_ = false;
}

}  // namespace meshkiln::runtime
