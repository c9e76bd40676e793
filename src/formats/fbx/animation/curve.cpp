#include "formats/fbx/animation/curve.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace meshkiln::fbx {
namespace {

using Mode = Extrapolation::Mode;
using Shape = Segment::Shape;

bool repeats(const Extrapolation& side) {
  return side.mode != Mode::hold && side.mode != Mode::slope && side.cycles > 0;
}

bool is_odd(double cycle) { return std::fmod(cycle, 2) != 0; }

/// A cubic Bezier curve from 0 to `end`.
double bezier(double first, double second, double end, double t) {
  const double rest = 1 - t;
  return t * (3 * rest * (rest * first + t * second) + t * t * end);
}

/// Where along a weighted segment a share of its duration has passed: the middle of the one of 2^32
/// steps in which it does.
double solve_time(const Segment& segment, double share) {
  constexpr double step = 0x1p-32;
  const double first = segment.start_weight;
  const double second = 1 - segment.end_weight;
  const auto is_early = [&](double t) { return bezier(first, second, 1, t) < share; };

  // Newton's method nearly always finds it.
  const double linear = 3 * first;
  const double square = 3 * second - 6 * first;
  const double cube = 1 - linear - square;
  double t = share;
  for (int turn = 0; turn < 8; ++turn) {
    const double change = (((cube * t + square) * t + linear) * t - share) /
                          ((3 * cube * t + 2 * square) * t + linear);
    t -= change;
    if (!(std::abs(change) > 1e-6)) break;
  }
  if (t >= 0 && t < 1) {
    const double start = static_cast<double>(static_cast<std::int64_t>(t / step)) * step;
    if (is_early(start) && !is_early(start + step)) return start + step / 2;
  }

  // Weights between 0 and 1 keep time moving forward, so bisection cannot go wrong.
  double low = 0;
  for (int halvings = 1; halvings <= 32; ++halvings) {
    const double middle = low + std::ldexp(1.0, -halvings);
    if (is_early(middle)) low = middle;
  }
  return low + step / 2;
}

double cubic_rise(const Segment& segment, double duration, double rise, double share) {
  if (rise == 0 && segment.start_slope == 0 && segment.end_slope == 0) return 0;
  const bool weighted =
      segment.start_weight != Segment::plain_weight || segment.end_weight != Segment::plain_weight;
  return bezier(duration * segment.start_weight * segment.start_slope,
                rise - duration * segment.end_weight * segment.end_slope, rise,
                weighted ? solve_time(segment, share) : share);
}

}  // namespace

Curve::Curve(Array<double> times, Array<float> values, KeyStyles styles, Extrapolation before,
             Extrapolation after)
    : times_(std::move(times)),
      values_(std::move(values)),
      styles_(std::move(styles)),
      before_(before),
      after_(after) {
  if (times_.front() == times_.back()) before_ = after_ = {};
  is_constant_ = std::ranges::all_of(values_, [&](float value) { return value == values_[0]; }) &&
                 !has_slopes();
  is_plain_ =
      !repeats(before_) && !repeats(after_) && std::ranges::adjacent_find(times_) == times_.end() &&
      !styles_.any_below(times_.size() - 1,
                         [](const KeyStyle& style) { return shape_of(style) < Shape::linear; });
}

/// Of level keys, whose automatic slopes are zero without a bias.
bool Curve::has_slopes() const {
  const auto states_any = [](const KeyStyle& style) {
    return style.data[0] != 0 || style.data[1] != 0;
  };
  if (!styles_.any_below(times_.size(), states_any)) return false;
  for (std::size_t key = 0; key + 1 < times_.size(); ++key) {
    if (segment(key).start_slope != 0 || segment(key).end_slope != 0) return true;
  }
  return false;
}

const Segment& Curve::segment(std::size_t key) const {
  if (std::exchange(segment_key_, key) != key)
    segment_ = segment_after(key, times_.span(), values_.span(), styles_);
  return segment_;
}

double Curve::at(double time) const {
  // Baked curves are asked for one key after another.
  if (cursor_ + 1 < times_.size() && times_[cursor_ + 1] == time && is_plain_) {
    return values_[++cursor_];
  }
  if (is_constant_) return values_[0];
  if (time < times_.front()) return outside(time, false);
  return time > times_.back() ? outside(time, true) : within(time);
}

bool Curve::is_straight() const {
  return !repeats(before_) && !repeats(after_) &&
         !styles_.any_below(times_.size() - 1,
                            [](const KeyStyle& style) { return shape_of(style) == Shape::cubic; });
}

double Curve::changing_time() const {
  const bool holds = before_.mode == Mode::hold && after_.mode == Mode::hold;
  return holds ? times_.back() - times_.front() : HUGE_VAL;
}

