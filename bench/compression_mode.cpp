#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "meshkiln/load.hpp"
#include "meshkiln/project/cook_scene.hpp"
#include "meshkiln/runtime/runtime.hpp"
#include "modes.hpp"
#include "or_throw.hpp"
#include "report.hpp"

namespace meshkiln::bench {
namespace {

constexpr std::size_t sampled_poses = 10'000;
constexpr int compared_poses = 16;

/// A model's pack, loaded.
struct LoadedPack {
  LoadedPack(const Scene& source, const PackOptions& options) {
    runtime::Registry registry;
    const Guid guid =
        or_throw(registry.add_pack(or_throw(cook_scene(source, {.pack = options})).pack));
    scene = or_throw(registry.load<runtime::SceneAsset>(guid));
  }

  /// Of the assets' tables and blobs.
  [[nodiscard]] std::size_t bytes_of(AssetKind kind) const {
    std::size_t bytes = 0;
    for (const runtime::PackEntry& entry : scene->pack->assets()) {
      if (entry.kind == kind) bytes += entry.body.size() + entry.data.size();
    }
    return bytes;
  }

  runtime::Handle<runtime::SceneAsset> scene;
};

/// The drawn vertices and the nodes' origins.
std::vector<Vec3> points_of(const runtime::Instance& instance) {
  std::vector<Vec3> points;
  for (const Mat4& world : instance.world()) points.push_back(transform_point(world, {}));
  for (const runtime::Draw& draw : instance.draws()) {
    const std::vector<Vec3> posed = or_throw(runtime::posed_vertices(draw)).positions;
    points.insert(points.end(), posed.begin(), posed.end());
  }
  return points;
}

/// The furthest that a point of one lies from the other's, at rest and at times in each clip that
/// the cook has not looked at.
float furthest_point(const LoadedPack& first, const LoadedPack& second) {
  runtime::Instance a = or_throw(runtime::instantiate(first.scene));
  runtime::Instance b = or_throw(runtime::instantiate(second.scene));
  float most = 0;
  const auto compare = [&] {
    const std::vector<Vec3> from = points_of(a);
    const std::vector<Vec3> to = points_of(b);
    for (std::size_t i = 0; i < from.size(); ++i) most = std::max(most, length(to[i] - from[i]));
  };
  compare();
  for (std::size_t clip = 0; clip < first.scene->clips.size(); ++clip) {
    a.play(first.scene->clips[clip]);
    b.play(second.scene->clips[clip]);
    const float step = a.playing()->duration / (compared_poses + 0.37f);
    for (int pose = 0; pose < compared_poses; ++pose) {
      a.update(step);
      b.update(step);
      compare();
    }
  }
  return most;
}

/// Each clip in turn, at scattered times.
double time_sampling(const runtime::SceneAsset& scene) {
  std::vector<Transform> local(scene.nodes.size());
  const Stopwatch stopwatch;
  for (std::size_t i = 0; i < sampled_poses; ++i) {
    const runtime::BoundClip& bound = scene.clips[i % scene.clips.size()];
    const float share = static_cast<float>(i * 617 % 997) / 997;
    runtime::sample_transforms(bound, share * bound.clip->duration, local);
  }
  return stopwatch.seconds();
}

double time_cooking(const Scene& source, const PackOptions& options) {
  const Stopwatch stopwatch;
  const CookedScene cooked = or_throw(cook_scene(source, {.pack = options}));
  return stopwatch.seconds();
}

void print_sizes(const std::string& path, const Scene& source, const LoadedPack& lossless,
                 const LoadedPack& compressed, bool json) {
  const LoadedPack quantized(source, {.quantize = {}});
  float stated = 0;
  for (const runtime::BoundClip& bound : compressed.scene->clips) {
    stated = std::max(stated, bound.clip->error);
  }
  const std::size_t meshes = lossless.bytes_of(AssetKind::mesh);
  const std::size_t small_meshes = quantized.bytes_of(AssetKind::mesh);
  const std::size_t clips = lossless.bytes_of(AssetKind::clip);
  const std::size_t small_clips = compressed.bytes_of(AssetKind::clip);
  const float mesh_error = furthest_point(lossless, quantized);
  const float clip_error = furthest_point(lossless, compressed);
  if (json) {
    fmt::print(R"({{"mesh_bytes":{},"quantized_bytes":{},"mesh_error":{},"clip_bytes":{},)"
               R"("compressed_bytes":{},"clip_error":{},"stated_error":{}}})"
               "\n",
               meshes, small_meshes, mesh_error, clips, small_clips, clip_error, stated);
    return;
  }
  fmt::print("{}\n  meshes: {} bytes, quantised {}; posed vertices stray {:.3f} mm\n", path, meshes,
             small_meshes, mesh_error * 1000);
  fmt::print(
      "  {} clips: {} bytes, compressed {}; posed vertices stray {:.3f} mm of {:.3f} stated\n\n",
      source.clips.size(), clips, small_clips, clip_error * 1000, stated * 1000);
}

}  // namespace

bool run_compression_mode(const std::string& path, const Settings& settings) {
  if (!settings.only.empty() || !settings.peers.empty()) {
    throw std::invalid_argument("--compression takes neither --only nor --peer");
  }
  Scene source = or_throw(load(path)).scene;
  // Textures would only add the same time to both.
  for (Material& material : source.materials) material.textures.clear();
  source.textures.clear();
  const LoadedPack lossless(source, {});
  const LoadedPack compressed(source, {.compress_clips = {}});
  print_sizes(path, source, lossless, compressed, settings.json);

  const std::vector<Contender> cooking{
      {"meshkiln", [&] { return time_cooking(source, {}); }},
      {"compressed", [&] { return time_cooking(source, {.quantize = {}, .compress_clips = {}}); }}};
  if (!report(path + ": cooking, without textures", measure(cooking, settings), settings)) {
    return false;
  }
  if (lossless.scene->clips.empty()) return true;
  const std::vector<Contender> sampling{
      {"meshkiln", [&] { return time_sampling(*lossless.scene); }},
      {"compressed", [&] { return time_sampling(*compressed.scene); }}};
  return report(fmt::format("{}: sampling {} poses", path, sampled_poses),
                measure(sampling, settings), settings);
}

}  // namespace meshkiln::bench
