#include "core/budget.hpp"
#include "core/code_page.hpp"
#include "core/try.hpp"
#include "formats/gltf/read/assembly.hpp"
#include "formats/gltf/read/container.hpp"
#include "formats/gltf/read/parser.hpp"
#include "input/readers.hpp"
#include "input/vertex_colors.hpp"

namespace meshkiln {
namespace gltf::read {
namespace {

Result<void> assemble(const Assembly& file) {
  MESHKILN_CHECK(check_references(file));
  MESHKILN_CHECK(check_forecast(file));
  MESHKILN_CHECK(read_skins(file));
  MESHKILN_CHECK(read_meshes(file));
  if (file.context.options().vertex_colors == VertexColors::srgb) {
    make_colors_linear(file.scene, file.context.executor());
  }
  MESHKILN_CHECK(read_instances(file));
  MESHKILN_CHECK(read_clips(file));
  MESHKILN_CHECK(read_images(file));
  convert_specular_glossiness(file);
  check_unknown_extensions(file);
  return repair_hierarchy(file);
}

JsonText json_in_utf8(const JsonText& json, const CodePage* page) {
  const Bytes written = json.file.slice(json.offset, json.size);
  const Bytes text = file_to_utf8(written, page);
  return text.data() == written.data() ? json : JsonText{.file = text, .size = text.size()};
}

Result<Scene> read_scene(ReadContext& context) {
  MESHKILN_TRY(Container container, open_container(context.bytes(), context.path()));
  container.json = json_in_utf8(container.json, find_code_page(context.options().encoding));
  Scene scene;
  Arena arena;
  // The records take about a quarter of the text's size.
  Document document{.store =
                        Store(container.json.size >= Arena::worthwhile / 2 ? &arena : nullptr)};
  MESHKILN_CHECK(parse(container.json, context, scene, document));
  MESHKILN_CHECK(check_length(container, document, context));
  report_progress(parsing_share);

  Buffers buffers(context, document, std::move(container.binary));
  Accessors accessors(document, buffers);
  const Assembly file{context, scene, document, buffers, accessors};
  MESHKILN_CHECK(assemble(file));
  place_far_nodes(file, container.json);
  return scene;
}

}  // namespace

Result<void> Assembly::pass_over(Diagnostic fault, std::string_view lost) const {
  const Code code = fault.code;
  const bool is_local =
      code == Code::malformed_accessor || code == Code::accessor_type_mismatch ||
      code == Code::invalid_reference || code == Code::invalid_value ||
      (code == Code::buffer_out_of_bounds && !fault.where.pointer.starts_with("/buffers/"));
  if (!is_local) return fail(std::move(fault));
  fault.message.append("; ").append(lost).append(" was left out");
  context.warn(std::move(fault));
  return {};
}

}  // namespace gltf::read

Reader gltf_reader() { return {gltf::read::looks_like_gltf, gltf::read::read_scene}; }

}  // namespace meshkiln
