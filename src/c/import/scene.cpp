#include "c/import/scene.hpp"

#include "c/values.hpp"

namespace meshkiln::c {
namespace {

/// Null for none.
template <class Shown, class T>
const Shown* at(const Shown* const* list, Index<T> index) {
  return index ? list[index.value] : nullptr;
}

/// Fills an `mk_scene`, each list after those that it points into.
class SceneMirror {
 public:
  explicit SceneMirror(Owned<mk_scene>& owned)
      : model_(owned.model),
        scene_(owned.model.scene),
        processed_(owned.processed),
        store_(owned.store),
        shown_(owned.shown) {}

  void fill() {
    shown_.name = scene_.name.c_str();
    shown_.extras = scene_.metadata.extras.c_str();
    shown_.format = model_.format.c_str();
    shown_.generator = scene_.source.generator.c_str();
    shown_.files = store_.each(model_.files, [](const std::string& file) { return file.c_str(); });
    shown_.file_count = model_.files.size();
    show_warnings(shown_, model_.warnings, store_);

    const std::span<mk_node*> nodes = store_.list<mk_node>(scene_.nodes.size());
    shown_.nodes = nodes.data();
    shown_.node_count = nodes.size();
    show(shown_.images, shown_.image_count, scene_.images);
    show(shown_.textures, shown_.texture_count, scene_.textures);
    show(shown_.materials, shown_.material_count, scene_.materials);
    show(shown_.meshes, shown_.mesh_count, scene_.meshes);
    show(shown_.skins, shown_.skin_count, scene_.skins);
    show(shown_.clips, shown_.clip_count, scene_.clips);
    show(shown_.cameras, shown_.camera_count, scene_.cameras);
    show(shown_.lights, shown_.light_count, scene_.lights);
    show(shown_.shapes, shown_.shape_count, processed_.shapes);

    const std::vector<NodeIndex> parents = parents_of(scene_);
    const std::vector<Mat4> world = world_transforms(scene_);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      *nodes[i] = mirror(scene_.nodes[i]);
      nodes[i]->index = static_cast<std::uint32_t>(i);
      nodes[i]->parent = at(shown_.nodes, parents[i]);
      nodes[i]->world = to_c(world[i]);
    }
    const std::vector<NodeIndex>& roots = scene_[scene_.default_roots].nodes;
    shown_.roots = nodes_at(roots);
    shown_.root_count = roots.size();
  }

 private:
  template <class Shown, class Item>
  void show(const Shown* const*& list, std::size_t& count, const std::vector<Item>& items) {
    store_.show(list, count, items, [this](const Item& item) { return this->mirror(item); });
  }

  const mk_node* const* nodes_at(const std::vector<NodeIndex>& nodes) {
    return store_.each(nodes, [this](NodeIndex node) { return at(shown_.nodes, node); });
  }

  static mk_camera mirror(const Camera& camera) { return to_c(camera); }
  static mk_light mirror(const Light& light) { return to_c(light); }
  static mk_attribute mirror(const Attribute& attribute) { return to_c(attribute); }
  static mk_shape mirror(const NodeShape& made) { return to_c(made.shape, made.node.value); }
  static mk_lod mirror(const Lod& lod) { return {to_c(Stream::of(lod.indices)), lod.error}; }

  mk_image mirror(const Image& image) {
    return {.name = image.name.c_str(),
            .authored_path = image.authored_path.c_str(),
            .path = image.path.c_str(),
            .type = store_.text(name_of(image.type)),
            .data = image.data.empty() ? nullptr : image.data.data(),
            .size = image.data.size()};
  }

  [[nodiscard]] mk_texture mirror(const Texture& texture) const {
    mk_texture shown{.name = texture.name.c_str(),
                     .image = at(shown_.images, texture.image),
                     .sampler = texture.sampler ? to_c(scene_[texture.sampler]) : to_c(Sampler{})};
    if (!texture.recipe) return shown;
    const bool packs = texture.recipe->kind == TextureRecipe::Kind::pack;
    shown.recipe = packs ? MK_RECIPE_PACK : MK_RECIPE_BUMP;
    mk_channel_source* next = shown.channels;
    for (const ChannelSource& source : texture.recipe->channels) {
      *next++ = {at(shown_.images, source.image), number_of(source.channel), source.scale,
                 source.offset, source.minimum};
    }
    return shown;
  }

  [[nodiscard]] mk_texture_binding mirror(const TextureBinding& binding) const {
    return {number_of(binding.slot), at(shown_.textures, binding.texture), binding.uv_set,
            to_c(binding.transform), binding.strength};
  }

