#include "c/runtime/assets.hpp"

#include "c/values.hpp"

namespace meshkiln::c {
namespace {

using namespace runtime;

static_assert(MK_ASTC_12X12 == number_of(TextureFormat::astc_12x12));
static_assert(MK_SWIZZLE_RA == number_of(TextureChannels::ra));
static_assert(MK_PASS_TRANSMISSION == number_of(Pass::transmission));
static_assert(MK_UINT32 == number_of(Encoding::uint32));
static_assert(MK_MAP_SIGNED_OCTAHEDRAL == number_of(Mapping::signed_octahedral));
static_assert(sizeof(mk_meshlet) == sizeof(Meshlet));

class AssetMirror {
 public:
  template <class Shown>
  std::shared_ptr<Owned<Shown>> owner_for(const Handle<typename Behind<Shown>::Source>& asset) {
    if (const auto found = made_.find(asset.get()); found != made_.end())
      return std::static_pointer_cast<Owned<Shown>>(found->second);
    auto owned = make_owned<Shown>();
    Store& store = owned->store;
    owned->asset = asset;
    owned->shown.info = {.guid = std::bit_cast<mk_guid>(asset->guid),
                         .key = store.text(asset->key),
                         .name = store.text(asset->name),
                         .extras = store.text(asset->extras),
                         .content = {asset->content.high, asset->content.low}};
    fill(*owned, *asset, owned->shown);
    made_.emplace(asset.get(), owned);
    return owned;
  }

 private:
  /// Null for null. `user` keeps it alive.
  template <class Shown, class User>
  const Shown* part(User& user, const Handle<typename Behind<Shown>::Source>& asset) {
    if (!asset) return nullptr;
    const auto owned = owner_for<Shown>(asset);
    user.parts.push_back(owned);
    return &owned->shown;
  }

  static void fill(Owned<mk_texture_asset>& owned, const TextureAsset& texture,
                   mk_texture_asset& shown) {
    shown.format = number_of(texture.format);
    shown.channels = number_of(texture.channels);
    shown.srgb = texture.srgb;
    shown.placeholder = texture.placeholder;
    shown.vulkan_format = vulkan_format(texture);
    shown.gl_internal_format = gl_internal_format(texture);
    owned.store.show(shown.mips, shown.mip_count, texture.mips, [](const Mip& mip) {
      return mk_mip{mip.width, mip.height, mip.data.data(), mip.data.size()};
    });
  }

  void fill(Owned<mk_material_asset>& owned, const MaterialAsset& material,
            mk_material_asset& shown) {
    shown.pass = number_of(material.pass);
    shown.values = owned.store.keep(to_c(material.values));
    owned.store.show(shown.textures, shown.texture_count, material.textures,
                     [&](const MaterialTexture& use) {
                       return mk_material_texture{
                           number_of(use.slot), part<mk_texture_asset>(owned, use.texture),
                           to_c(use.sampler),   use.uv_set,
                           to_c(use.transform), use.strength};
                     });
  }

  static mk_vertex_attribute attribute_of(const MeshAsset& mesh, const VertexAttribute& attribute) {
    const Quantization quantization = mesh.quantization_of(attribute);
    return {.semantic = number_of(attribute.semantic),
            .set = attribute.set,
            .name = attribute.name.c_str(),
            .offset = attribute.offset,
            .encoding = number_of(attribute.format.encoding),
            .components = attribute.format.components,
            .vulkan_format = vulkan_format(attribute.format),
            .gl_type = gl_format(attribute.format).type,
            .mapping = number_of(quantization.mapping),
            .bounds_offset = to_c(quantization.offset),
            .bounds_scale = to_c(quantization.scale)};
  }

  const mk_submesh* const* submeshes_of(Owned<mk_mesh_asset>& owned, std::size_t lod) {
    const MeshAsset& mesh = *owned.asset;
    const std::vector<Submesh>& submeshes =
        lod == 0 ? mesh.submeshes : mesh.lods[lod - 1].submeshes;
    const std::span<mk_submesh*> shown = owned.store.list<mk_submesh>(submeshes.size());
    for (std::size_t i = 0; i < shown.size(); ++i) {
      const Submesh& submesh = submeshes[i];
      const std::span<const Meshlet> meshlets = mesh.meshlets_of(i, lod);
      *shown[i] = {.topology = number_of(submesh.topology),
                   .first_index = submesh.first_index,
                   .index_count = submesh.index_count,
                   .first_vertex = submesh.first_vertex,
                   .vertex_count = submesh.vertex_count,
                   .slot = submesh.slot,
                   .material = part<mk_material_asset>(owned, mesh.slots[submesh.slot]),
                   .meshlets = reinterpret_cast<const mk_meshlet*>(meshlets.data()),
                   .meshlet_count = meshlets.size()};
    }
    return shown.data();
  }

