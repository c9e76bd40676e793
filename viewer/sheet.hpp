#pragma once

#include <cstddef>
#include <string_view>

#include "bitmap.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln::viewer {

/// Pictures of one size in a grid, filled row by row.
class Sheet {
 public:
  /// About as many columns as rows, in whole runs of `run` cells. Fails with `limit_exceeded`.
  [[nodiscard]] static Result<Sheet> create(Size cell, std::size_t runs, std::size_t run);

  void paste(std::size_t cell, const Bitmap& picture);
  /// Writes on a line counted from the cell's bottom. Text that is too long loses its start, and
  /// what is not ASCII becomes question marks.
  void label(std::size_t cell, std::string_view text, std::uint32_t line = 0);

  [[nodiscard]] const Bitmap& pixels() const { return pixels_; }

 private:
  Sheet(Size cell, Size whole);
  [[nodiscard]] std::uint8_t* texel(std::size_t cell, std::size_t x, std::size_t y);

  Size cell_;
  Bitmap pixels_;
};

}  // namespace meshkiln::viewer
