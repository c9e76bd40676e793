#include "formats/gltf/read/scan.hpp"

#include <algorithm>
#include <cstring>

#include "core/platform/machine.hpp"
#include "core/prefetch.hpp"
#include "core/simd.hpp"

namespace meshkiln::gltf::read {
namespace {

std::uint32_t mask_for(const Elements& elements, std::uint32_t float_mask) {
  return elements.format.type == ComponentType::f32 ? float_mask : all_bits;
}

/// Calls `scan` with a zero of the unsigned type that is as wide as a component.
template <class Scan>
std::uint32_t with_component_type(const Elements& elements, const Scan& scan) {
  const std::size_t width = size_of(elements.format.type);
  if (width == 4) return scan(std::uint32_t{});
  return width == 2 ? scan(std::uint16_t{}) : scan(std::uint8_t{});
}

template <class T>
std::uint32_t largest_of_each(const Elements& elements, std::uint32_t mask) {
  std::uint32_t largest = 0;
  for (std::size_t i = 0; i < elements.count; ++i) {
    const std::byte* const element = elements.first + i * elements.stride;
    for (std::size_t c = 0; c < elements.format.components; ++c) {
      T value;
      std::memcpy(&value, element + c * sizeof(T), sizeof(T));
      largest = std::max(largest, value & mask);
    }
  }
  return largest;
}

#if MESHKILN_HAS_SIMD

constexpr std::size_t vector_bytes = sizeof(simd::V256);

MESHKILN_SIMD inline simd::V256 load(const std::byte* first, simd::V256 mask) {
  return simd::bit_and(simd::load_256(first), mask);
}

/// Without gaps, elements need not be told apart, and the last vector may overlap the one before.
template <class T>
MESHKILN_SIMD std::uint32_t largest_of_dense(const std::byte* first, std::size_t size,
                                             std::uint32_t mask) {
  const simd::V256 wanted = simd::repeat_256<32>(static_cast<int>(mask));
  simd::V256 largest = load(first + size - vector_bytes, wanted);
  for (std::size_t offset = 0; offset + vector_bytes < size; offset += vector_bytes) {
    prefetch(first + offset, 2048);
    largest = simd::larger<8 * sizeof(T)>(largest, load(first + offset, wanted));
  }
  return simd::largest_lane<8 * sizeof(T)>(largest);
}

/// Takes a vector at each element while one fits, and ignores its bytes beyond the element.
template <class T>
MESHKILN_SIMD std::uint32_t largest_of_spaced(Elements elements, std::uint32_t mask) {
  const simd::V256 positions = simd::from_64s(0x0706050403020100, 0x0F0E0D0C0B0A0908,
                                              0x1716151413121110, 0x1F1E1D1C1B1A1918);
  const simd::V256 used = simd::repeat_256<8>(static_cast<int>(elements.format.size()));
  const simd::V256 wanted = simd::bit_and(simd::repeat_256<32>(static_cast<int>(mask)),
                                          simd::greater_signed_8(used, positions));
  const std::size_t vectors = (elements.extent() - vector_bytes) / elements.stride + 1;
  simd::V256 largest = simd::repeat_256<8>(0);
  for (std::size_t i = 0; i < vectors; ++i) {
    largest =
        simd::larger<8 * sizeof(T)>(largest, load(elements.first + i * elements.stride, wanted));
  }
  if (vectors == elements.count) return simd::largest_lane<8 * sizeof(T)>(largest);
  elements.first += vectors * elements.stride;
  elements.count -= vectors;
  return std::max(simd::largest_lane<8 * sizeof(T)>(largest), largest_of_each<T>(elements, mask));
}

template <class T>
std::uint32_t largest_simd(const Elements& elements, std::uint32_t mask) {
  const std::size_t element_size = elements.format.size();
  if (elements.extent() < vector_bytes) return largest_of_each<T>(elements, mask);
  if (elements.stride == element_size)
    return largest_of_dense<T>(elements.first, elements.extent(), mask);
  return element_size > vector_bytes ? largest_of_each<T>(elements, mask)
                                     : largest_of_spaced<T>(elements, mask);
}

#endif

}  // namespace

std::uint32_t largest_bits_scalar(const Elements& elements, std::uint32_t float_mask) {
  return with_component_type(elements, [&](auto zero) {
    return largest_of_each<decltype(zero)>(elements, mask_for(elements, float_mask));
  });
}

std::uint32_t largest_bits(const Elements& elements, std::uint32_t float_mask) {
#if MESHKILN_HAS_SIMD
  if (elements.count != 0 && platform::has_simd()) {
    return with_component_type(elements, [&](auto zero) {
      return largest_simd<decltype(zero)>(elements, mask_for(elements, float_mask));
    });
  }
#endif
  return largest_bits_scalar(elements, float_mask);
}

}  // namespace meshkiln::gltf::read
