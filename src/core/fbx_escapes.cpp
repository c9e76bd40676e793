#include "core/fbx_escapes.hpp"

#include <charconv>

namespace meshkiln {

std::string without_fbx_escapes(std::string_view text) {
  constexpr std::size_t length = fbx_escape.size() + 3;
  std::string out;
  while (!text.empty()) {
    // It stays zero for a number above 255.
    unsigned char byte = 0;
    const bool is_escape =
        text.size() >= length && text.starts_with(fbx_escape) &&
        std::from_chars(text.data() + fbx_escape.size(), text.data() + length, byte).ptr ==
            text.data() + length &&
        byte != 0;
    out += is_escape ? static_cast<char>(byte) : text.front();
    text.remove_prefix(is_escape ? length : 1);
  }
  return out;
}

}  // namespace meshkiln
