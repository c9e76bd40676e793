// The reader's steps: files to layers (text/, crate/), layers to a stage (compose/), and the
// stage's prims to a scene (schemas/).

#include <fmt/core.h>

#include "core/text.hpp"
#include "formats/usd/crate/crate_layer.hpp"
#include "formats/usd/schemas/hierarchy.hpp"
#include "formats/usd/schemas/properties.hpp"
#include "input/readers.hpp"
#include "input/vertex_colors.hpp"
#include "mesh/space/change_space.hpp"

namespace meshkiln::usd {
namespace {

bool looks_like_usd(std::span<const std::byte> bytes) {
  return as_text(bytes).starts_with(crate_signature) || text_head(bytes).starts_with("#usda ");
}

/// Only the root layer's unit and up axis count.
Space read_space(Import& import) {
  const Layer& layer = import.files.root();
  const double stated = import.stage_number("metersPerUnit"_t, import.unit);
  if (stated >= 1e-9 && stated <= 1e9) {
    import.unit = stated;
  } else {
    import.files.context().warn(diagnose(Code::value_repaired,
                                         "metersPerUnit is not from 1e-9 to 1e9, and is ignored",
                                         layer.where(0)));
  }
  const bool is_z_up = import.text(layer.word(layer.field(layer.root(), "upAxis"_t))) == "Z";
  return {.up = is_z_up ? Axis::z : Axis::y, .unit = static_cast<float>(import.unit)};
}

void make_canonical(Import& import, const Space& space) {
  Scene& scene = import.scene;
  ReadContext& context = import.files.context();
  const bool is_far = import.options.local_origins && has_far_nodes(scene, import.unit);
  import.exact.unit = import.unit;
  if (is_far) place_far_parts(scene, import.exact);
  const Result<std::vector<Diagnostic>> changed =
      is_far ? apply_space_exactly(scene, {.from = space}, context.executor(), import.unit)
             : apply_space(scene, {.from = space}, context.executor());
  if (!changed) {
    stop_with(
        diagnose(Code::invalid_value,
                 fmt::format("a length is too large for a float in a unit of {} m", space.unit),
                 import.files.root().where(0)));
  }
  for (const Diagnostic& warning : *changed) context.warn(warning);
  if (import.options.vertex_colors == VertexColors::srgb)
    make_colors_linear(scene, context.executor());
}

Result<Scene> read(ReadContext& context) {
  Scene scene;
  Paths paths;
  Files files(context, paths, scene);
  Stage stage(files);
  report_progress(0.1f);
  const std::size_t prims = stage.count_prims();
  reserve_memory(prims * sizeof(Node));
  scene.nodes.reserve(prims);
  Import import(files, stage, scene);
  scene.source = describe_source(import);
  const Space space = read_space(import);
  Hierarchy(import).build();
  report_progress(0.8f);
  add_clip(import);
  make_canonical(import, space);
  stage.report_unused_choices();
  files.finish();
  return scene;
}

}  // namespace
}  // namespace meshkiln::usd

namespace meshkiln {

Reader usd_reader() { return {usd::looks_like_usd, usd::read}; }

}  // namespace meshkiln
