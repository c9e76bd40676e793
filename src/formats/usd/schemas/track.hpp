#pragma once

#include <span>
#include <vector>

#include "formats/usd/compose/stage.hpp"
#include "scene/resample.hpp"

namespace meshkiln::usd {

/// From the stage's time codes to the seconds of its clip.
struct Clock {
  double start = 0;
  double rate = 24;

  [[nodiscard]] double seconds(double time_code) const { return (time_code - start) / rate; }
};

/// An attribute through time, in seconds. Each sample is read when it is first needed, so only one
/// thread may use it.
class Track final : public KeyedCurve {
 public:
  Track(const Value& value, Clock clock);

  /// In order of time. A value without time samples has one.
  [[nodiscard]] std::span<const TimeSample> samples() const { return samples_; }
  /// The sample at or before a time, or else the first. Empty if it is blocked.
  [[nodiscard]] Value held(double time) const;
  [[nodiscard]] Value value_of(const TimeSample& sample) const;
  /// The numbers of `held`.
  [[nodiscard]] std::size_t size(double time) const;

  /// Interpolates the numbers from `first` on. Leaves `out` alone unless they are there and finite.
  bool read(double time, std::size_t first, std::span<double> out) const;

  [[nodiscard]] bool is_constant() const override { return is_constant_; }
  bool append_knots(double duration, std::size_t most_repeated,
                    std::vector<Knot>& knots) const override;

 private:
  [[nodiscard]] std::size_t place_of(double time) const;
  [[nodiscard]] const std::vector<double>& numbers(std::size_t sample) const;

  Value value_;
  std::vector<TimeSample> samples_;
  mutable std::vector<std::vector<double>> numbers_;
  bool is_constant_ = true;
};

}  // namespace meshkiln::usd
