#pragma once

#include <cstdint>
#include <vector>

#include "meshkiln/bytes.hpp"
#include "scene/resample.hpp"

namespace meshkiln::fbx {

/// How a curve gets from one key to the next.
struct Segment {
  enum class Shape : std::uint8_t { hold, hold_next, linear, cubic };
  static constexpr float plain_weight = 1.0f / 3;

  Shape shape = Shape::linear;
  /// Cubic: the slopes per second at either end, and each handle's share of the duration.
  float start_slope = 0;
  float end_slope = 0;
  float start_weight = plain_weight;
  float end_weight = plain_weight;
};

/// What a curve does before its first key, or after its last.
struct Extrapolation {
  enum class Mode : std::uint8_t { hold, slope, repeat, repeat_relative, mirror };
  Mode mode = Mode::hold;
  /// The curve holds its value after this many cycles.
  double cycles = 0;
};

/// One number over time. Evaluating it moves a cursor, so each thread needs its own.
class Curve final : public KeyedCurve {
 public:
  /// `times` are seconds, at least one, and never decrease. There is a value for each, and a
  /// segment between each pair unless all are linear.
  Curve(Array<double> times, Array<float> values, std::vector<Segment> segments,
        Extrapolation before, Extrapolation after);

  [[nodiscard]] double at(double time) const;

  [[nodiscard]] const Array<double>& times() const { return times_; }
  [[nodiscard]] bool is_constant() const override { return is_constant_; }
  [[nodiscard]] const void* knot_identity() const override {
    return is_plain_ ? times_.data() : nullptr;
  }
  /// Whether its knots are just its keys, and it never jumps.
  [[nodiscard]] bool is_plain() const { return is_plain_; }
  /// Whether it is made of straight lines between its keys, and does not repeat.
  [[nodiscard]] bool is_straight() const;
  /// From its first key to its last, or infinity if it goes on changing beyond them.
  [[nodiscard]] double changing_time() const;

  bool append_knots(double duration, std::size_t most_repeated,
                    std::vector<Knot>& knots) const override;

 private:
  [[nodiscard]] double within(double time) const;
  [[nodiscard]] double outside(double time, bool is_after) const;
  [[nodiscard]] double edge_slope(bool is_after) const;
  [[nodiscard]] bool jumps_at(std::size_t key) const;
  [[nodiscard]] Segment segment(std::size_t i) const {
    return segments_.empty() ? Segment() : segments_[i];
  }
  /// Cycle 0 is the keys themselves, and cycle -1 the one before them.
  void append_cycle(double cycle, double duration, std::vector<Knot>& knots) const;

  Array<double> times_;
  Array<float> values_;
  std::vector<Segment> segments_;
  Extrapolation before_;
  Extrapolation after_;
  bool is_constant_ = true;
  bool is_plain_ = true;
  mutable std::size_t cursor_ = 0;
};

}  // namespace meshkiln::fbx
