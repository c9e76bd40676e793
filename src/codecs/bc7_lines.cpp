#include "codecs/bc7_lines.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

#include "core/hints.hpp"
#include "core/platform/machine.hpp"
#include "core/simd.hpp"

// At -O3, GCC would unroll a short loop first, and then not vectorise it. That halves the speed.
#if defined(__GNUC__) && !defined(__clang__)
#define MESHKILN_VECTOR_LOOP _Pragma("GCC unroll 1")
#else
#define MESHKILN_VECTOR_LOOP
#endif

namespace meshkiln::bc7 {
namespace {

/// One number for each channel.
struct alignas(16) Lanes {
  std::array<float, 4> of{};
};

inline Lanes operator+(Lanes a, Lanes b) {
  return {{a.of[0] + b.of[0], a.of[1] + b.of[1], a.of[2] + b.of[2], a.of[3] + b.of[3]}};
}
inline Lanes operator-(Lanes a, Lanes b) {
  return {{a.of[0] - b.of[0], a.of[1] - b.of[1], a.of[2] - b.of[2], a.of[3] - b.of[3]}};
}
inline Lanes operator*(Lanes a, Lanes b) {
  return {{a.of[0] * b.of[0], a.of[1] * b.of[1], a.of[2] * b.of[2], a.of[3] * b.of[3]}};
}
inline Lanes operator*(Lanes a, float b) { return a * Lanes{{b, b, b, b}}; }
inline float sum_of(Lanes a) { return (a.of[0] + a.of[2]) + (a.of[1] + a.of[3]); }

/// Each channel gets the value of the one `By` after it.
template <std::size_t By>
inline Lanes turned(Lanes a) {
  return {{a.of[By], a.of[(By + 1) % 4], a.of[(By + 2) % 4], a.of[(By + 3) % 4]}};
}

constexpr std::size_t count_moment = 14;

inline Moments operator+(const Moments& a, const Moments& b) {
  return {a[0] + b[0],   a[1] + b[1],   a[2] + b[2],   a[3] + b[3],  a[4] + b[4],   a[5] + b[5],
          a[6] + b[6],   a[7] + b[7],   a[8] + b[8],   a[9] + b[9],  a[10] + b[10], a[11] + b[11],
          a[12] + b[12], a[13] + b[13], a[14] + b[14], a[15] + b[15]};
}

inline Moments moments_of(const Block& block, TexelSet texels) {
  const auto& rows = block.row_moments;
  return (rows[0][texels & 15] + rows[1][texels >> 4 & 15]) +
         (rows[2][texels >> 8 & 15] + rows[3][texels >> 12]);
}

inline Lanes sums_of(const Moments& m) { return {{m[0], m[1], m[2], m[3]}}; }

/// A symmetric matrix, by its diagonals as in `Moments`.
struct Covariance {
  Lanes mean, own, next, opposite;

