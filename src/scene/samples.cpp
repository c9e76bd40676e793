#include "scene/samples.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <limits>

#include "core/number.hpp"
#include "core/portable_math.hpp"

namespace meshkiln {
namespace {

glm::dquat rotation_at(const double* q) { return {q[3], q[0], q[1], q[2]}; }

/// What a tolerance of one allows for this number.
double leeway(const Signal& signal, double number) {
  return signal.metric == Metric::relative ? std::max(std::abs(number), 1e-9) : 1;
}

/// The shorter turn between two rotations, as its axis times its angle.
glm::dvec3 turn_between(const double* from, const double* to) {
  const glm::dquat turn = glm::conjugate(rotation_at(from)) * rotation_at(to);
  const glm::dvec3 axis(turn.x, turn.y, turn.z);
  const double square = glm::dot(axis, axis);
  // The series of asin(x) / x is exact to 1e-9 for the small turns between neighbouring keys.
  const double ratio = square < 2e-3
                           ? 1 + square * (1.0 / 6 + square * 0.075)
                           : portable::asin(std::min(std::sqrt(square), 1.0)) / std::sqrt(square);
  return axis * std::copysign(2 * ratio, turn.w);
}

/// The straight lines from one sample that pass every later one closely enough, as a range of
/// slopes for each number. A spherical blend is a straight line in `turn_between`.
class Corridor {
 public:
  Corridor(const Signal& signal, const Samples& samples)
      : signal_(signal),
        samples_(samples),
        is_rotation_(signal.metric == Metric::rotation),
        // Three numbers that are each this far off make a distance of half the tolerance.
        slack_(signal.tolerance * 0.28),
        offsets_(is_rotation_ ? 3 : signal.width),
        lowest_(offsets_.size()),
        highest_(offsets_.size()) {}

  void start_at(std::size_t anchor) {
    anchor_ = anchor;
    std::ranges::fill(lowest_, -std::numeric_limits<double>::infinity());
    std::ranges::fill(highest_, std::numeric_limits<double>::infinity());
  }

  /// Whether a line to this sample, the next in turn, will do for all that it passes.
  bool extend_to(std::size_t i) {
    if (!measure(i) && i > anchor_ + 1) return false;
    const double per_time = 1 / (samples_.times[i] - samples_.times[anchor_]);
    for (std::size_t c = 0; c < offsets_.size(); ++c) {
      const double slope = offsets_[c] * per_time;
      if (!(slope >= lowest_[c] && slope <= highest_[c])) return false;
      const double room = slack_ * leeway(signal_, samples_[i][c]) * per_time;
      lowest_[c] = std::max(lowest_[c], slope - room);
      highest_[c] = std::min(highest_[c], slope + room);
    }
    return true;
  }

 private:
  /// False near half a turn, where a player might go round the other way.
  bool measure(std::size_t i) {
    if (is_rotation_) {
      const glm::dvec3 turn = turn_between(samples_[anchor_], samples_[i]);
      for (int c = 0; c < 3; ++c) offsets_[c] = turn[c];
      return glm::dot(turn, turn) < 3.0 * 3.0;
    }
    for (std::size_t c = 0; c < offsets_.size(); ++c) {
      offsets_[c] = samples_[i][c] - samples_[anchor_][c];
    }
    return true;
  }

  const Signal& signal_;
  const Samples& samples_;
  bool is_rotation_;
  double slack_;
  std::size_t anchor_ = 0;
  std::vector<double> offsets_;
  std::vector<double> lowest_;
  std::vector<double> highest_;
};

bool differ(const Signal& signal, const Samples& samples, std::size_t a, std::size_t b) {
  return distance(signal, samples[a], samples[b]) > signal.tolerance * 0.5;
}

/// Whether the value changes only in jumps.
bool is_stepped(const Signal& signal, const Samples& samples) {
  if (signal.metric == Metric::flag) return true;
  for (std::size_t i = 1; i < samples.times.size(); ++i) {
    const bool is_ramp = samples.times[i] - samples.times[i - 1] < 1.5 * ramp_at(samples.times[i]);
    if (!is_ramp && !std::equal(samples[i], samples[i] + samples.width, samples[i - 1])) {
      return false;
    }
  }
  return true;
}

std::vector<std::size_t> changes(const Signal& signal, const Samples& samples) {
  std::vector<std::size_t> kept{0};
  for (std::size_t i = 1; i < samples.times.size(); ++i) {
    if (i + 1 == samples.times.size() || differ(signal, samples, kept.back(), i)) kept.push_back(i);
  }
  return kept;
}

std::vector<std::size_t> corners(const Signal& signal, const Samples& samples) {
  std::vector<std::size_t> kept{0};
  kept.reserve(samples.times.size());
  Corridor corridor(signal, samples);
  corridor.start_at(0);
  for (std::size_t i = 1; i < samples.times.size(); ++i) {
    if (corridor.extend_to(i)) continue;
    if (kept.back() != i - 1) kept.push_back(i - 1);
    corridor.start_at(i - 1);
    corridor.extend_to(i);
  }
  kept.push_back(samples.times.size() - 1);
  return kept;
}

/// Gives each rotation the sign that is nearer the one before, for players that do not check.
void keep_to_one_side(std::vector<float>& rotations) {
  for (std::size_t i = 0; i < rotations.size(); i += 4) {
    float* q = &rotations[i];
    const float side = i == 0 ? q[3] : q[0] * q[-4] + q[1] * q[-3] + q[2] * q[-2] + q[3] * q[-1];
    if (side < 0) std::transform(q, q + 4, q, std::negate());
  }
}

}  // namespace

double distance(const Signal& signal, const double* a, const double* b) {
  if (signal.metric == Metric::rotation) return glm::length(turn_between(a, b));
  double most = 0;
  for (std::size_t c = 0; c < signal.width; ++c) {
    most = std::max(most, std::abs(a[c] - b[c]) / leeway(signal, a[c]));
  }
  return most;
}

void interpolate(const Signal& signal, const double* from, const double* to, double share,
                 double* value) {
  if (signal.metric == Metric::rotation) {
    const glm::dquat q = glm::normalize(portable::slerp(rotation_at(from), rotation_at(to), share));
    std::ranges::copy(std::array{q.x, q.y, q.z, q.w}, value);
    return;
  }
  for (std::size_t c = 0; c < signal.width; ++c) value[c] = from[c] + (to[c] - from[c]) * share;
}

Keys thin_out(const Signal& signal, const Samples& samples) {
  Keys keys;
  std::vector<std::size_t> kept{0};
  std::size_t moved = 1;
  while (moved < samples.times.size() && !differ(signal, samples, 0, moved)) ++moved;
  if (moved < samples.times.size()) {
    if (is_stepped(signal, samples)) keys.interpolation = Interpolation::step;
    kept = keys.interpolation == Interpolation::step ? changes(signal, samples)
                                                     : corners(signal, samples);
  }

  keys.times.resize(kept.size());
  keys.values.resize(kept.size() * signal.width);
  for (std::size_t i = 0; i < kept.size(); ++i) {
    keys.times[i] = static_cast<float>(samples.times[kept[i]]);
    if (i > 0 && keys.times[i] <= keys.times[i - 1]) {
      keys.times[i] = std::nextafter(keys.times[i - 1], std::numeric_limits<float>::infinity());
    }
    std::transform(samples[kept[i]], samples[kept[i]] + signal.width,
                   &keys.values[i * signal.width], to_float);
  }
  if (signal.metric == Metric::rotation) keep_to_one_side(keys.values);
  return keys;
}

}  // namespace meshkiln
