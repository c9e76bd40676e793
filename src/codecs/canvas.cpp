#include "codecs/canvas.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "core/srgb.hpp"

namespace meshkiln {
namespace {

/// NaN becomes zero.
template <class Sample>
Sample nearest_sample(float value) {
  constexpr float highest = std::numeric_limits<Sample>::max();
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is not negative.
  return static_cast<Sample>((value > 0 ? std::min(value, 1.0f) : 0) * highest + 0.5f);
}

/// By a table, since a power for each sample would cost more than decoding does.
float srgb_by_table(float linear) {
  static const std::vector<float> table = [] {
    std::vector<float> encoded(UINT16_MAX + 1);
    for (std::size_t i = 0; i < encoded.size(); ++i) {
      encoded[i] = linear_to_srgb(static_cast<float>(i) / UINT16_MAX);
    }
    return encoded;
  }();
  return table[nearest_sample<std::uint16_t>(linear)];
}

FloatTexel as_used(FloatTexel texel, StoredAs stored, TextureUse use) {
  if (stored.premultiplied && texel[3] > 0 && texel[3] < 1) {
    for (std::size_t i = 0; i < 3; ++i) texel[i] /= texel[3];
  }
  if (stored.two_channels && use == TextureUse::normal) {
    const float x = texel[0] * 2 - 1;
    const float y = texel[1] * 2 - 1;
    texel[2] = std::sqrt(std::max(1 - x * x - y * y, 0.0f)) / 2 + 0.5f;
  }
  if (stored.linear && use == TextureUse::color) {
    for (std::size_t i = 0; i < 3; ++i) texel[i] = srgb_by_table(texel[i]);
  }
  return texel;
}

}  // namespace

void Canvas::write(std::size_t x, std::size_t y, std::span<const FloatTexel> texels,
                   StoredAs stored) {
  if (x >= size_.width || y >= size_.height) return;
  const std::size_t row = (stored.bottom_up ? size_.height - 1 - y : y) * size_.width;
  const std::size_t end = std::min<std::size_t>(x + texels.size(), size_.width);
  const auto fill = [&]<class Sample>(Sample* rgba) {
    for (std::size_t at = x; at < end; ++at) {
      const FloatTexel texel = as_used(texels[at - x], stored, use_);
      Sample* out = rgba + 4 * (row + (stored.right_to_left ? size_.width - 1 - at : at));
      for (const float value : texel) *out++ = nearest_sample<Sample>(value);
    }
  };
  if (narrow_ != nullptr) return fill(narrow_->rgba.data());
  fill(wide_->rgba.data());
}

float small_float(std::uint32_t bits, unsigned mantissa_bits) {
  const std::uint32_t one = 1U << mantissa_bits;
  const std::uint32_t exponent = bits >> mantissa_bits & 31U;
  const std::uint32_t mantissa = bits % one + (exponent == 0 ? 0 : one);
  const float size = static_cast<float>(std::uint64_t{mantissa} << std::max(exponent, 1U)) /
                     static_cast<float>(one << 15U);
  return (bits >> mantissa_bits & 32U) != 0 ? -size : size;
}

}  // namespace meshkiln
