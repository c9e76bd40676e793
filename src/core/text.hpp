#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "meshkiln/bytes.hpp"

namespace meshkiln {

/// A text file without its byte order mark. UTF-16 and UTF-32, marked or not, become UTF-8;
/// anything else is shared as it is, so names from it still need `to_utf8`.
[[nodiscard]] Bytes decode_text(const Bytes& file);

/// The first few thousand characters of `decode_text`, for telling formats apart.
[[nodiscard]] std::string text_head(std::span<const std::byte> file);

[[nodiscard]] bool is_utf8(std::string_view text);

/// `text` if it is valid UTF-8, else its reading as Windows-1252.
[[nodiscard]] std::string to_utf8(std::string_view text);

/// Valid UTF-8 with control characters written as escapes, for a terminal or a one-line field.
[[nodiscard]] std::string printable(std::string_view text);

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// These three fold or skip ASCII only, whatever the locale.
[[nodiscard]] std::string lowercase(std::string_view text);
[[nodiscard]] bool equal_ignoring_case(std::string_view a, std::string_view b);
[[nodiscard]] std::string_view trim(std::string_view text);

/// Replaces each %XX by its byte. A percent sign without two hex digits stays.
[[nodiscard]] std::string percent_decode(std::string_view text);

/// The line, from 1, that holds byte `offset`. LF, CRLF and a lone CR each end a line.
[[nodiscard]] std::uint64_t line_at(std::string_view text, std::size_t offset);

/// How many bytes must be added, dropped, changed or swapped with a neighbour to turn `a` into `b`.
[[nodiscard]] std::size_t edit_distance(std::string_view a, std::string_view b);

}  // namespace meshkiln
