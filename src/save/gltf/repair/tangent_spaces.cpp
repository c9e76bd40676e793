#include <map>
#include <set>

#include "mesh/normals/fill_normals.hpp"
#include "save/gltf/repair/passes.hpp"
#include "scene/stream_key.hpp"
#include "steps/step.hpp"
#include "steps/tangent_space.hpp"

namespace meshkiln::gltf {
namespace {

/// What glTF prescribes where normals are absent.
constexpr float flat = 0;

/// The UV set to make tangents from, unless the material needs none or a viewer can make its own,
/// which it does only for a normal map.
std::optional<std::uint32_t> set_for_tangents(const Material& material, bool is_animated) {
  if (material.texture(TextureSlot::normal) != nullptr) return std::nullopt;
  for (const TextureSlot slot : {TextureSlot::clearcoat_normal, TextureSlot::anisotropy}) {
    if (const TextureBinding* binding = material.texture(slot)) return binding->uv_set;
  }
  if (is_animated || material.anisotropy != 0 || material.anisotropy_rotation != 0) return 0;
  return std::nullopt;
}

std::set<const Material*> with_animated_anisotropy(const Scene& scene) {
  std::set<const Material*> materials;
  for (const Clip& clip : scene.clips) {
    for (const Channel& channel : clip.channels) {
      const auto parts = split_pointer(channel.pointer, "/materials/");
      if (parts && parts->index < scene.materials.size() &&
          parts->rest.starts_with("/extensions/KHR_materials_anisotropy/")) {
        materials.insert(&scene.materials[parts->index]);
      }
    }
  }
  return materials;
}

void add_tangent_space(Primitive& primitive, std::uint32_t uv_set, const Executor& executor) {
  fill_normals(primitive, flat, executor);
  step::generate_tangents(primitive, Generate::fill, uv_set, executor);

  // Lines, points and triangles without UVs have no direction to prefer.
  if (primitive.normals().empty()) {
    primitive.set({.semantic = Semantic::normal, .stream = constant(primitive, Vec3{0, 1, 0})});
  }
  if (!primitive.tangents().empty()) return;
  std::vector<Vec4> tangents;
  for (const Vec3 normal : primitive.normals()) {
    const Vec3 tangent = unit_across({1, 0, 0}, normal);
    tangents.push_back({tangent.x, tangent.y, tangent.z, 1});
  }
  primitive.set({.semantic = Semantic::tangent, .stream = Stream::of(std::move(tangents))});
}

/// Looks at each stream of normals once, however many primitives share it.
class NormalCheck {
 public:
  bool finds_gaps(const Primitive& primitive) {
    const Attribute* normals = primitive.find(Semantic::normal);
    if (normals == nullptr || primitive.topology != Topology::triangles) return false;
    if (sound_.contains(key_of(normals->stream))) return false;
    if (lacks_normals(primitive)) return true;
    sound_.emplace(key_of(normals->stream), normals->stream);
    return false;
  }

 private:
  std::map<StreamKey, Stream> sound_;
};

}  // namespace

void repair_tangent_spaces(Scene& scene, const Executor& executor, WriteLog& log) {
  const std::set<const Material*> animated = with_animated_anisotropy(scene);
  NormalCheck check;
  for (std::size_t i = 0; i < scene.meshes.size(); ++i) {
    for (Primitive& primitive : scene.meshes[i].primitives) {
      if (check.finds_gaps(primitive)) {
        fill_normals(primitive, flat, executor);
        log.repaired("normals without a direction became their triangle's", {"meshes", i});
      }
      for (const Material* material : materials_on(scene, primitive)) {
        const auto uv_set = set_for_tangents(*material, animated.contains(material));
        if (!uv_set || (!primitive.normals().empty() && !primitive.tangents().empty())) continue;
        add_tangent_space(primitive, *uv_set, executor);
        log.repaired("a primitive was given the tangent space that its material needs",
                     {"meshes", i});
      }
    }
  }
}

}  // namespace meshkiln::gltf
