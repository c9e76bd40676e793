#include "core/base64.hpp"

#include <array>
#include <cstdint>

#include "core/hints.hpp"
#include "core/platform/machine.hpp"
#include "core/simd.hpp"

namespace meshkiln {
namespace {

constexpr std::string_view alphabet =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::uint8_t not_a_digit = 0x80;

constexpr auto digit_values = [] {
  std::array<std::uint8_t, 256> table{};
  table.fill(not_a_digit);
  for (std::size_t i = 0; i < alphabet.size(); ++i) {
    table[static_cast<unsigned char>(alphabet[i])] = static_cast<std::uint8_t>(i);
  }
  return table;
}();

/// Decodes up to four characters. Returns their digits ORed together.
template <std::size_t Count>
std::uint32_t decode_group(const char* text, std::byte* out) {
  std::uint32_t seen = 0;
  std::uint32_t bits = 0;
  MESHKILN_UNROLL(4)
  for (std::size_t i = 0; i < Count; ++i) {
    const std::uint32_t digit = digit_values[static_cast<unsigned char>(text[i])];
    seen |= digit;
    bits |= digit << (18 - 6 * i);
  }
  MESHKILN_UNROLL(3)
  for (std::size_t i = 0; i + 1 < Count; ++i) out[i] = static_cast<std::byte>(bits >> (16 - 8 * i));
  return seen;
}

#if MESHKILN_HAS_SIMD

// The method is that of Muła and Lemire, "Faster Base64 Encoding and Decoding using AVX2
// Instructions": a character's two nibbles index tables of 16 bytes.
using NibbleTable = std::array<std::uint8_t, 16>;

/// For each low nibble, a bit for each high nibble that makes a digit with it.
constexpr NibbleTable rows_of_column = [] {
  NibbleTable table{};
  for (const char c : alphabet) table[c & 15] |= static_cast<std::uint8_t>(1 << (c >> 4));
  return table;
}();
constexpr NibbleTable bit_of_row{1, 2, 4, 8, 16, 32, 64, 128};

/// What to add to a character, by its high nibble. '/' shares that with '+', and uses the row
/// before.
constexpr NibbleTable shift_of_row = [] {
  NibbleTable table{};
  for (const char c : alphabet) {
    table[(c >> 4) - (c == '/' ? 1 : 0)] = static_cast<std::uint8_t>(digit_values[c] - c);
  }
  return table;
}();

/// The three bytes of each 32-bit group, most significant first.
constexpr NibbleTable byte_order{2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12};

MESHKILN_SIMD simd::V256 in_both_lanes(const NibbleTable& table) {
  return simd::in_both_halves(simd::load_128(table.data()));
}

MESHKILN_SIMD bool decode_base64_simd(std::string_view text, std::byte* out) {
  const simd::V256 columns = in_both_lanes(rows_of_column);
  const simd::V256 rows = in_both_lanes(bit_of_row);
  const simd::V256 shifts = in_both_lanes(shift_of_row);
  const simd::V256 order = in_both_lanes(byte_order);
  const simd::V256 nibble = simd::repeat_256<8>(15);

  // Each round stores 32 bytes and keeps 24, so it needs 11 more characters than it reads.
  for (; text.size() >= 44; text.remove_prefix(32), out += 24) {
    const simd::V256 characters = simd::load_256(text.data());
    const simd::V256 high = simd::bit_and(simd::shift_right_32(characters, 4), nibble);
    const simd::V256 low = simd::bit_and(characters, nibble);
    const simd::V256 valid = simd::bit_and(simd::look_up(columns, low), simd::look_up(rows, high));
    if (simd::has_top_bit(simd::equal_8(valid, simd::repeat_256<8>(0)))) return false;

    const simd::V256 row = simd::add_8(high, simd::equal_8(characters, simd::repeat_256<8>('/')));
    const simd::V256 sixes = simd::add_8(characters, simd::look_up(shifts, row));
    const simd::V256 twelves = simd::join_pairs<8>(sixes, simd::repeat_256<16>(64 | 1 << 8));
    const simd::V256 groups = simd::join_pairs<16>(twelves, simd::repeat_256<32>(4096 | 1 << 16));
    simd::store_twelves(out, simd::look_up(groups, order));
  }
  return decode_base64_scalar(text, out);
}

#endif

}  // namespace

bool decode_base64_scalar(std::string_view text, std::byte* out) {
  std::uint32_t seen = 0;
  for (; text.size() >= 4; text.remove_prefix(4), out += 3) {
    seen |= decode_group<4>(text.data(), out);
  }
  if (text.size() == 3) seen |= decode_group<3>(text.data(), out);
  if (text.size() == 2) seen |= decode_group<2>(text.data(), out);
  return text.size() != 1 && (seen & not_a_digit) == 0;
}

bool decode_base64(std::string_view text, std::byte* out) {
#if MESHKILN_HAS_SIMD
  if (platform::has_simd()) return decode_base64_simd(text, out);
#endif
  return decode_base64_scalar(text, out);
}

}  // namespace meshkiln
