#include "input/vertex_colors.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cstdint>

#include "core/parallel.hpp"
#include "core/srgb.hpp"

namespace meshkiln {
namespace {

/// Most colours were bytes once, so a file holds 256 values, each rounded in its writer's own way.
/// Remembering the last value near each of them spares nearly every power, and changes no result.
class LinearLevels {
 public:
  float operator()(float encoded) {
    // Each of the 256 values lies near the middle of its own place.
    const float place = std::clamp(encoded, 0.0f, 1.0f) * 255 + 0.5f;
    Level& level = levels_[static_cast<std::uint8_t>(place)];
    if (level.encoded != encoded) level = {encoded, std::min(srgb_to_linear(encoded), FLT_MAX)};
    return level.linear;
  }

 private:
  struct Level {
    float encoded = 0;
    float linear = 0;
  };
  std::array<Level, 256> levels_{};
};

}  // namespace

void make_colors_linear(std::span<float> colors, std::size_t components, const Executor& executor) {
  constexpr std::size_t colors_per_task = std::size_t{1} << 16;
  const auto convert = [&](std::size_t begin, std::size_t end) {
    LinearLevels linear;
    for (std::size_t i = begin; i < end; ++i) {
      for (float& value : colors.subspan(i * components, 3)) value = linear(value);
    }
  };
  parallel_ranges(executor, colors.size() / components, colors_per_task, convert);
}

}  // namespace meshkiln
