// The filters, four elements at a time. Input that the specification rules out gives some value,
// and never a conversion that overflows.

#include <array>
#include <bit>
#include <cstring>

#include "core/simd/lanes.hpp"
#include "formats/gltf/read/meshopt.hpp"

namespace meshkiln::gltf::read::meshopt {
namespace {

using simd::as_floats, simd::at_least, simd::if_not_zero, simd::square_root;
using simd::Floats, simd::Ints, simd::Words;

Floats magnitude(Floats values) {
  return std::bit_cast<Floats>(std::bit_cast<Ints>(values) & INT32_MAX);
}

/// `values`, which are not negative, with the signs of `signs`.
Floats signed_as(Floats values, Floats signs) {
  return std::bit_cast<Floats>(std::bit_cast<Ints>(values) |
                               (std::bit_cast<Ints>(signs) & INT32_MIN));
}

Ints rounded(Floats values) { return simd::truncated(values + signed_as(Floats{} + 0.5f, values)); }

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
      Words xy = simd::pick<0, 2, 4, 6>(in.first, in.second);
      Words zw = simd::pick<1, 3, 5, 7>(in.first, in.second);
      const auto [x, y, z, w] = undo(
          {field_of<16>(xy, 0), field_of<16>(xy, 16), field_of<16>(zw, 0), field_of<16>(zw, 16)});
      xy = as_field<16>(x, 0) | as_field<16>(y, 16);
      zw = as_field<16>(z, 0) | as_field<16>(w, 16);
      return Pair{simd::pick<0, 4, 1, 5>(xy, zw), simd::pick<2, 6, 3, 7>(xy, zw)};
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
    const Ints by_one = in.w & 1;
    const Ints by_two = in.w & 2;
    out = {if_not_zero(by_one, out.w, out.x), if_not_zero(by_one, out.x, out.y),
           if_not_zero(by_one, out.y, out.z), if_not_zero(by_one, out.z, out.w)};
    return Quads{if_not_zero(by_two, out.z, out.x), if_not_zero(by_two, out.w, out.y),
                 if_not_zero(by_two, out.x, out.z), if_not_zero(by_two, out.y, out.w)};
  });
}

void undo_exponential(Out values, std::size_t /*stride*/) {
  undo_pieces<Words>(values, [](Words in) {
    const auto power = std::bit_cast<Floats>(as_field<8>(field_of<8>(in, 24) + 127, 23));
    return std::bit_cast<Words>(power * as_floats(field_of<24>(in, 0)));
  });
}

}  // namespace meshkiln::gltf::read::meshopt
