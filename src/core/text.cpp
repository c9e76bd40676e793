#include "core/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "core/load_scope.hpp"

namespace meshkiln {
namespace {

constexpr char32_t replacement_character = 0xFFFD;

struct Encoding {
  /// Bytes in a code unit.
  std::size_t unit = 1;
  bool big_endian = false;
  /// Bytes in the byte order mark.
  std::size_t mark = 0;
};

char32_t unit_at(std::string_view text, std::size_t offset, Encoding encoding) {
  char32_t value = 0;
  for (std::size_t i = 0; i < encoding.unit; ++i) {
    const std::size_t at = offset + (encoding.big_endian ? i : encoding.unit - 1 - i);
    value = value << 8 | static_cast<unsigned char>(text[at]);
  }
  return value;
}

/// Unmarked wide text shows itself by starting with ASCII, as every text format here does.
bool starts_with_ascii(std::string_view text, Encoding encoding) {
  constexpr std::size_t units = 2;
  if (text.size() < units * encoding.unit) return false;
  for (std::size_t i = 0; i < units; ++i) {
    const char32_t c = unit_at(text, i * encoding.unit, encoding);
    if (c > '~' || (c < ' ' && c != '\t' && c != '\n' && c != '\r')) return false;
  }
  return true;
}

Encoding detect_encoding(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) return {.mark = 3};
  for (Encoding wide :
       {Encoding{4, false}, Encoding{4, true}, Encoding{2, false}, Encoding{2, true}}) {
    if (text.size() >= wide.unit && unit_at(text, 0, wide) == 0xFEFF) wide.mark = wide.unit;
    if (wide.mark != 0 || starts_with_ascii(text, wide)) return wide;
  }
  return {};
}

void append_utf8(std::string& out, char32_t c) {
  if (c > 0x10FFFF || (c >= 0xD800 && c < 0xE000)) c = replacement_character;
  if (c < 0x80) {
    out += static_cast<char>(c);
    return;
  }
  const int following = c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
  out += static_cast<char>(0xFF80 >> following | c >> 6 * following);
  for (int i = following - 1; i >= 0; --i) out += static_cast<char>(0x80 | (c >> 6 * i & 0x3F));
}

std::string wide_to_utf8(std::string_view text, Encoding encoding) {
  std::string out;
  out.reserve(text.size() / encoding.unit);
  std::size_t characters = 0;
  for (std::size_t at = encoding.mark; at + encoding.unit <= text.size(); at += encoding.unit) {
    if (++characters % (std::size_t{1} << 18) == 0) checkpoint();
    char32_t c = unit_at(text, at, encoding);
    if (encoding.unit == 2 && c >> 10 == 0xD800 >> 10 && at + 4 <= text.size()) {
      const char32_t low = unit_at(text, at + 2, encoding);
      if (low >> 10 == 0xDC00 >> 10) {
        c = 0x10000 + ((c & 0x3FF) << 10 | (low & 0x3FF));
        at += 2;
      }
    }
    append_utf8(out, c);
  }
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
  const Encoding encoding = detect_encoding(text);
  if (encoding.unit > 1) return to_bytes(wide_to_utf8(text, encoding));
  return file.slice(encoding.mark, file.size() - encoding.mark);
}

std::string text_head(std::span<const std::byte> file) {
  constexpr std::size_t head_size = 4096;
  const Bytes head = decode_text(Bytes(file.first(std::min(file.size(), head_size)), nullptr));
  return std::string(as_text(head.span()));
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const std::size_t length = sequence_length(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string to_utf8(std::string_view text) {
  if (is_utf8(text)) return std::string(text);
  // Windows-1252 is Latin-1 except from 0x80 to 0x9F.
  constexpr std::array<char16_t, 32> from_0x80{
      0x20AC, 0x81,   0x201A, 0x192,  0x201E, 0x2026, 0x2020, 0x2021, 0x2C6,  0x2030, 0x160,
      0x2039, 0x152,  0x8D,   0x17D,  0x8F,   0x90,   0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
      0x2013, 0x2014, 0x2DC,  0x2122, 0x161,  0x203A, 0x153,  0x9D,   0x17E,  0x178};
  std::string out;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    append_utf8(out, byte >= 0x80 && byte < 0xA0 ? from_0x80[byte - 0x80] : byte);
  }
  return out;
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
  std::uint64_t line = 1;
  for (std::size_t i = 0; i < std::min(offset, text.size()); ++i) {
    const bool lone_return = text[i] == '\r' && (i + 1 == text.size() || text[i + 1] != '\n');
    if (text[i] == '\n' || lone_return) ++line;
  }
  return line;
}

}  // namespace meshkiln
