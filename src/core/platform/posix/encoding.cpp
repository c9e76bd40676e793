#include "core/platform/encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <system_error>

namespace meshkiln::platform {

std::string convert_to_utf8(std::string_view text, const TextEncoding& from) {
  std::string utf8(3 * text.size(), '\0');
  iconv_t converter = iconv_open("UTF-8", from.name);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    const std::error_code error(errno, std::generic_category());
    throw std::system_error(error, std::string("iconv cannot convert from ") + from.name);
  }
  char* in = const_cast<char*>(text.data());
  char* out = utf8.data();
  for (std::size_t left = text.size(); left >= from.unit; left -= from.unit, in += from.unit) {
    std::size_t room = utf8.size() - static_cast<std::size_t>(out - utf8.data());
    if (iconv(converter, &in, &left, &out, &room) != SIZE_MAX) break;
    if (from.unit > 1) {
      out = std::copy_n("\xEF\xBF\xBD", 3, out);
    } else {
      *out++ = static_cast<char>(0xC0 | (*in >> 6 & 3));
      *out++ = static_cast<char>(0x80 | (*in & 0x3F));
    }
  }
  // Some code pages hold a letter back, in case an accent follows.
  std::size_t spare = utf8.size() - static_cast<std::size_t>(out - utf8.data());
  iconv(converter, nullptr, nullptr, &out, &spare);
  iconv_close(converter);
  return {utf8.data(), out};
}

std::string convert_from_utf8(std::string_view text, const TextEncoding& to) {
  std::string bytes(2 * text.size(), '\0');
  iconv_t converter = iconv_open(to.name, "UTF-8");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return {};
  char* in = const_cast<char*>(text.data());
  char* out = bytes.data();
  std::size_t left = text.size();
  std::size_t room = bytes.size();
  // A character of Latin-1 that the page lacks stands for a byte that it could not read.
  while (iconv(converter, &in, &left, &out, &room) == SIZE_MAX && left >= 2 && room > 0 &&
         (*in & 0xFE) == 0xC2) {
    *out++ = static_cast<char>((in[0] & 3) << 6 | (in[1] & 0x3F));
    in += 2;
    left -= 2;
    --room;
  }
  iconv_close(converter);
  return left == 0 ? std::string(bytes.data(), out) : std::string();
}

}  // namespace meshkiln::platform
