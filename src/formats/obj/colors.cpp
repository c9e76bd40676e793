#include <algorithm>
#include <atomic>
#include <charconv>
#include <cmath>
#include <span>

#include "core/parallel.hpp"
#include "core/rounding.hpp"
#include "formats/obj/chunk_parser.hpp"
#include "input/vertex_colors.hpp"

namespace meshkiln::obj {
namespace {

std::span<float> values_of(Buffer<Vec3>& colors, const Chunk& chunk) {
  return {reinterpret_cast<float*>(colors.data() + chunk.before.positions),
          3 * chunk.counts.positions};
}

/// Some scanners write colours from 0 to 255, which shows as whole numbers with some above 1.
/// Returns the value that stands for full intensity.
float find_range(Buffer<Vec3>& colors, const std::vector<Chunk>& chunks, ReadContext& context) {
  std::atomic<bool> in_range = true;
  std::atomic<bool> in_bytes = true;
  const auto survey = [&](std::span<const float> values) {
    if (std::ranges::any_of(values, is_beyond_unit_range)) in_range = false;
    if (std::ranges::any_of(values, [](float v) { return v < 0 || v > 255 || v > std::floor(v); }))
      in_bytes = false;
  };
  parallel_for(context.executor(), chunks.size(), [&](std::size_t i) {
    if (chunks[i].has_colors) survey(values_of(colors, chunks[i]));
    survey(chunks[i].alphas.span());
  });
  if (!in_range && !in_bytes)
    context.warn(diagnose(Code::color_out_of_range, "vertex colours lie outside 0 to 1"));
  return !in_range && in_bytes ? 255 : 1;
}

float settled(float value, float full) { return std::isnan(value) ? 1 : value / full; }

void add_alphas(Vertices& vertices, const std::vector<Chunk>& chunks, float full,
                const Executor& executor) {
  vertices.colors_with_alpha = Buffer<Vec4>(vertices.colors.size());
  parallel_for(executor, chunks.size(), [&](std::size_t i) {
    const Chunk& chunk = chunks[i];
    for (std::size_t v = 0; v < chunk.counts.positions; ++v) {
      const Vec3 color = vertices.colors[chunk.before.positions + v];
      vertices.colors_with_alpha[chunk.before.positions + v] = {
          color.x, color.y, color.z, chunk.alphas.empty() ? 1 : settled(chunk.alphas[v], full)};
    }
  });
  vertices.colors = {};
}

/// Two hexadecimal digits each for a mask, red, green and blue.
constexpr std::size_t digits_per_vertex = 8;

Vec3 painted_color(std::string_view digits) {
  const auto channel = [&](std::size_t at) {
    std::uint8_t value = UINT8_MAX;
    std::from_chars(digits.data() + at, digits.data() + at + 2, value, 16);
    return static_cast<float>(value) / UINT8_MAX;
  };
  return {channel(2), channel(4), channel(6)};
}

/// A block of lines colours the vertices that lead up to it.
void apply_paint(std::span<Vec3> colors, std::span<const Paint> lines) {
  for (auto line = lines.begin(); line != lines.end();) {
    const std::size_t end = line->positions_before;
    std::vector<Vec3> block;
    for (; line != lines.end() && line->positions_before == end; ++line) {
      for (std::string_view rest = line->digits; rest.size() >= digits_per_vertex;
           rest.remove_prefix(digits_per_vertex)) {
        block.push_back(painted_color(rest));
      }
    }
    const std::size_t count = std::min(block.size(), end);
    std::copy_n(block.data(), count, colors.data() + (end - count));
  }
}

}  // namespace

void settle_colors(Vertices& vertices, const std::vector<Chunk>& chunks, ReadContext& context) {
  Buffer<Vec3>& colors = vertices.colors;
  std::vector<Paint> paint;
  for (const Chunk& chunk : chunks)
    paint.insert(paint.end(), chunk.paint.begin(), chunk.paint.end());
  if (drops_colors(context.options()) ||
      (paint.empty() && std::ranges::none_of(chunks, &Chunk::has_colors))) {
    colors = {};
    return;
  }
  const float full = find_range(colors, chunks, context);
  parallel_for(context.executor(), chunks.size(), [&](std::size_t i) {
    for (float& value : values_of(colors, chunks[i]))
      value = chunks[i].has_colors ? settled(value, full) : 1;
  });
  apply_paint(colors.span(), paint);
  if (reads_srgb_colors(context.options())) {
    make_colors_linear({reinterpret_cast<float*>(colors.data()), 3 * colors.size()}, 3,
                       context.executor());
  }
  if (std::ranges::any_of(chunks, [](const Chunk& chunk) { return !chunk.alphas.empty(); }))
    add_alphas(vertices, chunks, full, context.executor());
}

}  // namespace meshkiln::obj