  void fill(Owned<mk_mesh_asset>& owned, const MeshAsset& mesh, mk_mesh_asset& shown) {
    Store& store = owned.store;
    shown.vertices = mesh.vertices.data();
    shown.vertex_count = mesh.vertex_count;
    shown.stride = mesh.layout.stride;
    store.show(shown.attributes, shown.attribute_count, mesh.layout.attributes,
               [&](const VertexAttribute& attribute) { return attribute_of(mesh, attribute); });
    shown.indices = to_c(mesh.indices);
    shown.submeshes = submeshes_of(owned, 0);
    shown.submesh_count = mesh.submeshes.size();
    store.show(shown.lods, shown.lod_count, mesh.lods, [&](const MeshLod& lod) {
      return mk_mesh_lod{lod.error, submeshes_of(owned, &lod - mesh.lods.data() + 1)};
    });
    store.show(shown.morphs, shown.morph_count, mesh.morphs, [&](const MeshMorph& morph) {
      return morph_of(store.text(morph.name), morph.weight, morph.offsets, store);
    });
    shown.bounds = to_c(mesh.bounds);
    shown.meshlet_vertices = to_c(Stream::of(mesh.meshlet_vertices));
    shown.meshlet_corners = to_c(
        Stream{mesh.meshlet_corners.bytes(), {ComponentType::u8}, mesh.meshlet_corners.size(), 1});
    for (const MeshVariant& variant : mesh.variants)
      part<mk_material_asset>(owned, variant.material);
  }

  static void fill(Owned<mk_skeleton_asset>& owned, const SkeletonAsset& skeleton,
                   mk_skeleton_asset& shown) {
    Store& store = owned.store;
    shown.names =
        store.each(skeleton.nodes, [&](const PathStep& node) { return store.text(node.name); });
    shown.parents = store.each(skeleton.nodes, [](const PathStep& node) { return node.parent; });
    shown.rest = to_c(skeleton.rest.data());
    shown.node_count = skeleton.nodes.size();
  }

  void fill(Owned<mk_skin_asset>& owned, const SkinAsset& skin, mk_skin_asset& shown) {
    shown.skeleton = part<mk_skeleton_asset>(owned, skin.skeleton);
    shown.joints = skin.joints.data();
    shown.inverse_bind = to_c(skin.inverse_bind.data());
    shown.joint_count = skin.joints.size();
  }

  static void fill(Owned<mk_clip_asset>& /*owned*/, const ClipAsset& clip, mk_clip_asset& shown) {
    shown.duration = clip.duration;
    shown.loop = loop_of(clip.loop);
  }

  mk_scene_node node_of(Owned<mk_scene_asset>& owned, const SceneNode& node) {
    const SceneAsset& scene = *owned.asset;
    Store& store = owned.store;
    for (const auto& material : node.materials) part<mk_material_asset>(owned, material);
    const auto numbered = [&](const auto& objects, std::uint32_t index) {
      auto shown = to_c(objects[index]);
      shown.index = index;
      return store.keep(shown);
    };
    return {.name = store.text(node.name),
            .extras = store.text(node.extras),
            .parent = node.parent,
            .transform = to_c(node.transform),
            .visible = node.visible,
            .mesh = part<mk_mesh_asset>(owned, node.mesh),
            .skin = node.skin == none ? nullptr
                                      : part<mk_skin_asset>(owned, scene.skins[node.skin].skin),
            .camera = node.camera == none ? nullptr : numbered(scene.cameras, node.camera),
            .light = node.light == none ? nullptr : numbered(scene.lights, node.light)};
  }

  void fill(Owned<mk_scene_asset>& owned, const SceneAsset& scene, mk_scene_asset& shown) {
    Store& store = owned.store;
    store.show(shown.nodes, shown.node_count, scene.nodes,
               [&](const SceneNode& node) { return node_of(owned, node); });
    shown.clips = store.each(scene.clips, [&](const BoundClip& bound) {
      return part<mk_clip_asset>(owned, bound.clip);
    });
    shown.clip_count = scene.clips.size();
    store.show(shown.shapes, shown.shape_count, scene.shapes,
               [](const SceneShape& shape) { return to_c(shape, shape.node); });
    owned.reached = made_;
  }

  ShownAssets made_;
};

}  // namespace

template <class Shown>
Shown* hand_over_asset(const Handle<typename Behind<Shown>::Source>& asset) {
  return hand_over(AssetMirror().owner_for<Shown>(asset));
}

template mk_scene_asset* hand_over_asset(const Handle<SceneAsset>&);
template mk_mesh_asset* hand_over_asset(const Handle<MeshAsset>&);
template mk_material_asset* hand_over_asset(const Handle<MaterialAsset>&);
template mk_texture_asset* hand_over_asset(const Handle<TextureAsset>&);
template mk_skeleton_asset* hand_over_asset(const Handle<SkeletonAsset>&);
template mk_skin_asset* hand_over_asset(const Handle<SkinAsset>&);
template mk_clip_asset* hand_over_asset(const Handle<ClipAsset>&);

}  // namespace meshkiln::c
