#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>

namespace meshkiln {

/// `count` elements of `size` bytes. A `from_stride` of zero repeats one element.
struct StridedCopy {
  const std::byte* from = nullptr;
  std::size_t from_stride = 0;
  std::byte* to = nullptr;
  std::size_t to_stride = 0;
  std::size_t size = 0;
  std::size_t count = 0;
};

inline void copy_strided(const StridedCopy& copy) {
  const auto each = [copy](auto size) {
    for (std::size_t i = 0; i < copy.count; ++i) {
      std::memcpy(copy.to + i * copy.to_stride, copy.from + i * copy.from_stride, size);
    }
  };
  // A size that is known when compiling makes each copy one or two moves instead of a call.
  switch (copy.size) {
    case 4:
      return each(std::integral_constant<std::size_t, 4>());
    case 8:
      return each(std::integral_constant<std::size_t, 8>());
    case 12:
      return each(std::integral_constant<std::size_t, 12>());
    case 16:
      return each(std::integral_constant<std::size_t, 16>());
    default:
      return each(copy.size);
  }
}

}  // namespace meshkiln
