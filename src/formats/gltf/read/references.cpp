#include <algorithm>

#include "core/budget.hpp"
#include "core/try.hpp"
#include "formats/gltf/read/assembly.hpp"
#include "formats/gltf/read/places.hpp"

namespace meshkiln::gltf::read {
namespace {

/// Checks the indices that one object holds.
class Holder {
 public:
  Holder(const Assembly& file, std::string_view list, std::size_t position, Result<void>& outcome)
      : file_(file), list_(list), position_(position), outcome_(outcome) {}

  [[nodiscard]] Location where() const { return pointer("/{}/{}", list_, position_); }

  /// The first wrong index becomes the outcome.
  template <class T>
  void require(Index<T> index, const char* kind) const {
    if (!is_sound(index) && outcome_) outcome_ = fail(no_such(kind, index.value, where()));
  }

  void require(const std::vector<NodeIndex>& nodes) const {
    for (const NodeIndex node : nodes) require(node, "node");
  }

  /// Clears a wrong index, with a warning. Returns whether it names an object.
  template <class T>
  bool mend(Index<T>& index, const char* kind) const {
    if (!is_sound(index)) {
      file_.context.warn(no_such(kind, index.value, where()));
      index = {};
    }
    return static_cast<bool>(index);
  }

  /// Removes the items for which `mend_item` returns false.
  template <class T, class Mend>
  static void mend_each(std::vector<T>& items, const Mend& mend_item) {
    std::size_t kept = 0;
    for (T& item : items) {
      if (mend_item(item)) items[kept++] = item;
    }
    items.resize(kept);
  }

 private:
  template <class T>
  [[nodiscard]] bool is_sound(Index<T> index) const {
    return !index || index.value < (file_.scene.*Scene::list_of<T>()).size();
  }

  const Assembly& file_;
  std::string_view list_;
  std::size_t position_;
  Result<void>& outcome_;
};

void mend_xmp(const Holder& holder, Metadata& metadata) { holder.mend(metadata.xmp, "XMP packet"); }

void check(const Holder& holder, Node& node) {
  holder.require(node.children);
  holder.require(node.mesh, "mesh");
  holder.require(node.skin, "skin");
  holder.mend(node.camera, "camera");
  holder.mend(node.light, "light");
}

void check(const Holder& holder, RootList& roots) { holder.require(roots.nodes); }

void check(const Holder& holder, Skin& skin) {
  holder.mend(skin.skeleton, "node");
  holder.require(skin.joints);
}

void check(const Holder& holder, Mesh& mesh) {
  for (Primitive& primitive : mesh.primitives) {
    holder.mend(primitive.material, "material");
    mend_xmp(holder, primitive.metadata);
    Holder::mend_each(primitive.variants, [&](VariantMaterial& use) {
      return holder.mend(use.variant, "variant") && holder.mend(use.material, "material");
    });
  }
}

void check(const Holder& holder, Material& material) {
  Holder::mend_each(material.textures, [&](TextureBinding& binding) {
    return holder.mend(binding.texture, "texture");
  });
}

void check(const Holder& holder, Texture& texture) {
  holder.mend(texture.sampler, "sampler");
  holder.mend(texture.image, "image");
  Holder::mend_each(texture.alternatives,
                    [&](ImageIndex& image) { return holder.mend(image, "image"); });
  if (!texture.image && !texture.alternatives.empty()) texture.image = texture.alternatives.front();
  std::erase(texture.alternatives, texture.image);
}

/// The other objects hold no index but that of their XMP packet.
template <class T>
void check(const Holder& /*holder*/, T& /*object*/) {}

/// With `only`, the other objects are known to be sound.
template <class T>
Result<void> check_all(const Assembly& file, std::string_view list, std::vector<T>& objects,
                       const std::vector<std::uint32_t>* only = nullptr) {
  Result<void> outcome;
  const std::size_t count = only != nullptr ? only->size() : objects.size();
  Poller poller(4096);
  for (std::size_t n = 0; n < count && outcome; ++n) {
    poller.reach(n);
    const std::size_t i = only != nullptr ? (*only)[n] : n;
    const Holder holder(file, list, i, outcome);
    check(holder, objects[i]);
    mend_xmp(holder, objects[i].metadata);
  }
  return outcome;
}

/// Null if any object may be at fault, because the usual indices go past `usual_count`.
const std::vector<std::uint32_t>* doubtful(const Links& links, std::size_t usual_count) {
  return links.usual_end <= usual_count ? &links.others : nullptr;
}

void fit_morph_weights(const Assembly& file) {
  Scene& scene = file.scene;
  const auto morphs_of = [&](const Node& node) {
    return node.mesh ? scene[node.mesh].morphs.size() : 0;
  };
  std::vector<std::size_t> misfits;
  std::uint64_t bytes = 0;
  for (const std::uint32_t i : file.document.node_links.others) {
    const Node& node = scene.nodes[i];
    if (node.morph_weights.empty() || node.morph_weights.size() == morphs_of(node)) continue;
    misfits.push_back(i);
    bytes += morphs_of(node) * sizeof(float);
  }
  count_derived(bytes);
  reserve_memory(bytes);
  for (const std::size_t i : misfits) {
    checkpoint();
    scene.nodes[i].morph_weights.resize(morphs_of(scene.nodes[i]));
    file.warn(Code::value_repaired,
              "a node has more or fewer weights than its mesh has morphs; missing ones are 0",
              pointer("/nodes/{}/weights", i));
  }
}

}  // namespace

Result<void> check_references(const Assembly& file) {
  Scene& scene = file.scene;
  MESHKILN_CHECK(check_all(file, "nodes", scene.nodes,
                           doubtful(file.document.node_links, scene.meshes.size())));
  MESHKILN_CHECK(check_all(file, "scenes", scene.root_lists));
  MESHKILN_CHECK(check_all(file, "skins", scene.skins));
  MESHKILN_CHECK(check_all(file, "meshes", scene.meshes,
                           doubtful(file.document.mesh_links, scene.materials.size())));
  MESHKILN_CHECK(check_all(file, "materials", scene.materials));
  MESHKILN_CHECK(check_all(file, "textures", scene.textures));
  MESHKILN_CHECK(check_all(file, "samplers", scene.samplers));
  MESHKILN_CHECK(check_all(file, "images", scene.images));
  MESHKILN_CHECK(check_all(file, "animations", scene.clips));
  MESHKILN_CHECK(check_all(file, "cameras", scene.cameras));
  MESHKILN_CHECK(check_all(file, "extensions/KHR_lights_punctual/lights", scene.lights));

  if (XmpPacketIndex& xmp = scene.source.metadata.xmp;
      xmp && xmp.value >= scene.xmp_packets.size()) {
    file.context.warn(no_such("XMP packet", std::exchange(xmp, {}).value, pointer("/asset")));
  }
  if (RootListIndex& roots = scene.default_roots; roots && roots.value >= scene.root_lists.size()) {
    file.context.warn(no_such("scene", std::exchange(roots, {}).value, pointer("/scene")));
  }
  fit_morph_weights(file);
  return {};
}

}  // namespace meshkiln::gltf::read
