#include "core/budget.hpp"
#include "core/try.hpp"
#include "formats/gltf/read/assembly.hpp"
#include "formats/gltf/read/container.hpp"
#include "formats/gltf/read/parser.hpp"
#include "input/readers.hpp"

namespace meshkiln {
namespace gltf::read {
namespace {

Result<void> assemble(const Assembly& file) {
  MESHKILN_CHECK(check_references(file));
  MESHKILN_CHECK(check_forecast(file));
  MESHKILN_CHECK(read_skins(file));
  MESHKILN_CHECK(read_meshes(file));
  MESHKILN_CHECK(read_instances(file));
  MESHKILN_CHECK(read_clips(file));
  MESHKILN_CHECK(read_images(file));
  convert_specular_glossiness(file);
  return repair_hierarchy(file);
}

Result<Scene> read_scene(ReadContext& context) {
  MESHKILN_TRY(Container container, open_container(context.bytes(), context.path()));
  Scene scene;
  Arena arena;
  // The records take about a quarter of the text's size.
  Document document{.store =
                        Store(container.json.size >= Arena::worthwhile / 2 ? &arena : nullptr)};
  MESHKILN_CHECK(parse(container.json, context, scene, document));
  report_progress(parsing_share);

  Buffers buffers(context, document, std::move(container.binary));
  Accessors accessors(document, buffers);
  MESHKILN_CHECK(assemble({context, scene, document, buffers, accessors}));
  return scene;
}

}  // namespace
}  // namespace gltf::read

Reader gltf_reader() { return {gltf::read::looks_like_gltf, gltf::read::read_scene}; }

}  // namespace meshkiln
