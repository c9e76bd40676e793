#include "project/pack/compress_clip.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/budget.hpp"
#include "project/pack/clip_gauge.hpp"
#include "project/pack/fit_channel.hpp"

namespace meshkiln {
namespace {

/// The share of the error that is left for the times between those that are measured.
constexpr double unmeasured_share = 0.03;
constexpr int most_rounds = 12;

void put_number(std::vector<std::uint8_t>& out, std::uint64_t number) {
  for (; number >= 128; number >>= 7) out.push_back(static_cast<std::uint8_t>(number | 128));
  out.push_back(static_cast<std::uint8_t>(number));
}

/// Each channel is fitted to a distance of its own. Errors add up along a limb, so the whole is
/// then measured, and the channels above a point that strays too far are fitted again, closer.
class ClipCompressor {
 public:
  ClipCompressor(const PackInput& input, const Clip& clip, const ClipCompression& options)
      : input_(input),
        allowed_(options.max_error * (1 - unmeasured_share) / input.job.unit),
        tip_(options.tip_length / input.job.unit),
        list_(input.scene, input.tree) {
    for (const Channel& channel : clip.channels) {
      if (!channel.node) continue;
      channels_.push_back({&channel, list_.add(channel.node), gains_of(channel)});
      key_count_ += channel.times.size();
    }
  }

