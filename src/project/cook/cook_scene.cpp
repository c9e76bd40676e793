#include "meshkiln/project/cook_scene.hpp"

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"
#include "core/warnings.hpp"
#include "project/identity/reconcile.hpp"
#include "project/pack/asset_writer.hpp"
#include "project/settings/compression_rows.hpp"
#include "scene/hierarchy.hpp"

namespace meshkiln {

Result<CookedScene> cook_scene(Scene scene, const CookSceneOptions& options) {
  const auto body = [&]() -> Result<CookedScene> {
    MESHKILN_CHECK(validate(scene));
    PackOptions checked = options.pack;
    MESHKILN_CHECK(option::check(compression_rows(checked)));
    if (!scene.default_roots) {
      scene.default_roots = scene.add(RootList{.nodes = parentless_nodes(scene)});
    }
    ProcessOptions steps = options.process;
    steps.limits = options.limits;
    steps.progress = {};
    MESHKILN_TRY(Processed processed, process(scene, steps));
    report_progress(0.5f);

    const AssetList assets = list_assets(scene);
    const AssetIds ids =
        first_ids(scene, assets, options.source ? options.source : derive_guid({}, scene.name));
    const PackJob job{.options = options.pack,
                      .limits = options.limits,
                      .executor = executor_or_default(options.process.executor),
                      .up = options.process.space.up,
                      .unit = options.process.space.unit};
    MESHKILN_TRY(WrittenPack written, fit_within(options.limits, [&] {
                   return write_pack(scene, assets, ids, processed, job);
                 }));
    MESHKILN_CHECK(check_strict(options.process.strict, written.warnings));

    Warnings warnings;
    warnings.add(std::move(processed.warnings));
    warnings.add(std::move(written.warnings));
    Bytes pack = join_bytes(written.pieces);
    report_progress(1);
    return CookedScene{.pack = std::move(pack),
                       .scene = ids.of(AssetKind::scene)[scene.default_roots.value].guid,
                       .warnings = warnings.take()};
  };
  return within_budget(options.limits, body, options.process.progress);
}

}  // namespace meshkiln
