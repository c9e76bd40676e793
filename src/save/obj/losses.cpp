#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>

#include "material/writers.hpp"
#include "save/obj/parts.hpp"

namespace meshkiln::obj {
namespace {

struct Loss {
  bool happens;
  std::string_view feature;
};

void report(std::initializer_list<Loss> losses, Place place, WriteLog& log) {
  for (const Loss& loss : losses) {
    if (loss.happens) log.dropped(loss.feature, place);
  }
}

bool has_content(const Metadata& metadata) { return metadata != Metadata{}; }

void report_losses(const Primitive& primitive, Place place, WriteLog& log) {
  const auto count = [&](Semantic semantic) {
    return std::ranges::count(primitive.attributes, semantic, &Attribute::semantic);
  };
  const Attribute* tangents = primitive.find(Semantic::tangent);
  const bool has_main_colors = primitive.find(Semantic::color) != nullptr;
  report(
      {{count(Semantic::uv) > 1, "UV sets beyond one"},
       {count(Semantic::color) > (has_main_colors ? 1 : 0), "colour sets beyond the first"},
       {tangents != nullptr && tangents->origin == Origin::authored, "tangents"},
       {count(Semantic::custom) != 0, "custom attributes"},
       {primitive.topology != Topology::triangles && count(Semantic::normal) != 0,
        "the normals of lines and points"},
       {primitive.topology == Topology::points && count(Semantic::uv) != 0, "the UVs of points"}},
      place, log);
}

void report_losses(const Scene& scene, const Material& material, const TextureBinding& binding,
                   Place place, WriteLog& log) {
  if (!has_map_statement(binding.slot)) {
    log.dropped(fmt::format("the {} texture", name_of(binding.slot)), place);
    return;
  }
  report({{binding.uv_set != main_uv_set(material), "a texture on a second UV set"},
          {binding.transform.rotation != 0, "a texture's rotation"}},
         place, log);
  const SamplerIndex sampler = scene[binding.texture].sampler;
  if (sampler &&
      (scene[sampler].wrap_u != scene[sampler].wrap_v || scene[sampler].wrap_u == Wrap::mirror)) {
    log.approximated("mirrored or mixed texture wrapping", "repeating", place);
  }
}

}  // namespace

void report_losses(const Scene& scene, WriteLog& log) {
  const std::vector<NodeIndex> drawn = default_nodes(scene);
  std::vector<bool> is_used(scene.meshes.size());
  bool has_metadata = has_content(scene.metadata) || has_content(scene.source.metadata);
  for (const NodeIndex index : drawn) {
    const Node& node = scene[index];
    has_metadata |= has_content(node.metadata);
    if (!node.visible) log.approximated("a hidden node", "a visible one", {"nodes", index.value});
    if (node.mesh) is_used[node.mesh.value] = true;
  }
  for (std::size_t i = 0; i < scene.meshes.size(); ++i) {
    const Mesh& mesh = scene.meshes[i];
    has_metadata |= has_content(mesh.metadata);
    report({{!is_used[i], "a mesh that the default scene does not draw"}}, {"meshes", i}, log);
    if (!is_used[i]) continue;
    if (!mesh.morphs.empty()) log.approximated("morphing", "the rest shape", {"meshes", i});
    for (const Primitive& primitive : mesh.primitives) report_losses(primitive, {"meshes", i}, log);
  }
  if (!scene.skins.empty()) log.approximated("skinning", "the rest pose");
  report({{!scene.clips.empty(), "animation clips"},
          {!scene.cameras.empty(), "cameras"},
          {!scene.lights.empty(), "lights"},
          {!scene.variants.empty(), "material variants"},
          {has_metadata, "custom properties"}},
         {}, log);
}

void report_losses(const Scene& scene, MaterialIndex index, WriteLog& log) {
  const Material& material = scene[index];
  const Place place{"materials", index.value};
  const Vec3 sheen = material.sheen_color;
  const Vec3 level = material.specular_color * (material.specular * usual_specular_level);
  report({{material.transmission != 0 || material.diffuse_transmission != 0, "transmission"},
          {material.thickness != 0 || material.dispersion != 0, "a material's volume"},
          {material.iridescence != 0, "iridescence"},
          {std::max({level.x, level.y, level.z}) > 1, "specular beyond twice the usual"},
          {sheen.x != sheen.y || sheen.y != sheen.z, "the colour of sheen"},
          {material.double_sided, "double-sidedness"},
          {has_content(material.metadata), "custom properties"}},
         place, log);
  if (material.alpha_mode == AlphaMode::mask) log.approximated("alpha masking", "blending", place);
  for (const TextureBinding& binding : material.textures) {
    report_losses(scene, material, binding, place, log);
  }
}

}  // namespace meshkiln::obj
