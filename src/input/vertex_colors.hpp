#pragma once

#include <cstddef>
#include <span>

#include "meshkiln/executor.hpp"
#include "meshkiln/load_options.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln {

/// Whether a format other than glTF has colours to make linear.
[[nodiscard]] inline bool reads_srgb_colors(const LoadOptions& options) {
  return options.vertex_colors == VertexColors::automatic ||
         options.vertex_colors == VertexColors::srgb;
}

/// `load` drops the colours of any format. A reader that asks too splits no vertex over them, and
/// does not warn of their values.
[[nodiscard]] inline bool drops_colors(const LoadOptions& options) {
  return options.vertex_colors == VertexColors::drop;
}

/// Turns finite sRGB colours of 3 or 4 `components` into finite linear ones. Alpha stays.
void make_colors_linear(std::span<float> colors, std::size_t components, const Executor& executor);

/// The same for every colour set of a valid scene, with its morph offsets. They become floats.
void make_colors_linear(Scene& scene, const Executor& executor);

void remove_colors(Scene& scene);

}  // namespace meshkiln
