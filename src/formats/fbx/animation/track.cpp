#include "formats/fbx/animation/track.hpp"

#include <algorithm>
#include <cmath>

#include "core/portable_math.hpp"
#include "core/try.hpp"

namespace meshkiln::fbx {
namespace {

/// A scale at part of its strength. A mirror stays one.
Vector power(Vector scale, double exponent) {
  for (int axis = 0; axis < 3; ++axis) {
    const double size = portable::pow(std::abs(scale[axis]), exponent);
    scale[axis] = exponent == 0 ? 1 : std::copysign(size, scale[axis]);
  }
  return scale;
}

/// The value that a layer gives a component without keys.
double constant_of(const Binding& binding, int axis, double rest) {
  if (const Value stated = binding.curves[axis]["Default"].value(); !binding.node) {
    return stated.is_numeric() && std::isfinite(stated.real) ? stated.real : rest;
  }
  const Properties properties(binding.node);
  if (properties.own().size() == 1 && axis == 0 && properties.find("d|X") == nullptr) {
    return properties.own().front().number().value_or(rest);
  }
  return properties.number(std::array{"d|X", "d|Y", "d|Z"}[axis], rest);
}

}  // namespace

Vector Track::blended(Vector below, Vector value, const Layer& layer, double weight) const {
  if (layer.blend == Layer::Blend::replace) return value;
  const bool adds = layer.blend == Layer::Blend::additive;
  if (weight == 0) return below;
  if (weight == 1 && !adds) return value;
  if (part_ == rotation && layer.composes_rotation) {
    const Rotation under = from_euler(below, order_);
    const Rotation own = from_euler(value, order_);
    return to_euler(adds ? under * blend(no_rotation, own, weight) : blend(under, own, weight),
                    order_);
  }
  if (part_ == scaling && layer.multiplies_scale) {
    return (adds ? below : power(below, 1 - weight)) * power(value, weight);
  }
  return below * (adds ? 1 : 1 - weight) + value * weight;
}

Vector Track::at(double time) const {
  Vector result = rest_;
  for (const Contribution& own : layers_) {
    Vector value = own.constants;
    for (int axis = 0; axis < 3; ++axis) {
      if (own.curves[axis]) value[axis] = own.curves[axis]->at(time);
    }
    if (own.is_base) {
      result = value;
    } else {
      const double percent = own.weight ? own.weight->at(time) : own.layer.weight;
      result = blended(result, value, own.layer, std::clamp(percent / 100, 0.0, 1.0));
    }
  }
  return result;
}

void Track::append_curves(std::vector<const KeyedCurve*>& curves) const {
  for (const Contribution& own : layers_) {
    for (const std::optional<Curve>& curve : own.curves) {
      if (curve) curves.push_back(&*curve);
    }
    if (own.weight) curves.push_back(&*own.weight);
  }
}

TrackReader::TrackReader(const Settings& settings, const Take& take)
    : take_(take),
      timeline_{.duration = (take.stop - take.start) / settings.ticks_per_second,
                .frame = 1 / settings.frames_per_second},
      curves_(take.start, settings.ticks_per_second) {}

Result<Track::Contribution> TrackReader::read_contribution(const Binding& binding, Vector rest) {
  Track::Contribution own{.layer = take_.layers[binding.layer], .is_base = binding.layer == 0};
  for (int axis = 0; axis < 3; ++axis) {
    if (binding.curves[axis]) {
      MESHKILN_TRY(own.curves[axis], curves_.read(binding.curves[axis]));
    }
    if (!own.curves[axis]) own.constants[axis] = constant_of(binding, axis, rest[axis]);
  }
  if (own.is_base) return own;
  for (const Binding& weight : take_.bindings_of(own.layer.object, "Weight")) {
    MESHKILN_TRY(own.weight, curves_.read(weight.curves[0]));
    if (own.weight) break;
  }
  return own;
}

Result<Track> TrackReader::read(ObjectId object, std::string_view property, Vector rest) {
  Track track;
  track.rest_ = rest;
  for (const Binding& binding : take_.bindings_of(object, property)) {
    MESHKILN_TRY(Track::Contribution own, read_contribution(binding, rest));
    track.layers_.push_back(std::move(own));
  }
  return track;
}

Result<Track> TrackReader::read_part(const Placement& node, Part part) {
  MESHKILN_TRY(Track track, read(node.object, part_names[part], node.rest[part]));
  track.part_ = part;
  track.order_ = node.order;
  return track;
}

}  // namespace meshkiln::fbx
