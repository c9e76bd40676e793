#pragma once

#include <cstdint>
#include <vector>

#include "formats/fbx/animation/takes.hpp"

namespace meshkiln::fbx {

/// Adds up the keys that baking may sample, so that a file past `Limits::keys` is refused before
/// any is. A property counts its keys, and the frames between them during which it may bend.
class KeyForecast {
 public:
  explicit KeyForecast(double ticks_per_frame) : ticks_per_frame_(ticks_per_frame) {}

  /// `tracks` is how many nodes the property moves.
  void add(const Binding& binding, double frames, std::uint64_t tracks);

  /// Reads curves only if the answer depends on which of them bend.
  [[nodiscard]] Result<void> check(std::uint64_t allowed) const;

 private:
  /// A property with fewer keys than frames.
  struct Sparse {
    const Binding* binding;
    double tracks;
    double keys;
    /// For one track, if it bends throughout the take.
    double further_keys;
  };

  double ticks_per_frame_;
  /// A file can state counts whose sum fits no integer.
  double keys_ = 0;
  double further_keys_ = 0;
  std::vector<Sparse> sparse_;
};

}  // namespace meshkiln::fbx
