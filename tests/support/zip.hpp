#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace meshkiln::test {

struct ZipForm {
  /// Null stores the entries as they are.
  std::string (*deflate)(const std::string&) = nullptr;
  /// Gives every size and offset in 64 bits.
  bool zip64 = false;
};

/// A zip archive of these paths and contents.
inline std::string zip_of(const std::vector<std::pair<std::string, std::string>>& entries,
                          const ZipForm& form = {}) {
  const auto number = [](std::uint64_t value, int bytes) {
    std::string text;
    for (int i = 0; i < bytes; ++i) text += static_cast<char>(value >> 8 * i & 0xFF);
    return text;
  };
  const auto narrow = [&](std::uint64_t value) { return number(form.zip64 ? ~0U : value, 4); };
  std::string data;
  std::string directory;
  for (const auto& [name, contents] : entries) {
    std::uint32_t crc = ~0U;
    for (const char byte : contents) {
      crc ^= static_cast<unsigned char>(byte);
      for (int bit = 0; bit < 8; ++bit) crc = crc >> 1U ^ (crc % 2 == 1 ? 0xEDB88320 : 0);
    }
    const std::string packed = form.deflate != nullptr ? form.deflate(contents) : contents;
    std::string extras;
    if (form.zip64) {
      extras.append(number(1, 2)).append(number(24, 2)).append(number(contents.size(), 8));
      extras.append(number(packed.size(), 8)).append(number(data.size(), 8));
    }
    // From the version needed to the length of the extra field, both headers are the same.
    std::string common = number(45, 4).append(number(form.deflate != nullptr ? 8 : 0, 6));
    common.append(number(~crc, 4)).append(narrow(packed.size())).append(narrow(contents.size()));
    common.append(number(name.size(), 2)).append(number(extras.size(), 2));
    directory.append("PK\1\2").append(number(45, 2)).append(common).append(10, '\0');
    directory.append(narrow(data.size())).append(name).append(extras);
    data.append("PK\3\4").append(common).append(name).append(extras).append(packed);
  }
  std::string archive = data + directory;
  if (form.zip64) {
    archive += "PK\6\6" + number(44, 8) + number(45, 2) + number(45, 2) + number(0, 8) +
               number(entries.size(), 8) + number(entries.size(), 8) + number(directory.size(), 8) +
               number(data.size(), 8) + "PK\6\7" + number(0, 4) + number(archive.size(), 8) +
               number(1, 4);
  }
  return archive + "PK\5\6" + number(0, 4) + number(entries.size(), 2) + number(entries.size(), 2) +
         narrow(directory.size()) + narrow(data.size()) + number(0, 2);
}

}  // namespace meshkiln::test
