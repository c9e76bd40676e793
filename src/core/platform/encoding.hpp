#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace meshkiln::platform {

struct TextEncoding {
  /// What iconv and Windows call it.
  const char* name;
  unsigned code_page;
  /// Bytes in a code unit.
  std::size_t unit = 1;
  bool big_endian = false;
};

/// The code unit that `text` starts with. All its bytes must be there.
[[nodiscard]] inline char32_t first_unit(std::string_view text, const TextEncoding& encoding) {
  char32_t value = 0;
  for (std::size_t i = 0; i < encoding.unit; ++i) {
    const std::size_t at = encoding.big_endian ? i : encoding.unit - 1 - i;
    value = value << 8 | static_cast<unsigned char>(text[at]);
  }
  return value;
}

/// Converts whole code units, of less than 512 MiB in all, with the system's tables. A wide unit
/// that is no character becomes U+FFFD, and a byte that is none is read as Latin-1.
/// Throws `std::system_error` if the system lacks the encoding.
[[nodiscard]] std::string convert_to_utf8(std::string_view text, const TextEncoding& from);

/// The reverse, for a name and a code page. Empty if the page lacks a character, or the system the
/// page.
[[nodiscard]] std::string convert_from_utf8(std::string_view text, const TextEncoding& to);

}  // namespace meshkiln::platform
