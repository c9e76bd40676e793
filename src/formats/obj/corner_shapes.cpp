#include "formats/obj/corner_shapes.hpp"

#include <bit>

namespace meshkiln::obj {

bool CornerShapes::learn(std::size_t slot, std::uint64_t key) {
  constexpr int longest = 29;
  std::uint64_t signs = key >> 33;
  std::uint64_t ends = key - (signs << 33);
  const int length = 63 - std::countl_zero(ends);
  if (length > longest) return false;

  CornerShape shape{};
  shape.sources.fill(-1);
  int start = 0;
  for (const int lane : {0, 1, 3}) {
    if (ends == 0) break;
    const int end = std::countr_zero(ends);
    const int first_digit = start + static_cast<int>(signs >> start & 1);
    if (end - first_digit > 8 || (first_digit == end && (lane == 0 || start != end))) return false;
    shape.negative[lane] = start - first_digit;
    if (first_digit != end) shape.present |= 1 << lane;
    for (int at = first_digit; at < end; ++at) {
      const int its_lane = lane == 1 && at >= 16 ? 2 : lane;
      shape.sources[8 * its_lane + 8 - (end - at)] =
          static_cast<std::int8_t>(its_lane < 2 ? at : at + 16 - length);
    }
    signs &= ~(std::uint64_t{1} << start);
    ends &= ends - 1;
    start = end + 1;
  }
  if (ends != 0 || signs != 0) return false;
  keys_[slot] = key;
  shapes_[slot] = shape;
  return true;
}

}  // namespace meshkiln::obj
