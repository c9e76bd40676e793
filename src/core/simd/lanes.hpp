#pragma once

// Four numbers that the usual operators work on together, on any processor. They are the compiler's
// own vectors where it has them. MSVC has none, and gets loops to vectorise; MESHKILN_PLAIN_LANES
// lets another compiler test those.

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "core/simd.hpp"

namespace meshkiln::simd {

#if (defined(__GNUC__) || defined(__clang__)) && !defined(MESHKILN_PLAIN_LANES)

using Floats = float __attribute__((vector_size(16)));
using Ints = std::int32_t __attribute__((vector_size(16)));
using Words = std::uint32_t __attribute__((vector_size(16)));

inline Floats as_floats(Ints values) { return __builtin_convertvector(values, Floats); }
/// The values must fit.
inline Ints truncated(Floats values) { return __builtin_convertvector(values, Ints); }
inline Floats at_least(Floats values, float least) {
  return values > least ? values : Floats{} + least;
}
inline Ints if_not_zero(Ints test, Ints yes, Ints no) { return test != 0 ? yes : no; }

/// Four of the eight lanes of `a` and `b`.
template <int... Lane>
Words pick(Words a, Words b) {
  return __builtin_shufflevector(a, b, Lane...);
}

#else

template <class T>
struct Lanes {
  Lanes() = default;
  Lanes(T all) : values{all, all, all, all} {}
  Lanes(T a, T b, T c, T d) : values{a, b, c, d} {}

  T operator[](int lane) const { return values[lane]; }

  friend Lanes operator-(Lanes a) { return {-a[0], -a[1], -a[2], -a[3]}; }
#define MESHKILN_IN_EACH_LANE(op)                                    \
  friend Lanes operator op(Lanes a, Lanes b) {                       \
    return {a[0] op b[0], a[1] op b[1], a[2] op b[2], a[3] op b[3]}; \
  }                                                                  \
  friend Lanes& operator op##=(Lanes& a, Lanes b) { return a = a op b; }
  MESHKILN_IN_EACH_LANE(+)
  MESHKILN_IN_EACH_LANE(-)
  MESHKILN_IN_EACH_LANE(*)
  MESHKILN_IN_EACH_LANE(/)
  MESHKILN_IN_EACH_LANE(&)
  MESHKILN_IN_EACH_LANE(|)
  MESHKILN_IN_EACH_LANE(<<)
  MESHKILN_IN_EACH_LANE(>>)
#undef MESHKILN_IN_EACH_LANE

  std::array<T, 4> values;
};

using Floats = Lanes<float>;
using Ints = Lanes<std::int32_t>;
using Words = Lanes<std::uint32_t>;

template <class Lane>
Lanes<std::invoke_result_t<Lane, int>> each_lane(const Lane& lane) {
  return {lane(0), lane(1), lane(2), lane(3)};
}

inline Floats as_floats(Ints values) {
  return each_lane([&](int i) { return static_cast<float>(values[i]); });
}
inline Ints truncated(Floats values) {
  return each_lane([&](int i) { return static_cast<std::int32_t>(values[i]); });
}
inline Floats at_least(Floats values, float least) {
  return each_lane([&](int i) { return values[i] > least ? values[i] : least; });
}
inline Ints if_not_zero(Ints test, Ints yes, Ints no) {
  return each_lane([&](int i) { return test[i] != 0 ? yes[i] : no[i]; });
}

template <int... Lane>
Words pick(Words a, Words b) {
  return {(Lane < 4 ? a : b)[Lane % 4]...};
}

#endif

inline Floats square_root(Floats values) {
#if defined(MESHKILN_AVX2)
  return std::bit_cast<Floats>(_mm_sqrt_ps(std::bit_cast<__m128>(values)));
#elif defined(MESHKILN_NEON)
  return std::bit_cast<Floats>(vsqrtq_f32(std::bit_cast<float32x4_t>(values)));
#else
  return Floats{std::sqrt(values[0]), std::sqrt(values[1]), std::sqrt(values[2]),
                std::sqrt(values[3])};
#endif
}

}  // namespace meshkiln::simd
