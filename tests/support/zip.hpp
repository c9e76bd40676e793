#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace meshkiln::test {

/// A zip archive of these paths and contents, which are stored as they are.
inline std::string zip_of(const std::vector<std::pair<std::string, std::string>>& entries) {
  const auto number = [](std::size_t value, int bytes) {
    std::string text;
    for (int i = 0; i < bytes; ++i) text += static_cast<char>(value >> 8 * i & 0xFF);
    return text;
  };
  std::string data;
  std::string directory;
  for (const auto& [name, contents] : entries) {
    std::uint32_t crc = ~0U;
    for (const char byte : contents) {
      crc ^= static_cast<unsigned char>(byte);
      for (int bit = 0; bit < 8; ++bit) crc = crc >> 1U ^ (crc % 2 == 1 ? 0xEDB88320 : 0);
    }
    // From the version needed to the length of the extra field, both headers are the same.
    std::string common = number(10, 2).append(8, '\0').append(number(~crc, 4));
    common.append(number(contents.size(), 4)).append(number(contents.size(), 4));
    common.append(number(name.size(), 4));
    directory.append("PK\1\2").append(number(10, 2)).append(common).append(10, '\0');
    directory.append(number(data.size(), 4)).append(name);
    data.append("PK\3\4").append(common).append(name).append(contents);
  }
  return data + directory + "PK\5\6" + number(0, 4) + number(entries.size(), 2) +
         number(entries.size(), 2) + number(directory.size(), 4) + number(data.size(), 4) +
         number(0, 2);
}

}  // namespace meshkiln::test
