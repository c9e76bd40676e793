#include <utility>

#include "runtime/asset_reader.hpp"

namespace meshkiln::runtime {
namespace {

Camera decode_camera(AssetReader& in, const fb::Camera& camera) {
  in.require(known(camera.projection()), "has an unknown kind of camera");
  return {.name = std::string(text_of(camera.name())),
          .projection = static_cast<Projection>(camera.projection()),
          .vertical_fov = camera.vertical_fov(),
          .aspect_ratio = camera.aspect_ratio(),
          .half_size = native<Vec2>(camera.half_size()),
          .near_plane = camera.near_plane(),
          .far_plane = camera.far_plane(),
          .metadata = {.extras = std::string(text_of(camera.extras()))}};
}

Light decode_light(AssetReader& in, const fb::Light& light) {
  in.require(known(light.type()), "has an unknown kind of light");
  return {.name = std::string(text_of(light.name())),
          .type = static_cast<LightType>(light.type()),
          .color = native<Vec3>(light.color()),
          .intensity = light.intensity(),
          .range = light.range(),
          .inner_cone = light.inner_cone(),
          .outer_cone = light.outer_cone(),
          .metadata = {.extras = std::string(text_of(light.extras()))}};
}

void decode_mesh_use(AssetReader& in, const fb::Node& table, SceneNode& node) {
  if (table.materials() != nullptr) {
    for (const fb::Guid* guid : *table.materials()) {
      node.materials.push_back(in.ref<MaterialAsset>(guid));
    }
    in.require(node.materials.size() == node.mesh->submeshes.size(),
               "has a node whose materials do not fit its mesh");
  }
  const std::span<const float> weights = native_span<float>(table.morph_weights());
  node.morph_weights.assign(weights.begin(), weights.end());
  if (weights.empty()) {
    for (const MeshMorph& morph : node.mesh->morphs) node.morph_weights.push_back(morph.weight);
  }
  in.require(node.morph_weights.size() == node.mesh->morphs.size(),
             "has a node whose weights do not fit its mesh");
}

/// The scene's other lists are complete, and `nodes` is up to this one.
SceneNode decode_node(AssetReader& in, const fb::Node& table, const SceneAsset& scene) {
  const auto position = [&](std::uint32_t value, std::size_t end) {
    in.require(value == none || value < end, "has a node that names what the scene lacks");
    return value;
  };
  SceneNode node{in.step(*table.step(), scene.nodes.size())};
  node.transform = native<Transform>(table.transform());
  node.mesh = in.ref<MeshAsset>(table.mesh());
  if (node.mesh) decode_mesh_use(in, table, node);
  node.skin = position(table.skin(), scene.skins.size());
  node.camera = position(table.camera(), scene.cameras.size());
  node.light = position(table.light(), scene.lights.size());
  node.instances.transforms = in.array<Transform>(table.instances());
  node.instances.attributes = in.streams(table.instance_values(), node.instances.transforms.size());
  node.visible = table.visible();
  node.extras = text_of(table.extras());
  in.require(known(table.collision()), "has an unknown kind of collision shape");
  node.collision = static_cast<Collision>(table.collision());
  if (table.lod_level() <= UINT16_MAX)
    node.lod_level = static_cast<std::uint16_t>(table.lod_level());
  return node;
}

void decode_lod_groups(AssetReader& in, const fb::Scene& table, SceneAsset& scene) {
  if (table.lod_groups() == nullptr) return;
  std::vector<SceneNode>& nodes = scene.nodes;
  for (const fb::LodGroup* source : *table.lod_groups()) {
    LodGroup group{source->anchor(), native<Bounds>(source->bounds())};
    in.require(group.anchor < nodes.size() && source->levels()->size() > 1,
               "has an incomplete LOD group");
    for (const fb::LodLevel* level : *source->levels()) {
      const std::span<const std::uint32_t> members = in.positions(level->nodes(), nodes.size());
      if (!in.require(!members.empty(), "has an empty level of detail") || !in.ok()) return;
      for (const std::uint32_t node : members) {
        in.require(!std::exchange(nodes[node].in_lod_group, true), "has a node in two levels");
      }
      group.levels.push_back({level->error(), {members.begin(), members.end()}});
    }
    scene.lod_groups.push_back(std::move(group));
  }
  if (!in.ok()) return;
  for (SceneNode& node : nodes) {
    if (node.parent != none && nodes[node.parent].in_lod_group) node.in_lod_group = true;
  }
}

SceneShape decode_shape(AssetReader& in, const fb::Shape& table, std::size_t nodes) {
  in.require(known(table.kind()), "has an unknown kind of collision shape");
  SceneShape shape{{.kind = static_cast<Collision>(table.kind()),
                    .placement = native<Transform>(table.placement()),
                    .half_extents = native<Vec3>(table.half_extents()),
                    .radius = table.radius(),
                    .half_height = table.half_height(),
                    .positions = in.array<Vec3>(table.positions()),
                    .indices = in.array<std::uint32_t>(table.indices())},
                   table.node(),
                   table.generated()};
  in.require(shape.node < nodes && shape.indices.size() % 3 == 0, "has a shape out of range");
  return shape;
}

}  // namespace

void decode(AssetReader& in, const fb::Scene& table, SceneAsset& scene) {
  const std::size_t nodes = table.nodes()->size();
  in.require(nodes > 0, "has no root");
  for (const fb::SceneSkin* use : *table.skins()) {
    SceneSkin skin{in.ref<SkinAsset>(use->skin()), in.positions(use->joints(), nodes)};
    in.require(skin.skin && skin.skin->joints.size() == skin.joints.size(),
               "has joints that do not fit their skin");
    scene.skins.push_back(std::move(skin));
  }
  for (const fb::Camera* camera : *table.cameras()) {
    scene.cameras.push_back(decode_camera(in, *camera));
  }
  for (const fb::Light* light : *table.lights()) scene.lights.push_back(decode_light(in, *light));
  for (const fb::Guid* guid : *table.clips()) {
    scene.clips.push_back({.clip = in.ref<ClipAsset>(guid)});
    in.require(scene.clips.back().clip != nullptr, "lists a clip without a GUID");
  }
  scene.nodes.reserve(nodes);
  for (const fb::Node* node : *table.nodes()) scene.nodes.push_back(decode_node(in, *node, scene));
  decode_lod_groups(in, table, scene);
  if (table.shapes() == nullptr) return;
  for (const fb::Shape* shape : *table.shapes()) {
    scene.shapes.push_back(decode_shape(in, *shape, nodes));
  }
}

}  // namespace meshkiln::runtime
