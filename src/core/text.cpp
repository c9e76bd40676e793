#include "core/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

#include "core/budget.hpp"
#include "core/platform/encoding.hpp"

namespace meshkiln {
namespace {

using platform::TextEncoding;

constexpr TextEncoding windows_1252{"WINDOWS-1252", 1252};
/// UTF-32 comes first, because its little-endian byte order mark starts with that of UTF-16.
constexpr std::array<TextEncoding, 4> wide_encodings{{{"UTF-32LE", 12000, 4, false},
                                                      {"UTF-32BE", 12001, 4, true},
                                                      {"UTF-16LE", 1200, 2, false},
                                                      {"UTF-16BE", 1201, 2, true}}};

/// Unmarked wide text shows itself by starting with ASCII, as every text format here does.
bool starts_with_ascii(std::string_view text, const TextEncoding& encoding) {
  constexpr std::size_t units = 2;
  if (text.size() < units * encoding.unit) return false;
  for (std::size_t i = 0; i < units; ++i) {
    const char32_t c = first_unit(text.substr(i * encoding.unit), encoding);
    if (c > '~' || (c < ' ' && c != '\t' && c != '\n' && c != '\r')) return false;
  }
  return true;
}

/// In pieces, so that a load can be cancelled. Part of a code unit at the end is dropped.
std::string convert_text(std::string_view text, const TextEncoding& from) {
  constexpr std::size_t piece = std::size_t{1} << 18;
  std::string out;
  out.reserve(text.size() / from.unit);
  text.remove_suffix(text.size() % from.unit);
  while (text.size() > piece) {
    if (from.unit > 1) checkpoint();
    const bool splits_pair = first_unit(text.substr(piece - from.unit), from) >> 10 == 0xD800 >> 10;
    const std::size_t size = piece - (splits_pair ? from.unit : 0);
    out += convert_to_utf8(text.substr(0, size), from);
    text.remove_prefix(size);
  }
  out += convert_to_utf8(text, from);
  return out;
}

/// The length of the well-formed sequence that starts `text`, or 0.
std::size_t sequence_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  char32_t c = lead & 0x7FU >> length;
  for (std::size_t i = 1; i < length; ++i) {
    if ((text[i] & 0xC0) != 0x80) return 0;
    c = c << 6 | (text[i] & 0x3F);
  }
  constexpr std::array<char32_t, 5> smallest{0, 0, 0x80, 0x800, 0x10000};
  return c >= smallest[length] && c <= 0x10FFFF && c >> 11 != 0xD800 >> 11 ? length : 0;
}

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c; }

/// The character that `text` starts with, if it reorders the rest of a terminal's line. Else zero.
unsigned direction_control(std::string_view text) {
  if (text.size() < 3 || text[0] != '\xE2') return 0;
  const unsigned c = 0x2000U | (text[1] & 0x3FU) << 6U | (text[2] & 0x3FU);
  return (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069) ? c : 0;
}

}  // namespace

Bytes decode_text(const Bytes& file) {
  const std::string_view text = as_text(file.span());
  for (const TextEncoding& wide : wide_encodings) {
    const bool is_marked = text.size() >= wide.unit && first_unit(text, wide) == 0xFEFF;
    if (is_marked || starts_with_ascii(text, wide))
      return to_bytes(convert_text(text.substr(is_marked ? wide.unit : 0), wide));
  }
  const std::size_t mark = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  return file.slice(mark, file.size() - mark);
}

std::string text_head(std::span<const std::byte> file) {
  constexpr std::size_t head_size = 4096;
  const Bytes head = decode_text(Bytes(file.first(std::min(file.size(), head_size)), nullptr));
  return std::string(as_text(head.span()));
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    // Whole files come here, and are nearly all ASCII.
    if (std::uint64_t word = 0; text.size() >= sizeof word) {
      std::memcpy(&word, text.data(), sizeof word);
      if ((word & 0x8080808080808080U) == 0) {
        text.remove_prefix(sizeof word);
        continue;
      }
    }
    const std::size_t length = sequence_length(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string to_utf8(std::string_view text) {
  return is_utf8(text) ? std::string(text) : convert_text(text, windows_1252);
}

std::string printable(std::string_view text) {
  const std::string valid = to_utf8(text);
  std::string out;
  for (std::size_t i = 0; i < valid.size(); ++i) {
    const auto byte = static_cast<unsigned char>(valid[i]);
    if (byte < ' ' || byte == 0x7F) {
      out += fmt::format("\\x{:02x}", byte);
    } else if (byte == 0xC2 && static_cast<unsigned char>(valid[i + 1]) < 0xA0) {
      // Terminals obey the C1 controls too.
      out += fmt::format("\\x{:02x}", static_cast<unsigned char>(valid[++i]));
    } else if (const unsigned control = direction_control(std::string_view(valid).substr(i));
               control != 0) {
      out += fmt::format("\\u{:04x}", control);
      i += 2;
    } else {
      out += valid[i];
    }
  }
  return out;
}

std::string lowercase(std::string_view text) {
  std::string out(text);
  for (char& c : out) c = lower(c);
  return out;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return lower(x) == lower(y); });
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n\f\v";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string percent_decode(std::string_view text) {
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char* digits = text.data() + i + 1;
    unsigned char byte = 0;
    if (text[i] == '%' && i + 2 < text.size() &&
        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      out += static_cast<char>(byte);
      i += 2;
    } else {
      out += text[i];
    }
  }
  return out;
}

std::uint64_t line_at(std::string_view text, std::size_t offset) {
  const auto ends_line = [&](std::size_t i, char next) {
    return static_cast<std::uint8_t>(
        static_cast<int>(text[i] == '\n') |
        (static_cast<int>(text[i] == '\r') & static_cast<int>(next != '\n')));
  };
  offset = std::min(offset, text.size());
  std::uint64_t line = 1;
  std::size_t i = 0;
  // A fixed length and a sum of one byte let the compiler use vectors.
  for (constexpr std::size_t block = 128; i + block < offset; i += block) {
    std::uint8_t in_block = 0;
    for (std::size_t k = 0; k < block; ++k) in_block += ends_line(i + k, text[i + k + 1]);
    line += in_block;
  }
  for (; i < offset; ++i) line += ends_line(i, i + 1 < text.size() ? text[i + 1] : '\0');
  return line;
}

}  // namespace meshkiln
