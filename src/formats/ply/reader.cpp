#include <fmt/core.h>

#include "core/json_writer.hpp"
#include "core/try.hpp"
#include "formats/ply/attributes.hpp"
#include "input/bare_mesh.hpp"
#include "input/readers.hpp"
#include "material/source_material.hpp"
#include "mesh/space/far_parts.hpp"

namespace meshkiln::ply {
namespace {

/// Turns each primitive's texture number into a material.
void add_materials(Scene& scene, std::vector<Primitive>& primitives, const Document& document,
                   ReadContext& context) {
  TextureTable textures(context, scene);
  const std::vector<std::string>& files = document.texture_files;
  std::vector<MaterialIndex> materials(files.size() + 1);
  for (Primitive& primitive : primitives) {
    const bool mapped = primitive.find(Semantic::uv) != nullptr;
    const std::size_t slot = mapped ? primitive.material.value : files.size();
    if (!materials[slot] && context.options().materials) {
      SourceMaterial source;
      if (slot < files.size()) {
        source.values.name = files[slot];
        source.base_color_map.image = textures.add_file(files[slot], {files[slot], "base_color"});
      }
      materials[slot] = scene.add(convert_material(source, textures));
    }
    primitive.material = materials[slot];
  }
}

void report_unused(const Document& document, ReadContext& context) {
  for (const Element& element : document.elements) {
    std::string names;
    for (const Property& property : element.properties) {
      if (!property.used && names.size() < 200)
        names += (names.empty() ? "" : ", ") + property.name;
    }
    if (names.empty() || element.count == 0) continue;
    context.warn(diagnose(FeatureDropped{fmt::format("{} data ({})", element.name, names)},
                          {.line = element.line}));
  }
}

Result<Scene> read(ReadContext& context) {
  MESHKILN_TRY(Document document, parse_header(context));
  MESHKILN_CHECK(parse_body(document, context));
  MESHKILN_TRY(std::vector<Primitive> primitives, primitives_of(document, context));
  report_unused(document, context);

  Scene scene{.source = {.version = document.version}};
  if (!document.comments.empty()) {
    scene.source.metadata.extras =
        JsonWriter().begin_object().field("comments", document.comments).end_object().take();
  }
  add_materials(scene, primitives, document, context);
  add_root_mesh(scene, {}, std::move(primitives));
  FarParts parts;
  for (const Element& element : document.elements) parts.set_origin(MeshIndex(0), element.origin);
  place_far_parts(scene, parts);
  return scene;
}

}  // namespace
}  // namespace meshkiln::ply

namespace meshkiln {

Reader ply_reader() { return {ply::looks_like_ply, ply::read}; }

}  // namespace meshkiln
