#include "formats/fbx/animation/channels.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/budget.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "scene/samples.hpp"

namespace meshkiln::fbx {
namespace {

void store(Vector v, double* value) { std::ranges::copy(to_triple(v), value); }

std::array<float, 3> floats_of(Vec3 v) { return {v.x, v.y, v.z}; }

/// Evaluates the parts of a transform that one of its channels depends on.
class PartFollower {
 public:
  PartFollower(const Placement& node, const std::array<Track, part_count>& tracks,
               std::initializer_list<Part> wanted, Signal& signal)
      : tracks_(tracks), parts_(node.rest) {
    for (const Part part : wanted) {
      if (!tracks[part].is_animated()) continue;
      animated_.push_back(part);
      tracks[part].append_curves(signal.curves);
    }
  }

  [[nodiscard]] bool is_animated() const { return !animated_.empty(); }

  const Parts& at(double time) {
    for (const Part part : animated_) parts_[part] = tracks_[part].at(time);
    return parts_;
  }

 private:
  const std::array<Track, part_count>& tracks_;
  std::vector<Part> animated_;
  Parts parts_;
};

/// Whether turning or scaling the node also moves its origin.
bool has_pivots(const Placement& node, const std::array<Track, part_count>& tracks) {
  return std::ranges::any_of(
      std::array{rotation_pivot, scaling_offset, scaling_pivot},
      [&](Part part) { return node.rest[part] != Vector(0) || tracks[part].is_animated(); });
}

}  // namespace

void warn_of_coarse_keys(const Take& take) {
  take.record.warn(FeatureApproximated{
      .feature = fmt::format("a curve of clip '{}' that needs over {} more keys",
                             printable(take.name), most_added_keys),
      .replacement = "fewer keys than frames"});
}

Result<void> ChannelBaker::add(NodeIndex node, ChannelTarget target, const Signal& signal,
                               std::span<const float> rest) {
  checkpoint();
  const std::uint64_t most_keys = import_.context.options().limits.keys;
  MESHKILN_TRY(Keys keys, resample(signal, tracks_.timeline(), most_keys));
  // The clips of a file without meshes are for another file's rig, which may rest otherwise.
  const bool for_other_rig = import_.scene.meshes.empty() && target != ChannelTarget::pointer;
  if (keys.times.size() == 1 && !for_other_rig) {
    const std::vector<double> held(keys.values.begin(), keys.values.end());
    const std::vector<double> resting(rest.begin(), rest.end());
    if (distance(signal, held.data(), resting.data()) <= signal.tolerance * 0.1) return {};
  }
  if (keys.coarse) warn_of_coarse_keys(take_);
  // How far past the limit the count has got depends on timing, so it is not told.
  if ((keys_ += std::max(keys.times.size(), keys.values.size() / 4)) > most_keys) {
    return check_limit("keys", most_keys + 1, most_keys);
  }
  reserve_memory((keys.times.size() + keys.values.size()) * sizeof(float));
  channels.push_back({node, target, std::move(keys)});
  return {};
}

Result<void> ChannelBaker::add_placement(NodeIndex node,
                                         const std::array<Track, part_count>& tracks,
                                         double magnified) {
  const Rig& rig = import_.rig;
  const Placement& self = rig[node];

  Signal moving{.tolerance = translation_tolerance / magnified};
  PartFollower moves =
      has_pivots(self, tracks)
          ? PartFollower(self, tracks,
                         {translation, rotation, scaling, pre_rotation, post_rotation,
                          rotation_offset, rotation_pivot, scaling_offset, scaling_pivot},
                         moving)
          : PartFollower(self, tracks, {translation, rotation_offset}, moving);
  moving.evaluate = [&](double time, double* value) {
    store(rig.local_translation(node, moves.at(time)), value);
  };
  if (const NodeIndex top = self.helper ? self.helper : node; moves.is_animated()) {
    MESHKILN_CHECK(add(top, ChannelTarget::translation, moving,
                       floats_of(import_.scene[top].transform.translation)));
  }

  Signal turning{.width = 4, .metric = Metric::rotation, .tolerance = rotation_tolerance};
  PartFollower turns(self, tracks, {rotation, pre_rotation, post_rotation}, turning);
  turning.evaluate = [&](double time, double* value) {
    const Rotation q = rig.local_rotation(node, turns.at(time));
    std::ranges::copy(std::array{q.x, q.y, q.z, q.w}, value);
  };
  if (!turns.is_animated()) return {};
  const Quat rest = import_.scene[node].transform.rotation;
  return add(node, ChannelTarget::rotation, turning, std::array{rest.x, rest.y, rest.z, rest.w});
}

Result<void> ChannelBaker::add_scale(NodeIndex node, const Track& own) {
  const Rig& rig = import_.rig;
  const std::vector<NodeIndex> sources = rig.scale_sources(node);
  std::vector<Track> above;
  for (std::size_t i = 1; i < sources.size(); ++i) {
    MESHKILN_TRY(Track track, tracks_.read_part(rig[sources[i]], scaling));
    above.push_back(std::move(track));
  }
  if (!own.is_animated() && std::ranges::none_of(above, &Track::is_animated)) return {};

  Signal signal{.metric = Metric::relative, .tolerance = scale_tolerance};
  own.append_curves(signal.curves);
  for (const Track& track : above) track.append_curves(signal.curves);
  double now = 0;
  const ScalingOf scaling_of = [&](NodeIndex source) {
    if (source == node) return own.at(now);
    return above[std::ranges::find(sources, source) - sources.begin() - 1].at(now);
  };
  const auto add_for = [&](NodeIndex target, auto scale) {
    signal.evaluate = [&](double time, double* value) {
      now = time;
      store((rig.*scale)(node, scaling_of), value);
    };
    return add(target, ChannelTarget::scale, signal,
               floats_of(import_.scene[target].transform.scale));
  };
  if (rig[node].helper) MESHKILN_CHECK(add_for(rig[node].helper, &Rig::helper_scale));
  return add_for(node, &Rig::local_scale);
}

Result<void> ChannelBaker::add_visibility(NodeIndex node) {
  const float rest = import_.scene[node].visible ? 1 : 0;
  MESHKILN_TRY(const Track track,
               tracks_.read(import_.rig[node].object, "Visibility", Vector(rest)));
  if (!track.is_animated()) return {};
  Signal signal{.width = 1, .metric = Metric::flag, .tolerance = 0.1};
  track.append_curves(signal.curves);
  signal.evaluate = [&](double time, double* value) { *value = track.at(time).x > 0 ? 1 : 0; };
  return add(node, ChannelTarget::pointer, signal, {&rest, 1});
}

Result<void> ChannelBaker::add_node(NodeIndex node, double magnified) {
  std::array<Track, part_count> tracks;
  for (std::size_t part = 0; part < part_count; ++part) {
    MESHKILN_TRY(tracks[part], tracks_.read_part(import_.rig[node], static_cast<Part>(part)));
  }
  MESHKILN_CHECK(add_placement(node, tracks, magnified));
  MESHKILN_CHECK(add_scale(node, tracks[scaling]));
  return add_visibility(node);
}

Result<Track> ChannelBaker::read_slider(const MorphChannel& channel, ObjectId geometry,
                                        ObjectId model) {
  const Vector rest(channel.rest_percent);
  if (!take_.bindings_of(channel.object, "DeformPercent").empty()) {
    return tracks_.read(channel.object, "DeformPercent", rest);
  }
  const bool on_model = !take_.bindings_of(model, channel.name).empty();
  return tracks_.read(on_model ? model : geometry, channel.name, rest);
}

Result<void> ChannelBaker::add_mesh(const MeshSource& source) {
  for (const Instance& instance : source.instances) {
    checkpoint();
    std::vector<Track> sliders;
    for (const MorphChannel& channel : source.channels) {
      MESHKILN_TRY(Track track, read_slider(channel, source.geometry, instance.model));
      sliders.push_back(std::move(track));
    }
    if (std::ranges::none_of(sliders, &Track::is_animated)) continue;

    const Scene& scene = import_.scene;
    std::vector<float> rest;
    for (const Morph& morph : scene[scene[instance.holder].mesh].morphs) {
      rest.push_back(morph.weight);
    }
    Signal signal{.width = rest.size(), .tolerance = weight_tolerance};
    for (const Track& slider : sliders) slider.append_curves(signal.curves);
    signal.evaluate = [&](double time, double* weights) {
      std::fill_n(weights, rest.size(), 0.0);
      for (std::size_t i = 0; i < sliders.size(); ++i) {
        source.channels[i].weigh(sliders[i].at(time).x, weights);
      }
    };
    MESHKILN_CHECK(add(instance.holder, ChannelTarget::weights, signal, rest));
  }
  return {};
}

Result<void> ChannelBaker::report_dropped(const Binding& binding) {
  checkpoint();
  CurveReader reader(0, 1);
  for (const Record record : binding.curves) {
    MESHKILN_TRY(const std::optional<Curve> curve, reader.read(record));
    if (!curve || curve->is_constant()) continue;
    record.warn(FeatureDropped{
        .feature = fmt::format("the animation of the property '{}'", printable(binding.property))});
    break;
  }
  return {};
}

}  // namespace meshkiln::fbx
