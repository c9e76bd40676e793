#include "codecs/mips.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/portable_math.hpp"
#include "meshkiln/math.hpp"

namespace meshkiln {
namespace {

struct SrgbTables {
  /// Fine enough that every sRGB value survives the way there and back.
  static constexpr std::size_t steps = 8192;
  /// From 0 to 1.
  std::array<float, 256> to_linear{};
  std::array<std::uint8_t, steps + 1> from_linear{};

  SrgbTables() {
    const auto decode = [](double value) {
      const double unit = value / 255;
      return unit <= 0.04045 ? unit / 12.92 : portable::pow((unit + 0.055) / 1.055, 2.4);
    };
    std::size_t step = 0;
    for (int value = 0; value < 256; ++value) {
      to_linear[value] = static_cast<float>(decode(value));
      const double end = decode(value + 0.5) * steps;
      for (; step <= steps && static_cast<double>(step) < end; ++step) {
        from_linear[step] = static_cast<std::uint8_t>(value);
      }
    }
  }
};

const SrgbTables& srgb_tables() {
  static const SrgbTables tables;
  return tables;
}

/// `value` is not negative, so this rounds to the nearest, and without a call to the C library.
int nearest(float value) { return (static_cast<int>(value * 2) + 1) / 2; }

std::uint8_t to_byte(float value) {
  return static_cast<std::uint8_t>(std::min(nearest(value), 255));
}

/// The texels along one axis that a texel of the next mip covers, and their shares.
struct Taps {
  std::size_t count = 1;
  std::array<float, 3> shares{1};
};

Taps taps_of(std::uint32_t side, std::uint32_t position) {
  if (side == 1) return {};
  if (side % 2 == 0) return {2, {0.5f, 0.5f}};
  const std::uint32_t half = side / 2;
  const auto share = [&](std::uint32_t part) {
    return static_cast<float>(part) / static_cast<float>(side);
  };
  return {3, {share(half - position), share(half), share(position + 1)}};
}

template <Averaging How>
class Mean {
 public:
  explicit Mean(const SrgbTables& tables) : tables_(tables) {}

  void add(const std::uint8_t* texel, float share) {
    const auto alpha = static_cast<float>(texel[3]);
    alpha_ += alpha * share;
    if constexpr (How == Averaging::srgb) {
      // The 1 keeps the colour of areas that are wholly transparent.
      const float weight = share * (alpha + 1);
      const auto& linear = tables_.to_linear;
      sum_ += Vec3{linear[texel[0]], linear[texel[1]], linear[texel[2]]} * weight;
    } else {
      sum_ += Vec3{static_cast<float>(texel[0]), static_cast<float>(texel[1]),
                   static_cast<float>(texel[2])} *
              share;
    }
  }

  void store(std::uint8_t* texel) const {
    Vec3 value = sum_;
    if constexpr (How == Averaging::srgb) value = value * (SrgbTables::steps / (alpha_ + 1));
    if constexpr (How == Averaging::normal) {
      constexpr Vec3 zero{127.5f, 127.5f, 127.5f};
      value = normalize(value - zero, {0, 0, 1}) * 127.5f + zero;
    }
    texel[0] = encode(value.x);
    texel[1] = encode(value.y);
    texel[2] = encode(value.z);
    texel[3] = to_byte(alpha_);
  }

 private:
  [[nodiscard]] std::uint8_t encode(float value) const {
    if (How != Averaging::srgb) return to_byte(value);
    return tables_.from_linear[std::min<std::size_t>(nearest(value), SrgbTables::steps)];
  }

  const SrgbTables& tables_;
  Vec3 sum_;
  float alpha_ = 0;
};

template <Averaging How>
void halve(const Pixels& from, Pixels& to) {
  const SrgbTables& tables = srgb_tables();
  const std::size_t pitch = std::size_t{from.size.width} * 4;
  std::uint8_t* out = to.rgba.data();
  for (std::uint32_t y = 0; y < to.size.height; ++y) {
    const Taps rows = taps_of(from.size.height, y);
    const std::uint8_t* corner = from.rgba.data() + 2 * pitch * y;
    for (std::uint32_t x = 0; x < to.size.width; ++x, corner += 8, out += 4) {
      const Taps columns = taps_of(from.size.width, x);
      Mean<How> mean(tables);
      for (std::size_t row = 0; row < rows.count; ++row) {
        for (std::size_t column = 0; column < columns.count; ++column) {
          mean.add(corner + row * pitch + column * 4, rows.shares[row] * columns.shares[column]);
        }
      }
      mean.store(out);
    }
  }
}

/// Calls `take(texel, share)` for those of `from` along one axis that `position` of `to` covers.
template <class Take>
void for_covered(std::uint64_t from, std::uint64_t to, std::uint64_t position, const Take& take) {
  const std::uint64_t begin = position * from;
  for (std::uint64_t texel = begin / to; texel * to < begin + from; ++texel) {
    const std::uint64_t part =
        std::min((texel + 1) * to, begin + from) - std::max(texel * to, begin);
    take(static_cast<std::size_t>(texel), static_cast<float>(part) / static_cast<float>(from));
  }
}

template <Averaging How>
void average_areas(const Pixels& from, Pixels& to) {
  std::uint8_t* out = to.rgba.data();
  for (std::uint32_t y = 0; y < to.size.height; ++y) {
    for (std::uint32_t x = 0; x < to.size.width; ++x, out += 4) {
      Mean<How> mean(srgb_tables());
      for_covered(from.size.height, to.size.height, y, [&](std::size_t row, float height) {
        for_covered(from.size.width, to.size.width, x, [&](std::size_t column, float width) {
          mean.add(from.rgba.data() + (row * from.size.width + column) * 4, width * height);
        });
      });
      mean.store(out);
    }
  }
}

}  // namespace

Pixels shrink_to(const Pixels& pixels, ImageSize size, Averaging averaging) {
  Pixels shrunk(size);
  if (averaging == Averaging::plain) average_areas<Averaging::plain>(pixels, shrunk);
  if (averaging == Averaging::srgb) average_areas<Averaging::srgb>(pixels, shrunk);
  if (averaging == Averaging::normal) average_areas<Averaging::normal>(pixels, shrunk);
  return shrunk;
}

ImageSize mip_extent(ImageSize size, std::size_t level) {
  return {std::max(size.width >> level, 1U), std::max(size.height >> level, 1U)};
}

Pixels half_size(const Pixels& pixels, Averaging averaging) {
  Pixels half(mip_extent(pixels.size, 1));
  if (averaging == Averaging::plain) halve<Averaging::plain>(pixels, half);
  if (averaging == Averaging::srgb) halve<Averaging::srgb>(pixels, half);
  if (averaging == Averaging::normal) halve<Averaging::normal>(pixels, half);
  return half;
}

void srgb_to_linear(Pixels& pixels) {
  const SrgbTables& tables = srgb_tables();
  for (std::size_t i = 0; i < pixels.rgba.size(); ++i) {
    if (i % 4 != 3) pixels.rgba[i] = to_byte(tables.to_linear[pixels.rgba[i]] * 255);
  }
}

}  // namespace meshkiln
