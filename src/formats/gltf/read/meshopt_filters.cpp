// The filters, four elements at a time in the compiler's own vectors. Input that the specification
// rules out gives some value, and never a conversion that overflows.

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "formats/gltf/read/meshopt.hpp"

namespace meshkiln::gltf::read::meshopt {
namespace {

using Floats = float __attribute__((vector_size(16)));
using Ints = std::int32_t __attribute__((vector_size(16)));
using Words = std::uint32_t __attribute__((vector_size(16)));

Floats as_floats(Ints values) { return __builtin_convertvector(values, Floats); }
Floats magnitude(Floats values) {
  return std::bit_cast<Floats>(std::bit_cast<Ints>(values) & INT32_MAX);
}
Floats at_least(Floats values, float least) { return values > least ? values : Floats{} + least; }

/// `values`, which are not negative, with the signs of `signs`.
Floats signed_as(Floats values, Floats signs) {
  return std::bit_cast<Floats>(std::bit_cast<Ints>(values) |
                               (std::bit_cast<Ints>(signs) & INT32_MIN));
}

Floats square_root(Floats values) {
#ifdef __SSE2__
  return _mm_sqrt_ps(values);
#else
  return Floats{std::sqrt(values[0]), std::sqrt(values[1]), std::sqrt(values[2]),
                std::sqrt(values[3])};
#endif
}

Ints rounded(Floats values) {
  return __builtin_convertvector(values + signed_as(Floats{} + 0.5f, values), Ints);
}

/// Replaces each piece of `values` that is as long as a `T` by what `undo` makes of it. The last is
/// padded with zeros.
template <class T, class Undo>
void undo_pieces(Out values, const Undo& undo) {
  for (std::size_t done = 0; done < values.size(); done += sizeof(T)) {
    const std::size_t left = values.size() - done;
    std::array<std::uint8_t, sizeof(T)> last;
    std::uint8_t* bytes = &values[done];
    if (left < sizeof(T)) {
      last.fill(0);
      bytes = static_cast<std::uint8_t*>(std::memcpy(last.data(), bytes, left));
    }
    T piece;
    std::memcpy(&piece, bytes, sizeof(T));
    piece = undo(piece);
    std::memcpy(bytes, &piece, sizeof(T));
    if (left < sizeof(T)) std::memcpy(&values[done], bytes, left);
  }
}

/// The components of four elements.
struct Quads {
  Ints x, y, z, w;
};

/// The `Bits` bits from `first` on, as a signed number.
template <int Bits>
Ints field_of(Words words, int first) {
  return std::bit_cast<Ints>(words << (32 - Bits - first)) >> (32 - Bits);
}

template <int Bits>
Words as_field(Ints values, int first) {
  return (std::bit_cast<Words>(values) & ((1U << Bits) - 1)) << first;
}

/// For elements of four components with 8 or 16 bits, which `undo` gets as signed numbers.
template <int Bits, class Undo>
void undo_quads(Out values, const Undo& undo) {
  struct Pair {
    Words first, second;
  };
  if constexpr (Bits == 8) {
    undo_pieces<Words>(values, [&](Words in) {
      const auto [x, y, z, w] =
          undo({field_of<8>(in, 0), field_of<8>(in, 8), field_of<8>(in, 16), field_of<8>(in, 24)});
      return as_field<8>(x, 0) | as_field<8>(y, 8) | as_field<8>(z, 16) | as_field<8>(w, 24);
    });
  } else {
    undo_pieces<Pair>(values, [&](Pair in) {
      Words xy = __builtin_shufflevector(in.first, in.second, 0, 2, 4, 6);
      Words zw = __builtin_shufflevector(in.first, in.second, 1, 3, 5, 7);
      const auto [x, y, z, w] = undo(
          {field_of<16>(xy, 0), field_of<16>(xy, 16), field_of<16>(zw, 0), field_of<16>(zw, 16)});
      xy = as_field<16>(x, 0) | as_field<16>(y, 16);
      zw = as_field<16>(z, 0) | as_field<16>(w, 16);
      return Pair{__builtin_shufflevector(xy, zw, 0, 4, 1, 5),
                  __builtin_shufflevector(xy, zw, 2, 6, 3, 7)};
    });
  }
}

/// The vector is normalized in the end, so it need not be divided by the stored 1 first.
template <int Bits>
void undo_octahedral_in(Out values) {
  undo_quads<Bits>(values, [](Quads in) {
    constexpr float one = (1 << (Bits - 1)) - 1;
    Floats x = as_floats(in.x);
    Floats y = as_floats(in.y);
    const Floats z = as_floats(in.z) - magnitude(x) - magnitude(y);
    const Floats fold = at_least(-z, 0);
    x -= signed_as(fold, x);
    y -= signed_as(fold, y);
    const Floats scale = one / square_root(at_least(x * x + y * y + z * z, 1));
    return Quads{rounded(x * scale), rounded(y * scale), rounded(z * scale), in.w};
  });
}

template <int Bits>
void undo_color_in(Out values) {
  undo_quads<Bits>(values, [](Quads in) {
    constexpr int one = (1 << Bits) - 1;
    const Ints luma = in.x & one;
    // The highest bit that is set in the fourth component gives the precision.
    Ints stored_one = (in.w & one) | 1;
    stored_one |= stored_one >> 1;
    stored_one |= stored_one >> 2;
    stored_one |= stored_one >> 4;
    stored_one |= stored_one >> 8;
    const Ints alpha = in.w & stored_one >> 1;
    const Floats scale = float{one} / as_floats(stored_one);
    const auto widened = [&](Ints value) { return rounded(as_floats(value & stored_one) * scale); };
    return Quads{widened(luma + in.y - in.z), widened(luma + in.z), widened(luma - in.y - in.z),
                 widened(alpha << 1 | (alpha & 1))};
  });
}

}  // namespace

void undo_octahedral(Out values, std::size_t stride) {
  (stride == 4 ? undo_octahedral_in<8> : undo_octahedral_in<16>)(values);
}

void undo_color(Out values, std::size_t stride) {
  (stride == 4 ? undo_color_in<8> : undo_color_in<16>)(values);
}

void undo_quaternion(Out values, std::size_t /*stride*/) {
  undo_quads<16>(values, [](Quads in) {
    constexpr float one = 32767;
    const Floats scale = one * 0.70710678f / as_floats(in.w | 3);
    const Floats x = as_floats(in.x) * scale;
    const Floats y = as_floats(in.y) * scale;
    const Floats z = as_floats(in.z) * scale;
    const Floats w = square_root(at_least(one * one - x * x - y * y - z * z, 0));
    // The low two bits say where the component that was left out goes. The others follow it.
    Quads out{rounded(w), rounded(x), rounded(y), rounded(z)};
    const Ints by_one = (in.w & 1) != 0;
    const Ints by_two = (in.w & 2) != 0;
    out = {by_one ? out.w : out.x, by_one ? out.x : out.y, by_one ? out.y : out.z,
           by_one ? out.z : out.w};
    return Quads{by_two ? out.z : out.x, by_two ? out.w : out.y, by_two ? out.x : out.z,
                 by_two ? out.y : out.w};
  });
}

void undo_exponential(Out values, std::size_t /*stride*/) {
  undo_pieces<Words>(values, [](Words in) {
    const auto power = std::bit_cast<Floats>(as_field<8>(field_of<8>(in, 24) + 127, 23));
    return std::bit_cast<Words>(power * as_floats(field_of<24>(in, 0)));
  });
}

}  // namespace meshkiln::gltf::read::meshopt
