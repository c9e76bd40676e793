#pragma once

// Nearly all of an ASCII file is facets in the one form that the format describes. They are read
// here, on threads where there are many. The general parser takes any other, and alone reports
// faults.

#include <cstddef>
#include <deque>
#include <string_view>
#include <vector>

#include "meshkiln/executor.hpp"
#include "meshkiln/math.hpp"

namespace meshkiln::stl {

class PlainFacets {
 public:
  PlainFacets(std::string_view text, const Executor& executor) : text_(text), executor_(executor) {}

  /// Appends the corners of some or all of the plain facets that follow one another from `offset`
  /// on, and returns the offset after them. Each call starts further on than the last.
  std::size_t append(std::size_t offset, std::vector<Vec3>& corners);

 private:
  struct Piece {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::vector<Vec3> corners{};
  };

  void read_ahead(std::size_t offset);

  std::string_view text_;
  const Executor& executor_;
  /// Each starts at a guess, and is used only if the parser gets to just there.
  std::deque<Piece> ahead_;
  std::size_t guessed_until_ = 0;
};

}  // namespace meshkiln::stl
