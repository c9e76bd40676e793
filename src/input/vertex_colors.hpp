#pragma once

#include <cstddef>
#include <span>

#include "meshkiln/executor.hpp"

namespace meshkiln {

/// Turns finite sRGB colours of 3 or 4 `components` into finite linear ones. Alpha stays.
void make_colors_linear(std::span<float> colors, std::size_t components, const Executor& executor);

}  // namespace meshkiln
