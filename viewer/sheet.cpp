#include "sheet.hpp"

#include <stb_easy_font.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "meshkiln/details.hpp"
#include "meshkiln/limits.hpp"

namespace meshkiln::viewer {
namespace {

constexpr int margin = 4;
constexpr int line_height = 12;

/// stb_easy_font draws a letter as rectangles, each given by its corners from the top left.
struct Corner {
  float x, y, z;
  std::uint32_t color;
};
using Stroke = std::array<Corner, 4>;

std::string fit_text(std::string_view text, int width) {
  std::string shown(text);
  std::ranges::replace_if(
      shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  while (shown.size() > 3 && stb_easy_font_width(shown.data()) > width) shown.replace(0, 3, "..");
  return shown;
}

}  // namespace

Result<Sheet> Sheet::create(Size cell, std::size_t runs, std::size_t run) {
  const std::size_t cells = runs * run;
  auto columns = static_cast<std::size_t>(std::ceil(std::sqrt(static_cast<double>(cells))));
  if (runs > 1) columns = (columns + run - 1) / run * run;
  const auto side = [](std::uint64_t count, std::uint64_t each) {
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(count * each, UINT32_MAX));
  };
  const Size whole{side(columns, cell.width), side((cells + columns - 1) / columns, cell.height)};
  const std::uint64_t longest = std::max(whole.width, whole.height);
  const std::uint64_t allowed = Limits().image_side;
  if (longest <= allowed) return Sheet(cell, whole);
  Diagnostic error =
      diagnose(LimitExceeded{.limit = "image_side", .needed = longest, .allowed = allowed});
  error.hint = "choose a smaller --size, or fewer pictures";
  return fail(std::move(error));
}

Sheet::Sheet(Size cell, Size whole) : cell_(cell), pixels_(whole) {
  for (std::size_t i = 0; i < pixels_.rgba.size(); ++i) pixels_.rgba[i] = i % 4 == 3 ? 255 : 24;
}

std::uint8_t* Sheet::texel(std::size_t cell, std::size_t x, std::size_t y) {
  const std::size_t columns = pixels_.size.width / cell_.width;
  const std::size_t row = cell / columns * cell_.height + y;
  return &pixels_.rgba[(row * pixels_.size.width + cell % columns * cell_.width + x) * 4];
}

void Sheet::paste(std::size_t cell, const Bitmap& picture) {
  const std::size_t row_bytes = std::size_t{cell_.width} * 4;
  for (std::size_t y = 0; y < cell_.height; ++y) {
    std::copy_n(&picture.rgba[y * row_bytes], row_bytes, texel(cell, 0, y));
  }
}

void Sheet::label(std::size_t cell, std::string_view text, std::uint32_t line) {
  const auto width = static_cast<int>(cell_.width);
  const int top = static_cast<int>(cell_.height - (line + 1) * line_height);
  if (top < 0) return;
  std::string shown = fit_text(text, width - 2 * margin);
  constexpr std::size_t strokes_per_letter = 32;
  std::vector<Stroke> strokes(shown.size() * strokes_per_letter);
  strokes.resize(stb_easy_font_print(margin, static_cast<float>(top), shown.data(), nullptr,
                                     strokes.data(),
                                     static_cast<int>(strokes.size() * sizeof(Stroke))));
  for (const Stroke& stroke : strokes) {
    const int right = std::min(static_cast<int>(stroke[2].x), width);
    const int bottom = std::min(static_cast<int>(stroke[2].y), static_cast<int>(cell_.height));
    for (auto y = static_cast<int>(stroke[0].y); y < bottom; ++y) {
      for (auto x = static_cast<int>(stroke[0].x); x < right; ++x) {
        std::fill_n(texel(cell, x, y), 3, 235);
      }
    }
  }
}

}  // namespace meshkiln::viewer
