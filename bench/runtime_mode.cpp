#include <fmt/core.h>

#include <stdexcept>

#include "core/output_file.hpp"
#include "loaders.hpp"
#include "meshkiln/load.hpp"
#include "meshkiln/project/cook_scene.hpp"
#include "meshkiln/runtime/runtime.hpp"
#include "meshkiln/shapes.hpp"
#include "modes.hpp"
#include "or_throw.hpp"
#include "project/output/catalog.hpp"
#include "report.hpp"
#include "temporary_folder.hpp"
#include "touch.hpp"

namespace meshkiln::bench {
namespace {

using runtime::Handle;
using runtime::Registry;
using runtime::SceneAsset;

constexpr std::size_t posed_instances = 1000;
constexpr std::size_t catalog_packs = 10'000;
constexpr std::size_t assets_per_pack = 10;

struct Published {
  std::string catalog;
  Guid scene;
  double megabytes = 0;
};

/// Leaves a pack and its catalog in `folder`, as a cook would.
Published publish(Scene scene, const std::string& folder) {
  const CookedScene cooked = or_throw(cook_scene(std::move(scene)));
  const runtime::Pack pack = or_throw(runtime::Pack::open(cooked.pack));
  Receipt receipt{.inputs = {.source = "model"}, .name = "model"};
  for (const runtime::PackEntry& asset : pack.assets()) {
    receipt.assets.push_back({asset.guid, asset.kind, std::string(asset.key)});
  }
  const std::vector<OutputFile> files{
      {folder + "/catalog.json", {to_bytes(catalog_text({&receipt}))}},
      {folder + "/" + receipt.pack_file(), {cooked.pack}}};
  or_throw(write_files(files));
  return {files[0].path, cooked.scene, static_cast<double>(cooked.pack.size()) / 1e6};
}

Handle<SceneAsset> open_scene(const Published& published) {
  return or_throw(or_throw(Registry::open(published.catalog)).load<SceneAsset>(published.scene));
}

double time_opening(const Published& published, bool read_buffers) {
  const Stopwatch stopwatch;
  const Handle<SceneAsset> scene = open_scene(published);
  for (const runtime::SceneNode& node : scene->nodes) {
    if (!read_buffers || !node.mesh) continue;
    touch(node.mesh->vertices);
    touch(node.mesh->indices.bytes);
  }
  return stopwatch.seconds();
}

/// One frame of instances that each play a clip from a time of their own.
double time_posing(const Published& published, bool cross_fade) {
  const Handle<SceneAsset> scene = open_scene(published);
  std::vector<runtime::Instance> instances;
  instances.reserve(posed_instances);
  for (std::size_t i = 0; i < posed_instances; ++i) {
    runtime::Instance& instance = instances.emplace_back(or_throw(runtime::instantiate(scene)));
    const float start = static_cast<float>(i) * 0.37f;
    instance.play(scene->clips[i % scene->clips.size()], {.start = start});
    if (!cross_fade) continue;
    instance.play(scene->clips[(i + 1) % scene->clips.size()], {.fade = 1, .start = start});
  }
  const Stopwatch stopwatch;
  for (runtime::Instance& instance : instances) instance.update(1.0f / 60);
  return stopwatch.seconds();
}

std::size_t animated_joints(const SceneAsset& scene) {
  std::size_t joints = 0;
  for (const runtime::SceneSkin& skin : scene.skins) joints += skin.joints.size();
  return scene.clips.empty() ? 0 : joints;
}

bool measure_and_report(const std::string& title, const std::vector<Contender>& contenders,
                        const Settings& settings) {
  return report(title, measure(contenders, settings), settings);
}

bool measure_model(const std::string& path, const Settings& settings) {
  const TemporaryFolder folder;
  const Published model = publish(or_throw(load(path)).scene, folder / "model");
  const std::size_t joints = animated_joints(*open_scene(model));
  if (joints == 0) {
    const Published cube = publish(scene_of(or_throw(make_cube())), folder / "cube");
    return measure_and_report(
        fmt::format("{}: from the catalog to buffers ({:.1f} MB cooked)", path, model.megabytes),
        {{"meshkiln", [&] { return time_opening(model, false); }},
         {"a-cube", [&] { return time_opening(cube, false); }},
         {"and-read-all", [&] { return time_opening(model, true); }},
         {"import", [&] { return time_meshkiln(path, settings.threads); }}},
        settings);
  }

  return measure_and_report(fmt::format("{}: posing {} instances of {} joints, on one thread", path,
                                        posed_instances, joints),
                            {{"meshkiln", [&] { return time_posing(model, false); }},
                             {"cross-fading", [&] { return time_posing(model, true); }},
                             {"assimp-load", [&] { return time_assimp(path); }}},
                            settings);
}

bool measure_catalog(const Settings& settings) {
  std::vector<Receipt> receipts(catalog_packs);
  std::vector<const Receipt*> listed;
  for (Receipt& receipt : receipts) {
    receipt.inputs.source = fmt::format("props/model_{:05}.fbx", listed.size());
    receipt.name = fmt::format("model_{0:05}-{0:032x}", listed.size());
    for (std::size_t i = 0; i < assets_per_pack; ++i) {
      const std::string key = fmt::format("mesh:Part_{}", i);
      receipt.assets.push_back({derive_guid({}, receipt.name + key), AssetKind::mesh, key});
    }
    listed.push_back(&receipt);
  }
  const TemporaryFolder folder;
  const OutputFile file{folder / "catalog.json", {to_bytes(catalog_text(listed))}};
  or_throw(write_files({&file, 1}));

  const auto open = [&] {
    const Stopwatch stopwatch;
    const Registry registry = or_throw(Registry::open(file.path));
    return stopwatch.seconds();
  };
  return measure_and_report(
      fmt::format("opening a catalog of {} assets ({:.1f} MB)", catalog_packs * assets_per_pack,
                  static_cast<double>(file.pieces[0].size()) / 1e6),
      {{"meshkiln", open}}, settings);
}

}  // namespace

bool run_runtime_mode(const std::vector<std::string>& paths, const Settings& settings) {
  if (!settings.only.empty() || !settings.peers.empty()) {
    throw std::invalid_argument("--runtime takes neither --only nor --peer");
  }
  bool succeeded = true;
  for (const std::string& path : paths) succeeded = measure_model(path, settings) && succeeded;
  return measure_catalog(settings) && succeeded;
}

}  // namespace meshkiln::bench
