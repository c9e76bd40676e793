#pragma once

// The loops that every character of the JSON passes through. Tokens are short, so they use only
// what costs no call: SSE2, which every x86-64 has, and otherwise eight characters in a 64-bit
// register. None reads at or past `end`.

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "core/quick_numbers.hpp"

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
[[gnu::always_inline]] inline const char* find_marked(const char* text, const char* end,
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

#ifdef __SSE2__

inline __m128i sixteen_at(const char* text) {
  return _mm_loadu_si128(reinterpret_cast<const __m128i*>(text));
}

inline __m128i either_of(__m128i characters, char a, char b) {
  return _mm_or_si128(_mm_cmpeq_epi8(characters, _mm_set1_epi8(a)),
                      _mm_cmpeq_epi8(characters, _mm_set1_epi8(b)));
}

#endif

[[gnu::always_inline]] inline const char* skip_space(const char* text, const char* end) {
  if (text == end || *text > ' ') return text;
#ifdef __SSE2__
  for (; end - text >= 16; text += 16) {
    const __m128i some = sixteen_at(text);
    const auto spaces = static_cast<std::uint32_t>(
        _mm_movemask_epi8(_mm_or_si128(either_of(some, ' ', '\t'), either_of(some, '\n', '\r'))));
    if (spaces != 0xFFFF) return text + std::countr_one(spaces);
  }
#endif
  return skip_space_scalar(text, end);
}

[[gnu::always_inline]] inline const char* skip_plain_characters(const char* text, const char* end) {
#ifdef __SSE2__
  for (; end - text >= 16; text += 16) {
    const __m128i some = sixteen_at(text);
    // The comparison is signed, so bytes outside ASCII are below the space too.
    const auto found = static_cast<std::uint32_t>(_mm_movemask_epi8(
        _mm_or_si128(either_of(some, '"', '\\'), _mm_cmplt_epi8(some, _mm_set1_epi8(' ')))));
    if (found != 0) return text + std::countr_zero(found);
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
