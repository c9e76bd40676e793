#include "formats/usd/schemas/track.hpp"

#include <algorithm>
#include <cmath>

#include "core/portable_math.hpp"
#include "formats/usd/schemas/matrix.hpp"

namespace meshkiln::usd {
namespace {

bool are_finite(std::span<const double> numbers) {
  return std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); });
}

/// By their parts, which keeps the size of what turns. False if either shears.
bool blend_matrices(const double* from, const double* to, double share, std::span<double> out) {
  const Placement a = placement_of(matrix_from(from));
  const Placement b = placement_of(matrix_from(to));
  if (a.inner || b.inner) return false;
  const Placement between{glm::mix(a.translation, b.translation, share),
                          portable::slerp(a.rotation, b.rotation, share),
                          glm::mix(a.scale, b.scale, share)};
  std::ranges::copy(affine_of(matrix_of(between)), out.begin());
  return true;
}

void blend(Type type, const double* from, const double* to, double share, std::span<double> out) {
  if (type == Type::matrix4d && out.size() == 16 && blend_matrices(from, to, share, out)) return;
  if (is_quaternion(type) && out.size() == 4) {
    const Rotation q = portable::slerp(rotation_from(from), rotation_from(to), share);
    std::ranges::copy(std::array{q.x, q.y, q.z, q.w}, out.begin());
    return;
  }
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = from[i] * (1 - share) + to[i] * share;
}

}  // namespace

Track::Track(const Value& value, Clock clock) : value_(value) {
  if (value.is_sampled()) {
    constexpr double longest = 1e9;
    const TimeMap to_stage = value.opinion->route->time.after(value.opinion->source->time);
    samples_ = value.layer().samples(value.rep);
    for (TimeSample& sample : samples_) sample.time = clock.seconds(to_stage(sample.time));
    std::erase_if(samples_,
                  [](const TimeSample& each) { return !(std::abs(each.time) < longest); });
    if (!std::ranges::is_sorted(samples_, {}, &TimeSample::time))
      std::ranges::stable_sort(samples_, {}, &TimeSample::time);
  }
  if (samples_.empty()) samples_.push_back({0, value.is_sampled() ? Rep() : value.rep});
  is_constant_ = std::ranges::all_of(
      samples_, [&](const TimeSample& each) { return each.value.bits == samples_[0].value.bits; });
}

std::size_t Track::place_of(double time) const {
  // Seconds are rounded, and a whole time code must find its own sample.
  constexpr double slack = 1e-9;
  const auto after = std::ranges::upper_bound(samples_, time + slack, {}, &TimeSample::time);
  return static_cast<std::size_t>(std::max<std::ptrdiff_t>(after - samples_.begin() - 1, 0));
}

Value Track::value_of(const TimeSample& sample) const {
  const Type type = sample.value.type();
  if (!sample.value || type == Type::block || type == Type::time_samples) return {};
  return {value_.opinion, value_.spec, sample.value};
}

Value Track::held(double time) const { return value_of(samples_[place_of(time)]); }

const std::vector<double>& Track::numbers(std::size_t sample) const {
  numbers_.resize(samples_.size());
  if (numbers_[sample].empty()) {
    numbers_[sample] = value_of(samples_[sample]).doubles();
    if (value_.rep.is_array() || value_.is_sampled())
      reserve_memory(numbers_[sample].size() * sizeof(double));
  }
  return numbers_[sample];
}

std::size_t Track::size(double time) const { return numbers(place_of(time)).size(); }

bool Track::read(double time, std::size_t first, std::span<double> out) const {
  const std::size_t i = place_of(time);
  const std::vector<double>& before = numbers(i);
  if (first + out.size() > before.size() || !are_finite({before.data() + first, out.size()}))
    return false;
  std::copy_n(before.data() + first, out.size(), out.begin());
  const Type type = samples_[i].value.type();
  if (i + 1 == samples_.size() || time <= samples_[i].time || !numeric_of(type).is_real())
    return true;
  const std::vector<double>& after = numbers(i + 1);
  if (after.size() == before.size() && are_finite({after.data() + first, out.size()})) {
    const double share = (time - samples_[i].time) / (samples_[i + 1].time - samples_[i].time);
    blend(type, before.data() + first, after.data() + first, share, out);
  }
  return true;
}

bool Track::append_knots(double duration, std::size_t /*most_repeated*/,
                         std::vector<Knot>& knots) const {
  for (std::size_t i = 0; i < samples_.size(); ++i) {
    const Type type = samples_[i].value.type();
    const bool jumps =
        i > 0 && (type != samples_[i - 1].value.type() || !numeric_of(type).is_real());
    const double time = samples_[i].time;
    if (time > 0 && (time < duration || (jumps && time == duration)))
      knots.push_back({time, jumps});
  }
  return true;
}

}  // namespace meshkiln::usd