  mk_material mirror(const Material& material) {
    mk_material shown = to_c(material);
    show(shown.textures, shown.texture_count, material.textures);
    return shown;
  }

  mk_primitive mirror(const Primitive& primitive, const Mesh& mesh) {
    const auto first = [&](Semantic semantic) {
      const Attribute* attribute = primitive.find(semantic);
      return attribute != nullptr ? to_c(attribute->stream) : mk_stream{};
    };
    mk_primitive shown{.topology = number_of(primitive.topology),
                       .indices = to_c(primitive.index_stream),
                       .positions = first(Semantic::position),
                       .normals = first(Semantic::normal),
                       .tangents = first(Semantic::tangent),
                       .uvs = first(Semantic::uv),
                       .colors = first(Semantic::color),
                       .joints = first(Semantic::joints),
                       .weights = first(Semantic::weights),
                       .material = at(shown_.materials, primitive.material)};
    show(shown.attributes, shown.attribute_count, primitive.attributes);
    store_.show(shown.morphs, shown.morph_count, mesh.morphs, [&](const Morph& morph) {
      const MorphTarget& target = primitive.targets[&morph - mesh.morphs.data()];
      return morph_of(morph.name.c_str(), morph.weight, target.attributes, store_);
    });
    if (!processed_.lods.empty()) {
      const std::vector<LodChain>& chains = processed_.lods[&mesh - scene_.meshes.data()];
      show(shown.lods, shown.lod_count, chains[&primitive - mesh.primitives.data()]);
    }
    return shown;
  }

  mk_mesh mirror(const Mesh& mesh) {
    mk_mesh shown{.name = mesh.name.c_str(),
                  .extras = mesh.metadata.extras.c_str(),
                  .morph_count = mesh.morphs.size()};
    store_.show(shown.primitives, shown.primitive_count, mesh.primitives,
                [&](const Primitive& primitive) { return mirror(primitive, mesh); });
    return shown;
  }

  mk_skin mirror(const Skin& skin) {
    return {.name = skin.name.c_str(),
            .joints = nodes_at(skin.joints),
            .inverse_bind = to_c(skin.inverse_bind.data()),
            .joint_count = skin.joints.size(),
            .skeleton = at(shown_.nodes, skin.skeleton)};
  }

  [[nodiscard]] mk_channel mirror(const Channel& channel) const {
    return {.node = at(shown_.nodes, channel.node),
            .target = number_of(channel.target),
            .pointer = channel.pointer.c_str(),
            .interpolation = number_of(channel.interpolation),
            .times = channel.times.data(),
            .key_count = channel.times.size(),
            .values = channel.values.data(),
            .width = channel.width()};
  }

  mk_clip mirror(const Clip& clip) {
    mk_clip shown{.name = clip.name.c_str(),
                  .extras = clip.metadata.extras.c_str(),
                  .duration = clip.duration(),
                  .loop = loop_of(clip.loop)};
    show(shown.channels, shown.channel_count, clip.channels);
    show(shown.root_motion, shown.root_motion_count, clip.root_motion);
    return shown;
  }

  mk_node mirror(const Node& node) {
    const auto materials =
        store_.array<const mk_material*>(node.mesh ? scene_[node.mesh].primitives.size() : 0);
    for (std::size_t i = 0; i < materials.size(); ++i)
      materials[i] = at(shown_.materials, material_of(scene_, node, i));
    return {.name = node.name.c_str(),
            .extras = node.metadata.extras.c_str(),
            .children = nodes_at(node.children),
            .child_count = node.children.size(),
            .transform = to_c(node.transform),
            .visible = node.visible,
            .mesh = at(shown_.meshes, node.mesh),
            .materials = materials.data(),
            .morph_weights = node.morph_weights.data(),
            .morph_weight_count = node.morph_weights.size(),
            .instances = to_c(node.instances.transforms.data()),
            .instance_count = node.instances.transforms.size(),
            .skin = at(shown_.skins, node.skin),
            .camera = at(shown_.cameras, node.camera),
            .light = at(shown_.lights, node.light),
            .collision = number_of(node.collision),
            .lod_level = node.lod_level ? std::uint32_t{*node.lod_level} : MK_NONE};
  }

  const Model& model_;
  const Scene& scene_;
  const Processed& processed_;
  Store& store_;
  mk_scene& shown_;
};

}  // namespace

mk_scene* hand_over_scene(Behind<mk_scene> contents) {
  const auto owned = make_owned<mk_scene>();
  static_cast<Behind<mk_scene>&>(*owned) = std::move(contents);
  SceneMirror(*owned).fill();
  return hand_over(owned);
}

}  // namespace meshkiln::c