double Curve::within(double time) const {
  if (time >= times_.back()) return values_.back();
  if (time < times_.front()) return values_.front();
  if (cursor_ + 1 < times_.size() && time >= times_[cursor_ + 1]) ++cursor_;
  if (time < times_[cursor_] || time >= times_[cursor_ + 1]) {
    cursor_ = static_cast<std::size_t>(std::ranges::upper_bound(times_, time) - times_.begin()) - 1;
  }
  const double value = values_[cursor_];
  if (time == times_[cursor_]) return value;

  const Segment& part = segment(cursor_);
  const double duration = times_[cursor_ + 1] - times_[cursor_];
  const double rise = values_[cursor_ + 1] - value;
  const double share = (time - times_[cursor_]) / duration;
  if (part.shape == Shape::cubic) return value + cubic_rise(part, duration, rise, share);
  if (part.shape == Shape::linear) return value + rise * share;
  return values_[part.shape == Shape::hold ? cursor_ : cursor_ + 1];
}

double Curve::edge_slope(bool is_after) const {
  const std::size_t i = is_after ? times_.size() - 2 : 0;
  const Segment& part = segment(i);
  if (part.shape == Shape::cubic) return is_after ? part.end_slope : part.start_slope;
  const double duration = times_[i + 1] - times_[i];
  return part.shape == Shape::linear && duration > 0 ? (values_[i + 1] - values_[i]) / duration : 0;
}

double Curve::outside(double time, bool is_after) const {
  const Extrapolation& side = is_after ? after_ : before_;
  const double edge_time = is_after ? times_.back() : times_.front();
  const double edge_value = is_after ? values_.back() : values_.front();
  if (side.mode == Mode::slope) return edge_value + (time - edge_time) * edge_slope(is_after);
  if (!repeats(side)) return edge_value;

  // Counted away from the keys: whole cycles, and then a share of the next one.
  const double period = times_.back() - times_.front();
  const double distance = std::abs(time - edge_time) / period;
  const bool has_ended = distance >= side.cycles;
  const double whole = has_ended ? side.cycles - 1 : std::floor(distance + 1e-9);
  double share = has_ended ? 1 : std::max(distance - whole, 0.0);
  const bool runs_back = (side.mode == Mode::mirror && !is_odd(whole)) == is_after;
  if (runs_back) share = 1 - share;

  const double value = within(times_.front() + share * period);
  if (side.mode != Mode::repeat_relative) return value;
  return value + (whole + 1) * (is_after ? 1 : -1) * (double{values_.back()} - values_.front());
}

bool Curve::jumps_at(std::size_t key) const {
  if (is_plain_) return false;
  const auto jumps = [&](std::size_t i, Shape shape) {
    return values_[i] != values_[i + 1] &&
           ((styles_.key_count() != 0 && shape_of(styles_[i]) == shape) ||
            times_[i] == times_[i + 1]);
  };
  return (key > 0 && jumps(key - 1, Shape::hold)) ||
         (key + 1 < times_.size() && jumps(key, Shape::hold_next));
}

void Curve::append_cycle(double cycle, double duration, std::vector<Knot>& knots) const {
  const Mode mode = cycle < 0 ? before_.mode : after_.mode;
  const bool mirrored = mode == Mode::mirror && is_odd(cycle);
  const bool restarts = cycle != 0 && mode == Mode::repeat && values_.front() != values_.back();
  const double shift = cycle * (times_.back() - times_.front());
  for (std::size_t key = 0; key < times_.size(); ++key) {
    const double time =
        shift + (mirrored ? times_.front() + times_.back() - times_[key] : times_[key]);
    const bool jumps = jumps_at(key) || (restarts && (key == 0 || key + 1 == times_.size()));
    if (jumps ? time >= 0 && time <= duration : time > 0 && time < duration) {
      knots.push_back({time, jumps});
    }
  }
}

bool Curve::append_knots(double duration, std::size_t most_repeated,
                         std::vector<Knot>& knots) const {
  const double period = times_.back() - times_.front();
  double first = 0;
  double last = 0;
  if (period > 0) {
    const double least = repeats(before_) ? -before_.cycles : 0;
    const double most = repeats(after_) ? after_.cycles : 0;
    first = std::clamp(std::floor(-times_.front() / period), least, most);
    last = std::clamp(std::floor((duration - times_.front()) / period), least, most);
  }
  const bool fits = (last - first) * double(times_.size()) <= double(most_repeated);
  if (!fits) first = last = 0;
  for (std::size_t i = 0; i <= static_cast<std::size_t>(last - first); ++i) {
    append_cycle(first + double(i), duration, knots);
  }
  return fits;
}

}  // namespace meshkiln::fbx
