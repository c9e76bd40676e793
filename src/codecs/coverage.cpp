#include "codecs/coverage.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace meshkiln {
namespace {

using AlphaCounts = std::array<std::uint64_t, 256>;

AlphaCounts count_alphas(const Pixels& pixels) {
  AlphaCounts counts{};
  for (std::size_t i = 3; i < pixels.rgba.size(); i += 4) ++counts[pixels.rgba[i]];
  return counts;
}

std::uint64_t count_from(const AlphaCounts& counts, int alpha) {
  return std::accumulate(counts.begin() + alpha, counts.end(), std::uint64_t{0});
}

/// Takes `edge` to `cutoff`, and leaves clear and opaque as they are.
int stretched_alpha(int alpha, int edge, int cutoff) {
  if (alpha == 255) return alpha;
  if (alpha < edge) return alpha * cutoff / edge;
  return cutoff + (alpha - edge) * (255 - cutoff) / (255 - edge);
}

}  // namespace

std::uint8_t least_passing_alpha(float cutoff, float factor) {
  for (int alpha = 0; alpha < 256; ++alpha) {
    if (static_cast<float>(alpha) / 255 * factor >= cutoff) return static_cast<std::uint8_t>(alpha);
  }
  return 0;
}

Coverage::Coverage(const Pixels& pixels, std::uint8_t cutoff)
    : cutoff_(cutoff), texels_(pixels.size.texels()) {
  if (cutoff != 0) passing_ = count_from(count_alphas(pixels), cutoff);
}

Pixels Coverage::restored(const Pixels& mip) const {
  Pixels copy(mip.size);
  std::copy_n(mip.rgba.data(), mip.rgba.size(), copy.rgba.data());
  const AlphaCounts counts = count_alphas(mip);
  const double share = static_cast<double>(passing_) / static_cast<double>(texels_);
  const std::uint64_t wanted =
      (static_cast<std::uint64_t>(2 * share * static_cast<double>(mip.size.texels())) + 1) / 2;
  if (count_from(counts, cutoff_) == wanted) return copy;

  // All texels above the edge are to pass, and `chosen` of those on it.
  int edge = 255;
  std::uint64_t chosen = wanted;
  for (; edge > 0 && (counts[edge] == 0 || counts[edge] < chosen); --edge) chosen -= counts[edge];
  const std::uint64_t equal = counts[edge];
  // A fine and regular pattern averages to one alpha. Such equals are picked evenly, and set far
  // enough apart to outlast block compression.
  const int margin = chosen == equal ? 0 : 16;
  const int above = std::min(stretched_alpha(edge, edge, cutoff_) + margin, 255);
  const int below = std::max(cutoff_ - 1 - margin, 0);
  std::uint64_t owed = equal / 2;
  for (std::size_t i = 3; i < copy.rgba.size(); i += 4) {
    int alpha = copy.rgba[i];
    if (alpha == edge) {
      owed += chosen;
      alpha = owed >= equal ? above : below;
      if (owed >= equal) owed -= equal;
    } else {
      alpha = stretched_alpha(alpha, edge, cutoff_);
    }
    copy.rgba[i] = static_cast<std::uint8_t>(alpha);
  }
  return copy;
}

}  // namespace meshkiln