  [[nodiscard]] Lanes times(Lanes v) const {
    return (own * v + next * turned<1>(v)) + (turned<3>(next * v) + opposite * turned<2>(v));
  }
};

/// `channels` is 1 for those that count, and 0 for the others.
inline Covariance covariance_of(const Moments& m, Lanes channels) {
  const Lanes sum = sums_of(m);
  const Lanes own{{m[4], m[5], m[6], m[7]}};
  const Lanes next{{m[8], m[9], m[10], m[11]}};
  const Lanes opposite{{m[12], m[13], m[12], m[13]}};
  const Lanes mean = sum * (1 / m[count_moment]);
  return {mean, (own - mean * sum) * channels,
          (next - mean * turned<1>(sum)) * (channels * turned<1>(channels)),
          (opposite - mean * turned<2>(sum)) * (channels * turned<2>(channels))};
}

/// Of unit length, or zero if the texels are alike. By power iteration.
Lanes main_axis(const Covariance& covariance) {
  const auto widest = std::ranges::max_element(covariance.own.of);
  if (*widest < 0.25f) return {};
  Lanes axis;
  axis.of[static_cast<std::size_t>(widest - covariance.own.of.begin())] = 1;
  const float shrink = 1 / *widest;
  for (int i = 0; i < 4; ++i) axis = covariance.times(axis) * shrink;
  return axis * (1 / std::sqrt(sum_of(axis * axis)));
}

/// The channels of two ends.
using Ends = std::array<float, 8>;

Ends ends_of(Lanes first, Lanes second) {
  return {first.of[0],  first.of[1],  first.of[2],  first.of[3],
          second.of[0], second.of[1], second.of[2], second.of[3]};
}

struct StoredEnds {
  std::array<int, 8> codes;
  /// What a decoder makes of them.
  std::array<int, 8> values;
  Ends errors;
};

class LineFitter {
 public:
  LineFitter(const Block& block, TexelSet texels, const LineFormat& format)
      : block_(block), format_(format), moments_(moments_of(block, texels)) {
    static constexpr Row bit{1,   2,   4,    8,    16,   32,   64,    128,
                             256, 512, 1024, 2048, 4096, 8192, 16384, INT16_MIN};
    const auto set = static_cast<std::int16_t>(texels);
    MESHKILN_VECTOR_LOOP
    for (std::size_t i = 0; i < 16; ++i) member_[i] = (set & bit[i]) != 0 ? -1 : 0;
    for (std::size_t c = 0; c < 4; ++c) {
      if (format.bits[c] == 0) continue;
      const unsigned width = format.bits[c] + (format.p == PBit::none ? 0 : 1);
      channels_.of[c] = 1;
      highest_[c] = highest_[c + 4] = static_cast<float>((1U << width) - 1);
      // A decoder repeats the top bits below the others, which is this product, rounded down.
      widen_[c] = widen_[c + 4] =
          static_cast<float>(((1U << width) + 1) << 8U) / static_cast<float>(1U << 2 * width);
    }
  }

  [[nodiscard]] Line fit(int rounds) const {
    Line best{.error = INT_MAX};
    Ends ends = extremes();
    for (int round = 0;; ++round) {
      const StoredEnds stored = quantized(ends);
      if (round != 0 && stored.codes == best.ends) break;
      Row weights;
      const Line line = line_between(stored, weights);
      if (line.error >= best.error) break;
      best = line;
      if (round == rounds || best.error == 0) break;
      ends = least_squares(weights);
    }
    return best;
  }

 private:
  /// Of each texel, along `axis` from `origin`.
  [[nodiscard]] std::array<float, 16> positions(Lanes origin, Lanes axis) const {
    const float start = sum_of(origin * axis);
    const auto& reals = block_.reals;
    std::array<float, 16> along;
    MESHKILN_VECTOR_LOOP
    for (std::size_t i = 0; i < 16; ++i) {
      along[i] = (reals[0][i] * axis.of[0] + reals[1][i] * axis.of[1]) +
                 (reals[2][i] * axis.of[2] + reals[3][i] * axis.of[3]) - start;
    }
    return along;
  }

  [[nodiscard]] Ends extremes() const {
    const Covariance covariance = covariance_of(moments_, channels_);
    const Lanes axis = main_axis(covariance);
    const std::array<float, 16> along = positions(covariance.mean, axis);
    std::int16_t low = 0;
    std::int16_t high = 0;
    MESHKILN_VECTOR_LOOP
    for (std::size_t i = 0; i < 16; ++i) {
      const auto at = static_cast<std::int16_t>(static_cast<int>(along[i] * 32) & member_[i]);
      low = at < low ? at : low;
      high = at > high ? at : high;
    }
    return ends_of(covariance.mean + axis * (static_cast<float>(low) / 32),
                   covariance.mean + axis * (static_cast<float>(high) / 32));
  }

  /// To the nearest codes whose lowest `p_bits` bits, at most one, are `p`.
  [[nodiscard]] StoredEnds rounded(const Ends& ends, int p, int p_bits) const {
    StoredEnds stored;
    const float per_step = p_bits == 0 ? 1 : 0.5f;
    const float offset = 0.5f - static_cast<float>(p) * per_step;
    MESHKILN_VECTOR_LOOP
    for (std::size_t i = 0; i < 8; ++i) {
      const float top = highest_[i] * per_step;
      const auto last = static_cast<int>(top);
      const auto nearest = static_cast<int>(ends[i] * top * (1.0f / 255) + offset);
      stored.codes[i] = std::min(std::max(nearest, 0), last) << p_bits | p;
    }
    MESHKILN_VECTOR_LOOP
    for (std::size_t i = 0; i < 8; ++i) {
      stored.values[i] = static_cast<int>(static_cast<float>(stored.codes[i]) * widen_[i]);
      const float miss = (static_cast<float>(stored.values[i]) - ends[i]) * widen_[i];
      stored.errors[i] = miss * miss;
    }
    return stored;
  }

