// Blend shapes, moving points and changing sizes, as morphs.

#include <algorithm>
#include <iterator>

#include "formats/usd/schemas/skeletons.hpp"

namespace meshkiln::usd {
namespace {

/// Morphs that take over from each other as one number grows.
struct Ramp {
  struct Stop {
    double at;
    /// `no_value` for the shape at rest.
    std::uint32_t morph;
  };
  /// In order, and at least two.
  std::vector<Stop> stops{};
  /// Where the number comes from. Without a track it is the time, which stays between the stops.
  const Track* track = nullptr;
  std::size_t element = 0;

  void weigh(double time, double* weights) const {
    double at = track == nullptr ? std::clamp(time, stops.front().at, stops.back().at) : 0;
    if (track != nullptr) track->read(time, element, {&at, 1});
    const auto after =
        std::ranges::upper_bound(stops.begin() + 1, stops.end() - 1, at, {}, &Stop::at);
    const Stop& before = *std::prev(after);
    const double share =
        after->at > before.at ? to_float((at - before.at) / (after->at - before.at)) : 1;
    if (before.morph != no_value) weights[before.morph] += 1 - share;
    if (after->morph != no_value) weights[after->morph] += share;
  }
};

std::uint32_t add_morph(Geometry& geometry, MorphSource morph) {
  reserve_memory(2 * sizeof morph);
  geometry.morphs.push_back(std::move(morph));
  return static_cast<std::uint32_t>(geometry.morphs.size() - 1);
}

bool is_inbetween(std::string_view name) {
  return name.starts_with("inbetweens:") && !name.ends_with(":normalOffsets");
}

Ramp add_blend_shape(Import& import, const Prim& shape, const std::string& name,
                     Geometry& geometry) {
  const Value indices = import.value(shape, "pointIndices");
  Ramp ramp{{{0, no_value},
             {1, add_morph(geometry, {name, import.value(shape, "offsets"),
                                      import.value(shape, "normalOffsets"), indices})}}};
  for (const Token each : properties_of(shape, is_inbetween)) {
    const double at = metadata_of(shape, each, "weight"_t).number(0);
    if (at == 0 || at == 1) continue;
    const std::string label = import.label(each);
    ramp.stops.push_back(
        {at, add_morph(geometry,
                       {std::string(name).append(label, label.find(':')), import.value(shape, each),
                        import.value(shape, label + ":normalOffsets"), indices})});
  }
  std::ranges::stable_sort(ramp.stops, {}, &Ramp::Stop::at);
  return ramp;
}

void add_blend_shapes(Import& import, Geometry& geometry, std::vector<Ramp>& ramps,
                      Signal& signal) {
  const Prim& prim = *geometry.prim;
  const std::vector<Token> names = import.value(prim, "skel:blendShapes").words();
  const std::vector<Path> targets = targets_of(prim, import.token("skel:blendShapeTargets"));
  const Prim* skeleton = names.empty() ? nullptr : skeleton_of(import, prim);
  const Prim* animation =
      skeleton != nullptr
          ? inherited_target(import, *skeleton, "skel:animationSource", "SkelAnimation"_t)
          : nullptr;
  std::map<Token, std::size_t> driven;
  const Track* weights = nullptr;
  if (animation != nullptr) {
    std::size_t element = 0;
    for (const Token name : import.value(*animation, "blendShapes").words())
      driven.emplace(name, element++);
    weights = &import.keep_track(import.attribute(*animation, "blendShapeWeights"));
    signal.curves.push_back(weights);
  }
  for (std::size_t i = 0; i < std::min(names.size(), targets.size()); ++i) {
    const Prim* shape = import.stage.find(targets[i]);
    if (shape == nullptr) {
      import.warn(prim,
                  diagnose(InvalidReference{"blend shape", import.paths.text_of(targets[i])}));
      continue;
    }
    Ramp ramp = add_blend_shape(import, *shape, import.label(names[i]), geometry);
    if (!driven.contains(names[i])) continue;
    ramp.track = weights;
    ramp.element = driven.at(names[i]);
    ramps.push_back(std::move(ramp));
  }
}

void add_moving_points(Import& import, const Value& points, Geometry& geometry,
                       std::vector<Ramp>& ramps, Signal& signal) {
  // Each key has a weight for each morph, so the cost is the square of their number.
  constexpr std::size_t most_morphs = 256;
  const Prim& prim = *geometry.prim;
  const Track& track = import.keep_track(points);
  if (track.is_constant()) return;
  if (!Track(import.attribute(prim, "faceVertexIndices"_t), import.clock).is_constant())
    return import.dropped(prim, "the animation of a mesh whose faces change");
  // Particles are born and die, and curves grow.
  const auto differs = [&, size = geometry.points.floats().size()](const TimeSample& each) {
    return track.value_of(each).floats().size() != size;
  };
  if (prim.type != "Mesh"_t && std::ranges::any_of(track.samples(), differs))
    return import.dropped(prim, "the animation of points whose number changes");
  std::span<const TimeSample> samples = track.samples();
  while (samples.size() > 1 && samples[1].time <= 0) samples = samples.subspan(1);
  if (!import.options.clips)
    samples = samples.first(samples[0].time < 0 ? std::min<std::size_t>(2, samples.size()) : 1);
  if (samples.size() < 2) return;
  const std::size_t count = std::min(samples.size() - 1, most_morphs);
  if (count < samples.size() - 1)
    import.approximated(prim, "points with over 256 time samples", "256 of them");
  Ramp ramp{{{samples[0].time, no_value}}};
  for (std::size_t i = 1; i <= count; ++i) {
    const TimeSample& sample = samples[i * (samples.size() - 1) / count];
    ramp.stops.push_back({sample.time, add_morph(geometry, {.name = "points." + std::to_string(i),
                                                            .offsets = track.value_of(sample),
                                                            .is_absolute = true})});
  }
  ramps.push_back(std::move(ramp));
  signal.curves.push_back(&track);
}

/// A shape's points are linear in each of its sizes, so one morph serves for all of its samples.
void add_changing_sizes(Import& import, Geometry& geometry, std::vector<Ramp>& ramps,
                        Signal& signal) {
  const Prim& prim = *geometry.prim;
  for (const char* name :
       {"size", "radius", "radiusTop", "radiusBottom", "height", "width", "length"}) {
    const Value size = import.attribute(prim, name);
    const std::optional<double> largest = largest_size(import, size);
    if (!largest) continue;
    const std::uint32_t morph = add_morph(
        geometry, {.name = name, .is_absolute = true, .shape = describe_shape(import, prim, name)});
    ramps.push_back({{{*largest / 2, morph}, {*largest, no_value}}, &import.keep_track(size)});
    signal.curves.push_back(ramps.back().track);
  }
}

}  // namespace

void add_morphs(Import& import, Geometry& geometry, NodeIndex node) {
  if (!geometry.points && !geometry.is_shape) return;
  std::vector<Ramp> ramps;
  Signal signal{.tolerance = 4e-5};
  if (geometry.is_shape) {
    add_changing_sizes(import, geometry, ramps, signal);
  } else {
    if (import.has(*geometry.prim, Trait::skel)) add_blend_shapes(import, geometry, ramps, signal);
    if (const Value points = import.attribute(*geometry.prim, "points"_t); points.is_sampled())
      add_moving_points(import, points, geometry, ramps, signal);
  }
  if (ramps.empty()) return;

  signal.width = geometry.morphs.size();
  signal.evaluate = [all = std::move(ramps), width = signal.width](double time, double* weights) {
    std::fill_n(weights, width, 0.0);
    for (const Ramp& ramp : all) ramp.weigh(time, weights);
  };
  std::vector<double> rest(signal.width);
  signal.evaluate(0, rest.data());
  if (std::ranges::any_of(rest, [](double weight) { return weight != 0; })) {
    for (const double weight : rest) import.scene[node].morph_weights.push_back(to_float(weight));
  }
  if (import.options.clips && !std::ranges::all_of(signal.curves, &KeyedCurve::is_constant))
    import.motions.push_back({node, ChannelTarget::weights, std::move(signal)});
}

}  // namespace meshkiln::usd
