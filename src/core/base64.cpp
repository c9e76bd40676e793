#include "core/base64.hpp"

#include <array>
#include <cstdint>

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
#pragma GCC unroll 4
  for (std::size_t i = 0; i < Count; ++i) {
    const std::uint32_t digit = digit_values[static_cast<unsigned char>(text[i])];
    seen |= digit;
    bits |= digit << (18 - 6 * i);
  }
#pragma GCC unroll 3
  for (std::size_t i = 0; i + 1 < Count; ++i) out[i] = static_cast<std::byte>(bits >> (16 - 8 * i));
  return seen;
}

#if MESHKILN_HAS_AVX2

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

MESHKILN_AVX2 __m256i in_both_lanes(const NibbleTable& table) {
  return _mm256_broadcastsi128_si256(
      _mm_loadu_si128(reinterpret_cast<const __m128i*>(table.data())));
}

MESHKILN_AVX2 bool decode_base64_avx2(std::string_view text, std::byte* out) {
  const __m256i columns = in_both_lanes(rows_of_column);
  const __m256i rows = in_both_lanes(bit_of_row);
  const __m256i shifts = in_both_lanes(shift_of_row);
  const __m256i order = in_both_lanes(byte_order);
  const __m256i nibble = _mm256_set1_epi8(15);

  // Each round stores 32 bytes and keeps 24, so it needs 11 more characters than it reads.
  for (; text.size() >= 44; text.remove_prefix(32), out += 24) {
    const __m256i characters = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(text.data()));
    const __m256i high = _mm256_and_si256(_mm256_srli_epi32(characters, 4), nibble);
    const __m256i low = _mm256_and_si256(characters, nibble);
    const __m256i valid =
        _mm256_and_si256(_mm256_shuffle_epi8(columns, low), _mm256_shuffle_epi8(rows, high));
    if (_mm256_movemask_epi8(_mm256_cmpeq_epi8(valid, _mm256_setzero_si256())) != 0) return false;

    const __m256i row = _mm256_add_epi8(high, _mm256_cmpeq_epi8(characters, _mm256_set1_epi8('/')));
    const __m256i sixes = _mm256_add_epi8(characters, _mm256_shuffle_epi8(shifts, row));
    const __m256i twelves = _mm256_maddubs_epi16(sixes, _mm256_set1_epi16(64 | 1 << 8));
    const __m256i groups = _mm256_madd_epi16(twelves, _mm256_set1_epi32(4096 | 1 << 16));
    const __m256i bytes = _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(groups, order),
                                                      _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out), bytes);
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
#if MESHKILN_HAS_AVX2
  if (platform::has_avx2()) return decode_base64_avx2(text, out);
#endif
  return decode_base64_scalar(text, out);
}

}  // namespace meshkiln