  [[nodiscard]] StoredEnds quantized(const Ends& ends) const {
    if (format_.p == PBit::none) return rounded(ends, 0, 0);
    // Only odd codes reach 255, and only even ones 0.
    const bool has_alpha = format_.bits[3] != 0;
    if (has_alpha && moments_[3] == 255 * moments_[count_moment]) {
      return rounded(ends, 1, 1);
    }
    StoredEnds even = rounded(ends, 0, 1);
    if (has_alpha && moments_[3] == 0) return even;
    const StoredEnds odd = rounded(ends, 1, 1);
    std::array<float, 2> gain{};
    for (std::size_t i = 0; i < 4; ++i) {
      gain[0] += even.errors[i] - odd.errors[i];
      gain[1] += even.errors[i + 4] - odd.errors[i + 4];
    }
    if (format_.p == PBit::shared) gain[0] = gain[1] = gain[0] + gain[1];
    for (std::size_t end = 0; end < 2; ++end) {
      const StoredEnds& better = gain[end] > 0 ? odd : even;
      for (std::size_t i = end * 4; i < end * 4 + 4; ++i) {
        even.codes[i] = better.codes[i];
        even.values[i] = better.values[i];
      }
    }
    return even;
  }

  /// `weights` gets how far each texel lies towards the second end, in 64ths.
  [[nodiscard]] Line line_between(const StoredEnds& ends, Row& weights) const {
    Lanes first;
    Lanes span;
    for (std::size_t c = 0; c < 4; ++c) {
      first.of[c] = static_cast<float>(ends.values[c]);
      span.of[c] = static_cast<float>(ends.values[c + 4] - ends.values[c]);
    }
    const auto last = static_cast<std::int16_t>((1 << format_.index_bits) - 1);
    const float scale = static_cast<float>(last) / std::max(sum_of(span * span), 1.0f);
    const std::array<float, 16> along = positions(first, span * scale);
    const auto step = static_cast<std::int16_t>((64 * 256 + last / 2) / last);

    Line line{.ends = ends.codes};
    Row shares;
    MESHKILN_VECTOR_LOOP
    for (std::size_t i = 0; i < 16; ++i) {
      const auto nearest = static_cast<std::int16_t>(static_cast<int>(along[i] * 2 + 1) >> 1);
      const std::int16_t above = nearest < 0 ? std::int16_t{0} : nearest;
      line.indices[i] = static_cast<std::int16_t>((above > last ? last : above) & member_[i]);
      shares[i] =
          static_cast<std::int16_t>(static_cast<std::int16_t>(line.indices[i] * step + 128) >> 8);
    }
    for (std::size_t c = 0; c < 4; ++c) {
      if (format_.bits[c] == 0) continue;
      const auto start = static_cast<std::int16_t>(ends.values[c] * 64 + 32);
      const auto rise = static_cast<std::int16_t>(ends.values[c + 4] - ends.values[c]);
      MESHKILN_VECTOR_LOOP
      for (std::size_t i = 0; i < 16; ++i) {
        const auto blend = static_cast<std::int16_t>(start + rise * shares[i]);
        const auto miss =
            static_cast<std::int16_t>(((blend >> 6) - block_.values[c][i]) & member_[i]);
        line.error += miss * miss;
      }
    }
    weights = shares;
    return line;
  }

  [[nodiscard]] Ends least_squares(const Row& weights) const {
    const auto dot = [&](const Row& other) {
      int sum = 0;
      MESHKILN_VECTOR_LOOP
      for (std::size_t i = 0; i < 16; ++i) sum += weights[i] * other[i];
      return static_cast<float>(sum);
    };
    const float count = moments_[count_moment];
    const float sum = -dot(member_);
    const float variance = dot(weights) * count - sum * sum;
    const Lanes mean = sums_of(moments_) * (1 / count);
    if (variance == 0) return ends_of(mean, mean);
    const auto& values = block_.values;
    const Lanes products{{dot(values[0]), dot(values[1]), dot(values[2]), dot(values[3])}};
    const Lanes slope = (products * count - sums_of(moments_) * sum) * (1 / variance);
    const Lanes first = mean - slope * (sum / count);
    return ends_of(first, first + slope * 64);
  }

