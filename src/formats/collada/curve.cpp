#include "formats/collada/curve.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "core/try.hpp"

namespace meshkiln::collada {
namespace {

Result<Table> read_input(Element sampler, const char* semantic, Sources& sources) {
  return sources.table(sources.source_of(input_of(sampler, semantic)), Columns::all);
}

double bezier(double a, double b, double c, double d, double s) {
  const double r = 1 - s;
  return r * r * (r * a + 3 * s * b) + s * s * (3 * r * c + s * d);
}

}  // namespace

Result<std::optional<Curve>> Curve::read(Element sampler, Sources& sources) {
  MESHKILN_TRY(const Table times, read_input(sampler, "INPUT", sources));
  MESHKILN_TRY(const Table values, read_input(sampler, "OUTPUT", sources));
  if (times.rows == 0 && values.rows == 0) return std::nullopt;

  Curve curve;
  curve.times_ = times.with_width(1).values;
  curve.values_ = values.values;
  // Some exporters describe a list of matrices as one of single numbers.
  const bool divides = times.rows != 0 && values.values.size() % times.rows == 0;
  curve.width_ = divides ? values.values.size() / times.rows : values.width;
  const bool is_usable = times.rows != 0 && values.rows >= (divides ? 1 : times.rows) &&
                         all_finite(curve.times_) && all_finite(curve.values_) &&
                         std::ranges::is_sorted(curve.times_);
  if (!is_usable) {
    sources.log().dropped(sampler, "a curve without a finite value for each of its rising times");
    return std::nullopt;
  }
  MESHKILN_CHECK(curve.read_shapes(sampler, sources));
  curve.is_constant_ = curve.is_straight_ && std::equal(curve.values_.begin() + curve.width_,
                                                        curve.values_.end(), curve.values_.begin());

  for (const char* side : {"pre_behavior", "post_behavior"}) {
    const std::string_view behavior = attribute_of(sampler, side);
    if (behavior.empty() || behavior == "CONSTANT" || behavior == "UNDEFINED") continue;
    sources.log().warn(sampler, diagnose(FeatureApproximated{"a curve that goes on past its keys",
                                                             "one that holds its end values"}));
  }
  return curve;
}

Result<void> Curve::read_shapes(Element sampler, Sources& sources) {
  const std::vector<std::string> names =
      sources.words(sources.source_of(input_of(sampler, "INTERPOLATION")));
  MESHKILN_TRY(const Table in, read_input(sampler, "IN_TANGENT", sources));
  MESHKILN_TRY(const Table out, read_input(sampler, "OUT_TANGENT", sources));
  const std::size_t numbers = key_count() * width_;
  const auto fits = [&](const Table& tangents) {
    const std::size_t size = tangents.values.size();
    return (size == numbers || size == 2 * numbers) && all_finite(tangents.values);
  };
  const bool has_tangents = fits(in) && fits(out);
  in_tangents_ = in.values;
  out_tangents_ = out.values;

  std::vector<Shape> shapes(key_count(), Shape::linear);
  std::string_view unknown;
  for (std::size_t i = 0; i + 1 < shapes.size() && !names.empty(); ++i) {
    const std::string& name = names[std::min(i, names.size() - 1)];
    if (name == "STEP") {
      shapes[i] = Shape::step;
    } else if (has_tangents && (name == "BEZIER" || name == "HERMITE" || name == "CARDINAL")) {
      shapes[i] = name == "BEZIER" ? Shape::bezier : Shape::hermite;
      is_straight_ = false;
    } else if (name != "LINEAR") {
      unknown = name;
    }
  }
  shapes_ = Array<Shape>(std::move(shapes));
  if (!unknown.empty()) {
    const std::string feature = fmt::format("{} interpolation{}", to_utf8(unknown),
                                            has_tangents ? "" : " without tangents");
    sources.log().warn(sampler, diagnose(FeatureApproximated{feature, "straight lines"}));
  }
  return {};
}

std::pair<std::size_t, double> Curve::locate(double time) const {
  // Rounding puts a time that was taken from a key back on that key.
  const double wide = time + start_;
  const auto at = static_cast<float>(std::clamp<double>(wide, times_.front(), times_.back()));
  const auto key =
      static_cast<std::size_t>(std::ranges::upper_bound(times_, at) - times_.begin()) - 1;
  if (key + 1 == key_count() || shapes_[key] == Shape::step || at == times_[key]) return {key, 0};
  return {key, (wide - times_[key]) / (double{times_[key + 1]} - times_[key])};
}

/// A Bezier control point, with its time as a share of the segment.
Curve::Point Curve::handle(std::size_t segment, std::size_t component, bool at_end) const {
  const Array<float>& tangents = at_end ? in_tangents_ : out_tangents_;
  const std::size_t key = at_end ? segment + 1 : segment;
  const std::size_t number = key * width_ + component;
  const bool has_time = tangents.size() == 2 * key_count() * width_;
  const double stated = has_time ? tangents[2 * number + 1] : tangents[number];
  const double duration = double{times_[segment + 1]} - times_[segment];
  const double side = at_end ? -1 : 1;
  if (shapes_[segment] == Shape::hermite) {
    const double reach = has_time ? tangents[2 * number] / duration : 1;
    return {(at_end ? 1 : 0) + side * reach / 3, values_[number] + side * stated / 3};
  }
  if (!has_time) return {at_end ? 2.0 / 3 : 1.0 / 3, stated};
  return {(double{tangents[2 * number]} - times_[segment]) / duration, stated};
}

double Curve::cubic(std::size_t segment, std::size_t component, double share) const {
  const Point first = handle(segment, component, false);
  const Point second = handle(segment, component, true);
  // With both handles within the segment, time rises along it.
  const double early = std::clamp(first.time, 0.0, 1.0);
  const double late = std::clamp(second.time, 0.0, 1.0);
  double along = 0.5;
  for (double stride = 0.25; stride > 1e-8; stride /= 2) {
    along += bezier(0, early, late, 1, along) < share ? stride : -stride;
  }
  return bezier(value(segment)[component], first.value, second.value, value(segment + 1)[component],
                along);
}

void Curve::evaluate(double time, std::size_t count, double* out) const {
  const auto [key, share] = locate(time);
  for (std::size_t c = 0; c < count; ++c) {
    out[c] = value(key)[c];
    if (share == 0) continue;
    out[c] = shapes_[key] == Shape::linear ? std::lerp(out[c], double{value(key + 1)[c]}, share)
                                           : cubic(key, c, share);
  }
}

bool Curve::append_knots(double duration, std::size_t /*most_repeated*/,
                         std::vector<Knot>& knots) const {
  for (std::size_t key = 0; key < key_count(); ++key) {
    const double time = times_[key] - start_;
    const bool jumps =
        key > 0 && (shapes_[key - 1] == Shape::step || times_[key - 1] == times_[key]);
    if ((time > 0 && time < duration) || (jumps && time == duration))
      knots.push_back({time, jumps});
  }
  return true;
}

}  // namespace meshkiln::collada
