#include "input/byte_masks.hpp"

namespace meshkiln {

constinit const std::array<RepeatedByte, 128> repeated_bytes = [] {
  std::array<RepeatedByte, 128> all{};
  for (std::size_t i = 0; i < all.size(); ++i) all[i].bytes.fill(static_cast<char>(i));
  return all;
}();

}  // namespace meshkiln
