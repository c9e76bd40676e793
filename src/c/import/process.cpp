#include "c/import/options.hpp"
#include "c/import/scene.hpp"
#include "c/values.hpp"

using namespace meshkiln;
using namespace meshkiln::c;

static_assert(MK_RECOMPUTE == number_of(Generate::recompute));

mk_scene* mk_process(const mk_scene* scene, const mk_process_options* options, mk_error** error) {
  return call(error, [&] {
    const mk_process_options o = given(options);
    ProcessOptions steps;
    if (o.weld) steps.weld = {};
    if (o.remove_degenerates) steps.degenerates = {};
    if (o.optimize) steps.optimize = {};
    steps.normals.mode = static_cast<Generate>(below(o.normals, MK_RECOMPUTE + 1, "normals"));
    steps.tangents.mode = static_cast<Generate>(below(o.tangents, MK_RECOMPUTE + 1, "tangents"));

    const Behind<mk_scene>& source = owner_of(scene, "scene");
    Model model = source.model;
    Processed processed = take(process(model.scene, Call(o.call, steps).options()));
    model.warnings = std::move(processed.warnings);
    return hand_over_scene({std::move(model), source.inputs, std::move(processed)});
  });
}
