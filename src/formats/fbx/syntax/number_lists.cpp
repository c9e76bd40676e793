// Nearly all of an ASCII file is numbers, with 15 significant digits. One at a time, each waits
// for the length of the one before and mispredicts its own. The vector path first finds where all
// the words of a window start and end, and then converts each without a branch on its length.

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/hints.hpp"
#include "core/number.hpp"
#include "core/platform/machine.hpp"
#include "core/quick_numbers.hpp"
#include "core/simd.hpp"
#include "formats/fbx/syntax/arrays.hpp"
#include "formats/fbx/syntax/text_values.hpp"

namespace meshkiln::fbx {
namespace {

/// Any spelling. Returns the end of the number at `at`, or null.
template <class T>
const char* parse_general(const char* at, const char* end, T& number) {
  if constexpr (std::is_floating_point_v<T>) {
    return parse_number(at, end, number, DecimalComma::no);
  } else {
    std::int64_t integer = 0;
    const char* stop = parse_integer(at, end, integer);
    if (stop == nullptr || (stop != end && (*stop == '.' || *stop == 'e' || *stop == 'E'))) {
      double real = 0;
      stop = parse_number(at, end, real, DecimalComma::no);
      integer = to_integer(real);
    }
    number = static_cast<T>(integer);
    return stop;
  }
}

/// The usual spellings. Returns the separator after the number, or null.
template <class T>
const char* parse_plain(const char* at, T& number) {
  if constexpr (std::is_floating_point_v<T>) {
    return quick_number<is_separator>(at, number);
  } else {
    const bool negative = *at == '-';
    at += negative ? 1 : 0;
    const Digits digits = quick_digits(at);
    number = static_cast<T>(negative ? -std::int64_t{digits.value} : digits.value);
    return digits.count != 0 && is_separator(at[digits.count]) ? at + digits.count : nullptr;
  }
}

/// Reads the word at `at` and moves to the next, unless it is no number.
template <class T>
bool read_one(const char*& at, const char* end, T& number) {
  const char* stop = end - at >= quick_reach ? parse_plain(at, number) : nullptr;
  if (stop != nullptr && *stop == ',' && stop[1] > ',' && stop[1] != ';') {
    at = stop + 1;
    return true;
  }
  if (stop == nullptr) stop = parse_general(at, end, number);
  if (stop == nullptr || (stop != end && !is_separator(*stop) && *stop != ';')) return false;
  at = skip_separators(stop, end);
  return true;
}

#if MESHKILN_HAS_SIMD

constexpr std::ptrdiff_t block_size = 64;
constexpr std::ptrdiff_t window_size = 2048;
/// A word is loaded from its end, so this many characters before a window must be readable.
constexpr std::ptrdiff_t look_back = 33;

/// A mask of those of 32 characters that are a comma or white space.
MESHKILN_SIMD inline simd::V256 separators_in(const char* at) {
  // No two of them have the same low four bits, which pick what to compare a character with.
  static constexpr std::array<char, 16> by_low_bits{' ', 0, 0,    0,    0, 0,   0,
                                                    0,   0, '\t', '\n', 0, ',', '\r'};
  const simd::V256 table = simd::in_both_halves(simd::load_128(by_low_bits.data()));
  const simd::V256 text = simd::load_256(at);
  return simd::equal_8(text, simd::look_up_low_bits(table, text));
}

/// Lists where words start and end, in turn. It writes up to 8 more than it counts.
MESHKILN_SIMD std::size_t find_edges(const char* text, std::ptrdiff_t size, std::uint16_t* edges) {
  std::size_t count = 0;
  std::uint64_t in_word = 0;
  for (std::ptrdiff_t at = 0; at + block_size <= size; at += block_size) {
    const std::uint64_t words =
        ~simd::bits_of(separators_in(text + at), separators_in(text + at + 32));
    std::uint64_t changes = words ^ (words << 1 | in_word);
    in_word = words >> 63;
    std::uint16_t* out = edges + count;
    count += simd::count_bits(changes);
    do {
      MESHKILN_UNROLL(8)
      for (int i = 0; i < 8; ++i, changes = simd::without_lowest(changes)) {
        *out++ = static_cast<std::uint16_t>(at + simd::lowest_bit(changes));
      }
    } while (changes != 0);
  }
  return count;
}

/// All ones in the last `count` of 32 bytes.
MESHKILN_SIMD inline simd::V256 last_bytes(std::size_t count) {
  static constexpr std::array<std::int64_t, 8> ramp{0, 0, 0, 0, -1, -1, -1, -1};
  return simd::load_256(reinterpret_cast<const char*>(ramp.data()) + count);
}

/// The `size` characters before `stop`, if they are up to 8 digits.
template <class T>
MESHKILN_SIMD inline bool convert_integer(bool negative, const char* stop, std::size_t size,
                                          T& number) {
  if (size - 1 >= 8) return false;
  const std::uint64_t word = load_digits(stop - 8) & ~std::uint64_t{0} << (64 - 8 * size);
  if (mark_non_digits(word) != 0) return false;
  const std::uint64_t sign = negative;
  number = static_cast<T>((join_eight_digits(word) ^ (0 - sign)) + sign);
  return true;
}

/// In place of digits: too large for `round_decimal`.
constexpr std::uint64_t no_digits = UINT64_MAX;

/// The same for up to 16 significant digits and a point, as a whole number or `no_digits`.
MESHKILN_SIMD inline std::uint64_t join_digits(const char* stop, std::size_t size,
                                               std::uint8_t& decimals) {
  decimals = 0;
  if (size - 1 >= 32) return no_digits;
  const simd::V256 text = simd::load_256(stop - 32);
  const std::uint32_t points = simd::bits_of(simd::equal_8(text, simd::repeat_256<8>('.')));
  const std::size_t point = simd::lowest_bit(points & ~0U << (32 - size));
  const std::size_t has_point = 1 - point / 32;
  // Without a point, this is all 32.
  const std::size_t after_point = std::min<std::size_t>(31 - point, 32);

  // What is before the point moves up to close the gap. Only the last 16 may be other than zero.
  const simd::V256 joined = simd::choose(last_bytes(after_point), text, simd::load_256(stop - 33));
  const simd::V256 digits =
      simd::bit_and(simd::add_8(joined, simd::repeat_256<8>(-'0')), last_bytes(size - has_point));
  const simd::V256 excess =
      simd::excess_8(digits, simd::from_halves(simd::repeat_128<8>(0), simd::repeat_128<8>(9)));
  if (!simd::is_zero(excess) || size == has_point) return no_digits;

  const simd::V128 twos =
      simd::join_pairs<8>(simd::high_half(digits), simd::repeat_128<16>(0x100 + 10));
  const simd::V128 fours = simd::join_pairs<16>(twos, simd::repeat_128<32>(0x10000 + 100));
  const std::uint64_t eights = simd::low_64(
      simd::join_pairs<16>(simd::narrow_32s(fours, fours), simd::repeat_128<32>(0x10000 + 10000)));
  decimals = static_cast<std::uint8_t>(after_point % 32);
  return (eights & UINT32_MAX) * 100'000'000 + (eights >> 32);
}

/// Reads the numbers that end within one window, up to the first word that is anything else.
template <class T>
MESHKILN_SIMD std::size_t read_window(const char*& at, const char* end, std::span<T> numbers) {
  const char* text = at;
  std::array<std::uint16_t, window_size + 8> edges;
  const std::size_t words = std::min(
      find_edges(text, std::min(window_size, end - text), edges.data()) / 2, numbers.size());
  // A loop of its own keeps each chain of steps short enough for many to overlap.
  std::array<std::uint64_t, window_size / 2> digits;
  std::array<std::uint8_t, window_size / 2> decimals;
  for (std::size_t i = 0; std::is_floating_point_v<T> && i < words; ++i) {
    const std::size_t first = edges[2 * i] + (text[edges[2 * i]] == '-' ? 1 : 0);
    digits[i] = join_digits(text + edges[2 * i + 1], edges[2 * i + 1] - first, decimals[i]);
  }
  std::size_t count = 0;
  for (; count < words; ++count) {
    const char* start = text + edges[2 * count];
    const char* stop = text + edges[2 * count + 1];
    const bool negative = *start == '-';
    T& number = numbers[count];
    if constexpr (std::is_integral_v<T>) {
      const auto size = static_cast<std::size_t>(stop - start) - std::size_t{negative};
      if (convert_integer(negative, stop, size, number)) continue;
    } else if (round_decimal(negative, digits[count], decimals[count], number)) {
      continue;
    }
    if (parse_general(start, stop, number) != stop) break;
  }
  if (count > 0) at = skip_separators(text + edges[2 * count - 1], end);
  return count;
}

#endif

}  // namespace

template <class T>
std::size_t read_numbers(const char*& at, const char* end, std::span<T> numbers,
                         [[maybe_unused]] bool allow_simd) {
#if MESHKILN_HAS_SIMD
  const bool uses_simd = allow_simd && platform::has_simd();
  const char* first = at;
#endif
  const char* next = skip_separators(at, end);
  std::size_t count = 0;
  while (count < numbers.size() && next != end) {
#if MESHKILN_HAS_SIMD
    if (uses_simd && next - first >= look_back && end - next >= block_size) {
      const std::size_t run = read_window(next, end, numbers.subspan(count));
      count += run;
      if (run > 0) continue;
    }
#endif
    if (!read_one(next, end, numbers[count])) break;
    ++count;
  }
  at = next;
  return count;
}

template std::size_t read_numbers(const char*&, const char*, std::span<float>, bool);
template std::size_t read_numbers(const char*&, const char*, std::span<double>, bool);
template std::size_t read_numbers(const char*&, const char*, std::span<std::int64_t>, bool);
template std::size_t read_numbers(const char*&, const char*, std::span<std::uint32_t>, bool);

}  // namespace meshkiln::fbx
