#pragma once

#include <cstdint>

#include "codecs/pixels.hpp"

namespace meshkiln {

/// The least alpha that passes a test at `cutoff` once it is multiplied by `factor`. Zero if every
/// alpha passes, or none.
[[nodiscard]] std::uint8_t least_passing_alpha(float cutoff, float factor = 1);

/// The share of an image's texels that pass an alpha test. Averaging alone moves it towards all or
/// nothing, so leaves and fences thin out or fill in with distance.
class Coverage {
 public:
  /// `cutoff` is as `least_passing_alpha` gives it.
  Coverage(const Pixels& pixels, std::uint8_t cutoff);

  /// Whether some texels pass and some do not.
  [[nodiscard]] bool is_partial() const { return passing_ != 0 && passing_ != texels_; }

  /// A copy of `mip` whose alpha is stretched so that the same share passes, to the nearest texel.
  [[nodiscard]] Pixels restored(const Pixels& mip) const;

 private:
  int cutoff_;
  std::uint64_t texels_;
  std::uint64_t passing_ = 0;
};

}  // namespace meshkiln
