#include "project/pack/clip_gauge.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "core/budget.hpp"
#include "runtime/arc.hpp"
#include "runtime/packed_clip.hpp"
#include "scene/deform.hpp"

namespace meshkiln {
namespace {

/// Three axes and an origin. Floats would blur a millimetre a few kilometres from zero.
struct Placement {
  Vec3d x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1}, origin{};

  [[nodiscard]] Vec3d along(double a, double b, double c) const { return x * a + y * b + z * c; }

  [[nodiscard]] Placement then(const Transform& local) const {
    const auto m = to_matrix(local).m;
    return {along(m[0], m[1], m[2]), along(m[4], m[5], m[6]), along(m[8], m[9], m[10]),
            origin + along(m[12], m[13], m[14])};
  }
};

/// The distance is convex, so no point of a box strays further than a corner. Infinite on overflow.
double furthest_apart(const Placement& a, const Placement& b, const Bounds& box) {
  const Placement gap{a.x - b.x, a.y - b.y, a.z - b.z, a.origin - b.origin};
  double most = 0;
  for (const float x : {box.min.x, box.max.x}) {
    for (const float y : {box.min.y, box.max.y}) {
      for (const float z : {box.min.z, box.max.z}) {
        const Vec3d d = gap.origin + gap.along(x, y, z);
        const double squared = d.x * d.x + d.y * d.y + d.z * d.z;
        if (std::isnan(squared)) return std::numeric_limits<double>::infinity();
        most = std::max(most, squared);
      }
    }
  }
  return std::sqrt(most);
}

/// As `apply_channel`, without the sines whose last bit differs between platforms.
void apply_source(const Channel& channel, float time, Transform& transform) {
  if (channel.target == ChannelTarget::weights) return;
  const Array<float>& times = channel.times;
  const float* next = std::upper_bound(times.begin(), times.end(), time);
  if (channel.target != ChannelTarget::rotation || next == times.begin() || next == times.end() ||
      channel.interpolation != Interpolation::linear) {
    return apply_channel(channel, time, transform);
  }
  const float* v = &channel.values[4 * static_cast<std::size_t>(next - times.begin() - 1)];
  transform.rotation = runtime::along_arc(normalize(Quat{v[0], v[1], v[2], v[3]}),
                                          normalize(Quat{v[4], v[5], v[6], v[7]}),
                                          (time - next[-1]) / (next[0] - next[-1]));
}

}  // namespace

ClipGauge::ClipGauge(const PackInput& input, NodeList list, std::span<const GaugedChannel> channels,
                     std::span<const float> times)
    : channels_(channels) {
  std::vector<NodeIndex> waiting;
  for (const GaugedChannel& channel : channels) waiting.push_back(channel.source->node);
  for (std::set<std::uint32_t> seen; !waiting.empty();) {
    const NodeIndex node = waiting.back();
    waiting.pop_back();
    if (!seen.insert(node.value).second) continue;
    list.add(node);
    const std::vector<NodeIndex>& children = input.scene[node].children;
    waiting.insert(waiting.end(), children.begin(), children.end());
  }
  nodes_.emplace_back();
  for (const NodeIndex node : list.nodes().subspan(1)) {
    nodes_.push_back({list.add(input.tree.parents[node.value]), input.scene[node].transform,
                      input.reach.nodes[node.value].box});
  }
  choose_moments(times);
}

/// Every key, the moment before each jump, and between keys about 120 a second: at least one, and
/// at most 31.
void ClipGauge::choose_moments(std::span<const float> times) {
  for (const GaugedChannel& channel : channels_) {
    const Array<float>& own = channel.source->times;
    for (std::size_t key = 1; key < own.size(); ++key) {
      if (channel.source->interpolation == Interpolation::step || own[key] == own[key - 1]) {
        moments_.push_back(std::nextafter(own[key], -1.0f));
      }
    }
  }
  std::ranges::sort(moments_);
  moments_.erase(std::unique(moments_.begin(), moments_.end()), moments_.end());
  moments_.push_back(times.back());
  for (std::size_t i = 1; i < times.size(); ++i) {
    const float gap = times[i] - times[i - 1];
    const auto parts = static_cast<int>(std::clamp(gap * 120 + 0.5f, 2.0f, 32.0f));
    for (int part = 0; part < parts; ++part) {
      moments_.push_back(times[i - 1] + gap * static_cast<float>(part) / static_cast<float>(parts));
    }
  }
}

double ClipGauge::morph_error(std::span<const runtime::PackedChannel> packed, float time) const {
  double most = 0;
  for (std::size_t i = 0; i < packed.size(); ++i) {
    if (packed[i].target != ChannelTarget::weights) continue;
    std::vector<float> exact(packed[i].width());
    std::vector<float> read(exact.size());
    sample(*channels_[i].source, time, exact);
    sample(packed[i], time, read);
    double sum = 0;
    for (std::size_t c = 0; c < exact.size(); ++c) {
      sum += std::abs(double{exact[c]} - read[c]) * channels_[i].gains[c];
    }
    most = std::isnan(sum) ? std::numeric_limits<double>::infinity() : std::max(most, sum);
  }
  return most;
}

std::vector<double> ClipGauge::errors(std::span<const runtime::PackedChannel> packed) const {
  const auto memory = count_memory(nodes_.size() * 2 * (sizeof(Placement) + sizeof(Transform)));
  std::vector<Transform> exact;
  for (const GaugedNode& node : nodes_) exact.push_back(node.rest);
  std::vector<Transform> read = exact;
  std::vector<Placement> exact_world(nodes_.size());
  std::vector<Placement> read_world(nodes_.size());
  std::vector<std::uint32_t> targets;
  for (const GaugedChannel& channel : channels_) targets.push_back(channel.node);

  std::vector<double> most(nodes_.size());
  Poller poller(1 << 13);
  for (const float time : moments_) {
    for (const GaugedChannel& each : channels_) apply_source(*each.source, time, exact[each.node]);
    runtime::apply_packed(packed, targets.data(), time, read);
    const double morphs = morph_error(packed, time);
    for (std::size_t i = 1; i < nodes_.size(); ++i) {
      exact_world[i] = exact_world[nodes_[i].parent].then(exact[i]);
      read_world[i] = read_world[nodes_[i].parent].then(read[i]);
      most[i] =
          std::max(most[i], morphs + furthest_apart(exact_world[i], read_world[i], nodes_[i].box));
    }
    poller.add(nodes_.size());
  }
  for (std::size_t i = nodes_.size() - 1; i > 0; --i) {
    most[nodes_[i].parent] = std::max(most[nodes_[i].parent], most[i]);
  }
  return most;
}

}  // namespace meshkiln