  std::optional<CompressedClip> compress() {
    if (channels_.empty() || !(allowed_ > 0)) return std::nullopt;
    const auto memory = count_memory(key_count_ * 32);
    list_times();
    const ClipGauge gauge(input_, list_, channels_, times_);
    if (gauge.work() > (1U << 24) + 256 * key_count_) return std::nullopt;

    std::vector<double> tolerances(channels_.size(), allowed_ * 0.7);
    for (std::size_t i = 0; i < channels_.size(); ++i) fitted_.push_back(fit(i, tolerances[i]));
    for (int round = 0; round < most_rounds; ++round) {
      CompressedClip result = write();
      runtime::ClipAsset read;
      if (!runtime::read_packed_clip(result.layout, result.data.span(), read)) break;
      const std::vector<double> errors = gauge.errors(read.packed_channels);
      result.error = static_cast<float>(std::min(errors[runtime::root_node], 1e38));
      if (errors[runtime::root_node] <= allowed_) return result;
      for (std::size_t i = 0; i < channels_.size(); ++i) {
        // A morph may move vertices that any joint pulls.
        const bool is_morph = channels_[i].source->target == ChannelTarget::weights;
        const double error = errors[is_morph ? runtime::root_node : channels_[i].node];
        if (error <= allowed_) continue;
        tolerances[i] *= std::clamp(allowed_ / error, 0.1, round < most_rounds / 2 ? 0.85 : 0.5);
        fitted_[i] = fit(i, tolerances[i]);
      }
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] std::vector<double> gains_of(const Channel& channel) const {
    const NodeReach& node = input_.reach.nodes[channel.node.value];
    // A floor, so that what moves nothing here still keeps a hundredth of a radian or of its size.
    const double radius = std::max(node.radius, 100 * allowed_);
    std::vector<double> gains(channel.width(), node.stretch / node.own_stretch);
    // A quaternion changes by half of the angle.
    if (channel.target == ChannelTarget::rotation) std::ranges::fill(gains, 2 * radius);
    if (channel.target == ChannelTarget::scale) std::ranges::fill(gains, radius / node.own_stretch);
    if (channel.target != ChannelTarget::weights) return gains;
    const MeshReach& mesh = input_.reach.meshes[input_.scene[channel.node].mesh.value];
    // A morph that moves no position may still change normals, UVs or colours.
    const double least = std::max(tip_, allowed_) / static_cast<double>(gains.size());
    for (std::size_t i = 0; i < gains.size(); ++i) {
      gains[i] = std::max(mesh.morphs[i] * mesh.stretch, least);
    }
    return gains;
  }

  void list_times() {
    std::span<const float> last;
    for (const GaugedChannel& channel : channels_) {
      if (std::ranges::equal(channel.source->times, last)) continue;
      last = channel.source->times.span();
      // Adding zero leaves one kind of zero to sort.
      for (const float time : last) times_.push_back(time + 0.0f);
    }
    std::ranges::sort(times_);
    times_.erase(std::unique(times_.begin(), times_.end()), times_.end());
  }

  [[nodiscard]] FittedChannel fit(std::size_t i, double tolerance) const {
    return fit_channel(*channels_[i].source, times_, channels_[i].gains, tolerance);
  }

  void write_nodes(std::vector<std::uint8_t>& layout) {
    put_number(layout, list_.nodes().size());
    for (const NodeIndex node : list_.nodes().subspan(1)) {
      const std::string& name = input_.scene[node].name;
      put_number(layout, list_.add(input_.tree.parents[node.value]));
      put_number(layout, input_.tree.twins[node.value]);
      put_number(layout, name.size());
      layout.insert(layout.end(), name.begin(), name.end());
    }
  }

  static void write_channel(std::vector<std::uint8_t>& layout, const GaugedChannel& channel,
                            const FittedChannel& fitted) {
    const Channel& source = *channel.source;
    const bool has_keys = fitted.form >= runtime::KeyForm::dense;
    // Retargeting may join a constant with other keys, and tells steps from the rest.
    const bool keeps_kind = has_keys || source.interpolation == Interpolation::step;
    const Interpolation interpolation = keeps_kind ? source.interpolation : Interpolation::linear;
    put_number(layout, channel.node);
    put_number(layout, static_cast<unsigned>(source.target) |
                           static_cast<unsigned>(interpolation) << 2 |
                           static_cast<unsigned>(fitted.form) << 4);
    if (source.target == ChannelTarget::weights) put_number(layout, source.width());
    if (fitted.form == runtime::KeyForm::sparse) put_number(layout, fitted.key_count);
    if (has_keys) put_number(layout, fitted.exponent + runtime::step_exponent_bias);
    layout.insert(layout.end(), fitted.bits.begin(), fitted.bits.end());
  }

  CompressedClip write() {
    const auto has_keys = [](const FittedChannel& each) { return !each.keys.empty(); };
    std::vector<float> floats;
    if (std::ranges::any_of(fitted_, has_keys)) floats = times_;
    const std::size_t time_count = floats.size();
    std::vector<std::uint8_t> keys;
    for (const FittedChannel& each : fitted_) {
      floats.insert(floats.end(), each.lowest.begin(), each.lowest.end());
      keys.insert(keys.end(), each.keys.begin(), each.keys.end());
    }
    keys.resize(keys.size() + runtime::key_padding);

    CompressedClip result;
    put_number(result.layout, floats.size());
    put_number(result.layout, time_count);
    write_nodes(result.layout);
    put_number(result.layout, channels_.size());
    for (std::size_t i = 0; i < channels_.size(); ++i) {
      write_channel(result.layout, channels_[i], fitted_[i]);
    }
    result.data = join_bytes(std::array{Array<float>(std::move(floats)).bytes(),
                                        Array<std::uint8_t>(std::move(keys)).bytes()});
    return result;
  }

  const PackInput& input_;
  // Both in the scene's unit.
  double allowed_;
  double tip_;
  NodeList list_;
  std::vector<GaugedChannel> channels_;
  std::vector<FittedChannel> fitted_;
  std::uint64_t key_count_ = 0;
  /// Of all keys: rising, each once.
  std::vector<float> times_;
};

}  // namespace

std::optional<CompressedClip> compress_clip(const PackInput& input, const Clip& clip,
                                            const ClipCompression& options) {
  return ClipCompressor(input, clip, options).compress();
}

}  // namespace meshkiln
