#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <map>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"
#include "formats/fbx/aims.hpp"
#include "formats/fbx/animation/tasks.hpp"

namespace meshkiln::fbx {
namespace {

/// For each node, how much its ancestors enlarge its translation at rest, and at least 1.
std::vector<double> magnifications(const Import& import) {
  std::vector<double> factors(import.rig.nodes.size(), 1);
  for (const NodeIndex node : import.rig.top_down) {
    const NodeIndex parent = import.rig[node].parent;
    if (!parent) continue;
    const Vec3 scale = import.scene[parent].transform.scale;
    const double most = std::max({std::abs(scale.x), std::abs(scale.y), std::abs(scale.z)});
    factors[node.value] = std::min(factors[parent.value] * most, 1e6);
  }
  for (double& factor : factors) factor = std::max(factor, 1.0);
  return factors;
}

Result<void> run_task(const Import& import, const std::vector<double>& magnified,
                      std::atomic<std::uint64_t>& keys, BakeTask& task) {
  ChannelBaker baker(import, import.takes[task.take], keys);
  for (const NodeIndex node : task.nodes) {
    MESHKILN_CHECK(baker.add_node(node, magnified[node.value]));
  }
  if (task.mesh != nullptr) MESHKILN_CHECK(baker.add_mesh(*task.mesh));
  for (const Binding* binding : task.dropped) MESHKILN_CHECK(baker.report_dropped(*binding));
  task.channels = std::move(baker.channels);
  return {};
}

/// Stores each distinct list of key times once.
class SharedTimes {
 public:
  Array<float> share(std::vector<float> times) {
    const Array<float> fresh(std::move(times));
    return known_.emplace(as_text(std::as_bytes(fresh.span())), fresh).first->second;
  }

 private:
  std::map<std::string_view, Array<float>> known_;
};

Channel to_channel(BakedChannel baked, SharedTimes& times) {
  Channel channel{.node = baked.node,
                  .target = baked.target,
                  .interpolation = baked.keys.interpolation,
                  .times = times.share(std::move(baked.keys.times)),
                  .values = Array<float>(std::move(baked.keys.values))};
  if (channel.target == ChannelTarget::pointer) {
    channel.pointer =
        fmt::format("/nodes/{}/extensions/KHR_node_visibility/visible", baked.node.value);
    channel.interpolation = Interpolation::step;
    channel.node = {};
  }
  return channel;
}

/// A clip is as long as its last key, so one in which nothing moves needs a key that holds.
void keep_duration(const Scene& scene, Clip& clip, float duration) {
  if (clip.duration() > 0 || scene.nodes.empty()) return;
  if (clip.channels.empty()) {
    const Vec3 rest = scene.nodes.front().transform.translation;
    clip.channels.push_back({.node = NodeIndex(0),
                             .times = Array<float>(std::vector<float>{0}),
                             .values = Array<float>(std::vector{rest.x, rest.y, rest.z})});
  }
  if (!(duration > 0)) return;
  Channel& channel = clip.channels.front();
  std::vector<float> values(channel.values.begin(), channel.values.end());
  values.insert(values.end(), channel.values.begin(), channel.values.end());
  channel.times = Array<float>(std::vector<float>{0, duration});
  channel.values = Array<float>(std::move(values));
}

}  // namespace

Result<void> add_clips(Import& import, const std::vector<MeshSource>& meshes,
                       const std::vector<Aim>& aims) {
  if (import.takes.empty()) return {};
  MESHKILN_TRY(std::vector<BakeTask> tasks, plan_tasks(import, meshes));
  const std::vector<double> magnified = magnifications(import);
  std::atomic<std::uint64_t> keys = 0;
  std::atomic<std::size_t> done = 0;
  const auto bake = [&](std::size_t i) -> Result<void> {
    MESHKILN_CHECK(run_task(import, magnified, keys, tasks[i]));
    report_progress(0.7f + 0.3f * float(++done) / float(tasks.size()));
    return {};
  };
  MESHKILN_CHECK(parallel_try(import.executor, tasks.size(), bake));

  std::vector<Clip>& clips = import.scene.clips;
  clips.resize(import.takes.size());
  SharedTimes times;
  for (BakeTask& task : tasks) {
    checkpoint();
    for (BakedChannel& baked : task.channels) {
      clips[task.take].channels.push_back(to_channel(std::move(baked), times));
    }
  }
  MESHKILN_CHECK(aim_in_clips(import, aims, keys));
  for (std::size_t i = 0; i < clips.size(); ++i) {
    const Take& take = import.takes[i];
    clips[i].name = take.name;
    clips[i].metadata.extras = take.extras;
    clips[i].frame_rate = to_float(import.settings.frames_per_second);
    clips[i].first_frame =
        to_float(take.start / import.settings.ticks_per_second * import.settings.frames_per_second);
    keep_duration(import.scene, clips[i],
                  to_float(TrackReader(import.settings, take).timeline().duration));
  }
  return {};
}

}  // namespace meshkiln::fbx
