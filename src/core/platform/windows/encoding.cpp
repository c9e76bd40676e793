#include "core/platform/encoding.hpp"

#include "core/platform/windows/system.hpp"

namespace meshkiln::platform {

std::string convert_to_utf8(std::string_view text, const TextEncoding& from) {
  if (from.unit == 1) {
    const std::wstring wide = widen(text, from.code_page);
    if (wide.empty() && !text.empty()) throw std::system_error(last_error(), from.name);
    return narrow(wide);
  }
  // The system converts wide text only from its own UTF-16.
  std::wstring wide;
  for (; text.size() >= from.unit; text.remove_prefix(from.unit)) {
    char32_t c = first_unit(text, from);
    if (from.unit == 4 && (c > 0x10FFFF || (c >= 0xD800 && c < 0xE000))) c = 0xFFFD;
    if (c > 0xFFFF) wide += static_cast<wchar_t>(0xD7C0 + (c >> 10));
    wide += static_cast<wchar_t>(c > 0xFFFF ? 0xDC00 | (c & 0x3FF) : c);
  }
  return narrow(wide);
}

std::string convert_from_utf8(std::string_view text, const TextEncoding& to) {
  const std::wstring wide = widen(text);
  std::string bytes(2 * text.size(), '\0');
  bytes.resize(static_cast<std::size_t>(
      WideCharToMultiByte(to.code_page, 0, wide.data(), static_cast<int>(wide.size()), bytes.data(),
                          static_cast<int>(bytes.size()), nullptr, nullptr)));
  // The system puts another character in the place of one that the page lacks.
  return widen(bytes, to.code_page) == wide ? bytes : std::string();
}

}  // namespace meshkiln::platform