  const Block& block_;
  const LineFormat& format_;
  Moments moments_;
  /// All bits set for the line's texels.
  alignas(16) Row member_;
  Lanes channels_;
  // Zero for the channels that are left out.
  Ends highest_{};
  Ends widen_{};
};

// A covariance's trace is the sum of its eigenvalues, and its Frobenius norm is close to the
// largest of them.

void add_spreads_of(const Block& block, const std::array<TexelSet, 64>& subset, Spreads& spreads) {
  std::array<Moments, 64> all;
  for (std::size_t i = 0; i < 64; ++i) all[i] = moments_of(block, subset[i]);
  for (std::size_t i = 0; i < 64; ++i) {
    const Moments& m = all[i];
    // The last is zero. Reading all sixteen lets compilers load them as vectors.
    const float share = 1 / (m[count_moment] + m[15]);
    const auto about_mean = [&](std::size_t product, std::size_t a, std::size_t b) {
      return m[product] - m[a] * share * m[b];
    };
    const auto squared = [&](std::size_t product, std::size_t a, std::size_t b) {
      return about_mean(product, a, b) * about_mean(product, a, b);
    };
    const float own = (squared(4, 0, 0) + squared(5, 1, 1)) + (squared(6, 2, 2) + squared(7, 3, 3));
    const float mixed = (squared(8, 0, 1) + squared(9, 1, 2)) +
                        (squared(10, 2, 3) + squared(11, 3, 0)) +
                        (squared(12, 0, 2) + squared(13, 1, 3));
    spreads.total[i] +=
        (about_mean(4, 0, 0) + about_mean(5, 1, 1)) + (about_mean(6, 2, 2) + about_mean(7, 3, 3));
    spreads.along[i] += std::sqrt(own + 2 * mixed);
  }
}

// The same code once more, for the compiler to vectorise twice as wide.
#ifdef MESHKILN_AVX2
MESHKILN_FLATTEN MESHKILN_SIMD void add_spreads_wide(const Block& block,
                                                     const std::array<TexelSet, 64>& subset,
                                                     Spreads& spreads) {
  add_spreads_of(block, subset, spreads);
}

MESHKILN_FLATTEN MESHKILN_SIMD Line fit_line_wide(const Block& block, TexelSet texels,
                                                  const LineFormat& format, int rounds) {
  return LineFitter(block, texels, format).fit(rounds);
}
#endif

}  // namespace

Block::Block(const std::array<std::uint8_t, 64>& rgba) {
  for (std::size_t i = 0; i < 16; ++i) {
    for (std::size_t c = 0; c < 4; ++c) reals[c][i] = values[c][i] = rgba[i * 4 + c];
  }
  for (std::size_t i = 0; i < 16; ++i) {
    const float r = reals[0][i];
    const float g = reals[1][i];
    const float b = reals[2][i];
    const float a = reals[3][i];
    const Moments own{r,     g,     b,     a,     r * r, g * g, b * b, a * a,
                      r * g, g * b, b * a, a * r, r * b, g * a, 1,     0};
    std::array<Moments, 16>& sets = row_moments[i / 4];
    const std::size_t bit = std::size_t{1} << i % 4;
    if (bit == 1) sets[0] = {};
    for (std::size_t set = 0; set < bit; ++set) sets[bit + set] = sets[set] + own;
  }
}

void Block::add_spreads(const std::array<TexelSet, 64>& subset, Spreads& spreads) const {
#ifdef MESHKILN_AVX2
  if (platform::has_simd()) return add_spreads_wide(*this, subset, spreads);
#endif
  add_spreads_of(*this, subset, spreads);
}

float Block::residual_without(std::size_t channel) const {
  Lanes others{{1, 1, 1, 1}};
  others.of[channel] = 0;
  const Covariance c = covariance_of(moments_of(*this, all_texels), others);
  return sum_of(c.own) -
         std::sqrt(sum_of(c.own * c.own + c.next * c.next * 2 + c.opposite * c.opposite));
}

Line fit_line(const Block& block, TexelSet texels, const LineFormat& format, int rounds) {
#ifdef MESHKILN_AVX2
  if (platform::has_simd()) return fit_line_wide(block, texels, format, rounds);
#endif
  return LineFitter(block, texels, format).fit(rounds);
}

}  // namespace meshkiln::bc7
