#pragma once

// One channel in as few keys and bits as keep it within a tolerance.

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/packed_clip.hpp"

namespace meshkiln {

struct FittedChannel {
  runtime::KeyForm form = runtime::KeyForm::identity;
  std::size_t key_count = 1;
  /// Of two, which gives the step between codes.
  int exponent = 0;
  /// One for each number of a key. A constant has only `lowest`.
  std::vector<float> lowest{};
  std::vector<std::uint8_t> bits{};
  std::vector<std::uint8_t> keys{};
};

/// `times` are the clip's: rising, each once, with the channel's among them. `gains` has, for each
/// component, how far the world moves if that is off by one, and `tolerance` is such a distance.
/// Where 24 bits cannot keep the tolerance, the result misses it.
[[nodiscard]] FittedChannel fit_channel(const Channel& channel, std::span<const float> times,
                                        std::span<const double> gains, double tolerance);

}  // namespace meshkiln
