#pragma once

#include <cstdint>
#include <vector>

#include "formats/fbx/animation/tangents.hpp"
#include "meshkiln/bytes.hpp"
#include "scene/resample.hpp"

namespace meshkiln::fbx {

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
  /// style unless all are linear.
  Curve(Array<double> times, Array<float> values, KeyStyles styles, Extrapolation before,
        Extrapolation after);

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
  [[nodiscard]] bool has_slopes() const;
  [[nodiscard]] const Segment& segment(std::size_t key) const;
  /// Cycle 0 is the keys themselves, and cycle -1 the one before them.
  void append_cycle(double cycle, double duration, std::vector<Knot>& knots) const;

  Array<double> times_;
  Array<float> values_;
  KeyStyles styles_;
  Extrapolation before_;
  Extrapolation after_;
  bool is_constant_ = true;
  bool is_plain_ = true;
  mutable std::size_t cursor_ = 0;
  /// The last that was asked for. A curve with a key at each frame needs none.
  mutable Segment segment_;
  mutable std::size_t segment_key_ = SIZE_MAX;
};

}  // namespace meshkiln::fbx
