#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace meshkiln {

/// Reads the integers of an image file at any offset. Bytes past the end are zero.
struct ImageFields {
  std::string_view file;

  [[nodiscard]] std::uint32_t byte(std::size_t at) const {
    return at < file.size() ? static_cast<unsigned char>(file[at]) : 0U;
  }
  [[nodiscard]] std::uint32_t le16(std::size_t at) const { return byte(at) | byte(at + 1) << 8U; }
  [[nodiscard]] std::uint32_t le32(std::size_t at) const { return le16(at) | le16(at + 2) << 16U; }
  [[nodiscard]] std::uint64_t le64(std::size_t at) const {
    return le32(at) | std::uint64_t{le32(at + 4)} << 32U;
  }
  [[nodiscard]] std::uint32_t be16(std::size_t at) const { return byte(at) << 8U | byte(at + 1); }
  [[nodiscard]] std::uint32_t be32(std::size_t at) const { return be16(at) << 16U | be16(at + 2); }
  [[nodiscard]] bool has(std::size_t at, std::string_view text) const {
    return at <= file.size() && file.substr(at).starts_with(text);
  }
  /// As much of that range as the file has.
  [[nodiscard]] std::string_view part(std::uint64_t at, std::uint64_t size = UINT64_MAX) const {
    return at < file.size() ? file.substr(at, size) : std::string_view();
  }
};

}  // namespace meshkiln
