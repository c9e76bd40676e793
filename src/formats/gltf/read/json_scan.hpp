#pragma once

// The loops that every character of the JSON passes through. Tokens are short, so they use only
// what costs no call: the vectors that every x86-64 or ARM64 processor has, and otherwise eight
// characters in a 64-bit register. None reads at or past `end`.

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "core/hints.hpp"
#include "core/quick_numbers.hpp"
#include "core/simd.hpp"

namespace meshkiln::gltf::read {

using CharacterSet = std::array<bool, 256>;

constexpr CharacterSet character_set(std::string_view members) {
  CharacterSet set{};
  for (const char c : members) set[static_cast<unsigned char>(c)] = true;
  return set;
}

inline bool is_json_space(char c) {
  static constexpr CharacterSet spaces = character_set(" \t\r\n");
  return spaces[static_cast<unsigned char>(c)];
}

/// Whether a number or a word such as `true` cannot go on with `c`.
inline bool ends_word(char c) {
  static constexpr CharacterSet ends = character_set(" \t\r\n,:[]{}\"\\");
  return ends[static_cast<unsigned char>(c)];
}

inline const char* skip_space_scalar(const char* text, const char* end) {
  while (text != end && is_json_space(*text)) ++text;
  return text;
}

/// The first character whose top bit `mark(word)` sets, or `end`. Only the lowest mark of a word
/// need be right, so a subtraction may borrow from the characters above it.
template <class Mark>
MESHKILN_ALWAYS_INLINE inline const char* find_marked(const char* text, const char* end,
                                                      const Mark& mark) {
  static_assert(std::endian::native == std::endian::little);
  for (; end - text >= 8; text += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, text, sizeof(word));
    const std::uint64_t found = mark(word) & in_each_byte * 0x80;
    if (found != 0) return text + std::countr_zero(found) / 8;
  }
  while (text != end && (mark(static_cast<unsigned char>(*text)) & 0x80) == 0) ++text;
  return text;
}

/// Among ASCII characters, marks those that equal `c`.
constexpr std::uint64_t mark_equal(std::uint64_t word, std::uint64_t c) {
  return (word ^ in_each_byte * c) - in_each_byte;
}

/// The first quote, backslash, control character or byte outside ASCII.
inline const char* skip_plain_characters_scalar(const char* text, const char* end) {
  return find_marked(text, end, [](std::uint64_t word) {
    return word | (word - in_each_byte * ' ') | mark_equal(word, '"') | mark_equal(word, '\\');
  });
}

#if MESHKILN_HAS_SIMD

MESHKILN_ALWAYS_INLINE inline simd::V128 either_of(simd::V128 characters, char a, char b) {
  return simd::bit_or(simd::equal_8(characters, simd::repeat_128<8>(a)),
                      simd::equal_8(characters, simd::repeat_128<8>(b)));
}

#endif

MESHKILN_ALWAYS_INLINE inline const char* skip_space(const char* text, const char* end) {
  if (text == end || *text > ' ') return text;
#if MESHKILN_HAS_SIMD
  for (; end - text >= 16; text += 16) {
    const simd::V128 some = simd::load_128(text);
    const auto spaces =
        simd::marks_of(simd::bit_or(either_of(some, ' ', '\t'), either_of(some, '\n', '\r')));
    if (spaces != simd::all_marks) return text + std::countr_one(spaces) / simd::bits_per_mark;
  }
#endif
  return skip_space_scalar(text, end);
}

MESHKILN_ALWAYS_INLINE inline const char* skip_plain_characters(const char* text, const char* end) {
#if MESHKILN_HAS_SIMD
  for (; end - text >= 16; text += 16) {
    const simd::V128 some = simd::load_128(text);
    // The comparison is signed, so bytes outside ASCII are below the space too.
    const auto found = simd::marks_of(simd::bit_or(
        either_of(some, '"', '\\'), simd::greater_signed_8(simd::repeat_128<8>(' '), some)));
    if (found != 0) return text + std::countr_zero(found) / simd::bits_per_mark;
  }
#endif
  return skip_plain_characters_scalar(text, end);
}

/// The first quote, or character from '@' up: that is, no digit, sign, comma or white space, and
/// every bracket.
inline const char* skip_numbers(const char* text, const char* end) {
  return find_marked(text, end,
                     [](std::uint64_t word) { return word | word << 1 | mark_equal(word, '"'); });
}

}  // namespace meshkiln::gltf::read
