#include "image/tagged_headers.hpp"

#include <string_view>

namespace meshkiln {

std::uint32_t tiff_tag(ImageFields in, std::uint32_t tag) {
  const bool is_big_endian = in.has(0, "MM");
  const auto number = [&](std::uint64_t at, std::size_t bytes) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < bytes; ++i) {
      value = value << 8U | in.byte(at + (is_big_endian ? i : bytes - 1 - i));
    }
    return value;
  };
  const std::size_t word = number(2, 2) == 43 ? 8 : 4;
  const std::size_t count_bytes = word == 8 ? 8 : 2;
  const std::uint64_t directory = number(word, word);
  // An entry is a tag, a type, a count, and the values or else where they are.
  std::uint64_t at = directory + count_bytes;
  for (std::uint64_t left = number(directory, count_bytes); left > 0 && at < in.file.size();
       --left, at += 4 + 2 * word) {
    if (number(at, 2) != tag) continue;
    const std::uint64_t type = number(at + 2, 2);
    if (type != 3 && type != 4 && type != 16) return 0;
    const std::size_t bytes = std::size_t{2} << (type == 16 ? 2 : type - 3);
    const std::uint64_t values = at + 4 + word;
    const bool is_inline = number(at + 4, word) <= word / bytes;
    const std::uint64_t value = number(is_inline ? values : number(values, word), bytes);
    return value > UINT32_MAX ? 0 : static_cast<std::uint32_t>(value);
  }
  return 0;
}

ImageSize exr_size(ImageFields in) {
  using namespace std::string_view_literals;
  const bool has_parts = (in.le32(4) & 0x1000U) != 0;
  ImageSize size;
  // An attribute is a name, a type, a length and a value. A zero ends a header, and another ends
  // the headers of a file with parts.
  for (std::size_t at = 8; at < in.file.size();) {
    if (in.byte(at) == 0 && (!has_parts || in.byte(++at) == 0)) return size;
    const std::size_t name_end = in.file.find('\0', at);
    const std::size_t type_end = in.file.find('\0', name_end + 1);
    if (name_end == std::string_view::npos || type_end == std::string_view::npos) break;
    const std::size_t value = type_end + 5;
    if (size.texels() == 0 && in.has(at, "dataWindow\0box2i\0"sv)) {
      size = {in.le32(value + 8) - in.le32(value) + 1,
              in.le32(value + 12) - in.le32(value + 4) + 1};
    }
    at = value + in.le32(type_end + 1);
  }
  return {};
}

}  // namespace meshkiln
