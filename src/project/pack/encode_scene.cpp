#include <algorithm>
#include <map>

#include "project/pack/encode.hpp"
#include "project/pack/encode_scene_parts.hpp"
#include "scene/hierarchy.hpp"

namespace meshkiln {
namespace {

/// Numbers the skins, cameras or lights that a scene uses, in order of first use.
template <class T>
class Used {
 public:
  std::uint32_t position_of(Index<T> index) {
    if (!index) return runtime::none;
    const auto [entry, is_new] =
        positions_.try_emplace(index, static_cast<std::uint32_t>(order_.size()));
    if (is_new) order_.push_back(index);
    return entry->second;
  }

  [[nodiscard]] std::span<const Index<T>> in_order() const { return order_; }

 private:
  std::map<Index<T>, std::uint32_t> positions_;
  std::vector<Index<T>> order_;
};

class SceneEncoder {
 public:
  explicit SceneEncoder(const PackInput& input)
      : input_(input), scene_(input.scene), list_(input.scene, input.tree) {}

  EncodedAsset encode(const RootList& roots) {
    TableList<fb::Node> nodes{write_bare_node({})};
    for (const NodeIndex node : depth_first(scene_, roots.nodes)) {
      list_.add(node);
      nodes.push_back(write_node(node));
    }
    const TableList<fb::LodGroup> groups = write_lod_groups(scene_, roots, list_, out_);
    const TableList<fb::Shape> shapes = write_shapes(input_, list_, out_);
    // Joints may lie outside the scene. They come along, without what they hold.
    const TableList<fb::SceneSkin> skins = write_skins();
    for (const NodeIndex node : list_.nodes().subspan(nodes.size())) {
      nodes.push_back(write_bare_node(node));
    }

    TableList<fb::Camera> cameras;
    for (const CameraIndex camera : cameras_.in_order()) cameras.push_back(write(scene_[camera]));
    TableList<fb::Light> lights;
    for (const LightIndex light : lights_.in_order()) lights.push_back(write(scene_[light]));
    const std::vector<fb::Guid> clips = list_clips();
    return out_.finish(fb::CreateSceneDirect(out_.builder(), &nodes, &skins, &cameras, &lights,
                                             &clips, groups.empty() ? nullptr : &groups,
                                             shapes.empty() ? nullptr : &shapes,
                                             static_cast<fb::Axis>(input_.job.up)));
  }

 private:
  flatbuffers::Offset<fb::Node> write_bare_node(NodeIndex index) {
    const auto step = list_.write_step(out_, index);
    const fb::Transform transform = stored(index ? scene_[index].transform : Transform{});
    return fb::CreateNode(out_.builder(), step, index ? &transform : nullptr);
  }

  flatbuffers::Offset<fb::Node> write_node(NodeIndex index) {
    const Node& node = scene_[index];
    flatbuffers::FlatBufferBuilder& builder = out_.builder();
    const auto step = list_.write_step(out_, index);
    const fb::Transform transform = stored(node.transform);
    const fb::Guid mesh = out_.ref(input_.guid(AssetKind::mesh, node.mesh.value));

    std::vector<fb::Guid> overrides;
    for (const MaterialIndex material : node.materials) {
      overrides.push_back(out_.ref(input_.guid(material)));
    }
    const auto materials = overrides.empty() ? 0 : builder.CreateVectorOfStructs(overrides);
    const auto weights = node.morph_weights.empty() ? 0 : builder.CreateVector(node.morph_weights);

    const fb::Blob instances = out_.blob(node.instances.transforms.bytes());
    TableList<fb::Stream> streams;
    for (const Attribute& attribute : node.instances.attributes) {
      streams.push_back(out_.stream(attribute, attribute.stream.format));
    }
    const auto values = streams.empty() ? 0 : builder.CreateVector(streams);
    const auto extras = out_.text(node.metadata.extras);

    return fb::CreateNode(builder, step, node.transform == Transform{} ? nullptr : &transform,
                          node.mesh ? &mesh : nullptr, materials, weights,
                          skins_.position_of(node.skin), cameras_.position_of(node.camera),
                          lights_.position_of(node.light),
                          instances.size() == 0 ? nullptr : &instances, values, node.visible,
                          extras, static_cast<fb::Collision>(node.collision),
                          node.lod_level ? std::uint32_t{*node.lod_level} : runtime::none);
  }

  TableList<fb::SceneSkin> write_skins() {
    TableList<fb::SceneSkin> skins;
    for (const SkinIndex skin : skins_.in_order()) {
      std::vector<std::uint32_t> joints;
      for (const NodeIndex joint : scene_[skin].joints) joints.push_back(list_.add(joint));
      const fb::Guid guid = out_.ref(input_.guid(AssetKind::skin, skin.value));
      skins.push_back(fb::CreateSceneSkinDirect(out_.builder(), &guid, &joints));
    }
    return skins;
  }

  flatbuffers::Offset<fb::Camera> write(const Camera& camera) {
    const auto name = out_.text(camera.name);
    const auto extras = out_.text(camera.metadata.extras);
    const fb::Vec2 half_size = stored(camera.half_size);
    return fb::CreateCamera(out_.builder(), name, static_cast<fb::Projection>(camera.projection),
                            camera.vertical_fov, camera.aspect_ratio, &half_size, camera.near_plane,
                            camera.far_plane, extras);
  }

  flatbuffers::Offset<fb::Light> write(const Light& light) {
    const auto name = out_.text(light.name);
    const auto extras = out_.text(light.metadata.extras);
    const fb::Vec3 color = stored(light.color);
    return fb::CreateLight(out_.builder(), name, static_cast<fb::LightType>(light.type), &color,
                           light.intensity, light.range, light.inner_cone, light.outer_cone,
                           extras);
  }

  /// A pointer channel has no node, and so counts for every scene.
  std::vector<fb::Guid> list_clips() {
    std::vector<fb::Guid> clips;
    for (std::size_t i = 0; i < scene_.clips.size(); ++i) {
      const bool moves_it = std::ranges::any_of(
          scene_.clips[i].channels, [&](const Channel& c) { return list_.contains(c.node); });
      if (moves_it) clips.push_back(out_.ref(input_.guid(AssetKind::clip, i)));
    }
    return clips;
  }

  const PackInput& input_;
  const Scene& scene_;
  AssetWriter out_;
  NodeList list_;
  Used<Skin> skins_;
  Used<Camera> cameras_;
  Used<Light> lights_;
};

}  // namespace

EncodedAsset encode_scene(const PackInput& input, std::size_t index) {
  return SceneEncoder(input).encode(input.scene.root_lists[index]);
}

}  // namespace meshkiln
