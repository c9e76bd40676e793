#pragma once

#include <fstream>
#include <functional>
#include <string>
#include <string_view>

#include "core/platform/entries.hpp"

namespace meshkiln {

/// Passes a file of any size to `take`, 64 KiB at a time, until it returns false. Returns whether
/// it is a regular file and nothing failed.
inline bool read_in_pieces(const std::string& path,
                           const std::function<bool(std::string_view)>& take) {
  if (platform::kind_at(path) != FileKind::file) return false;
  std::ifstream file(platform::path_for_streams(path), std::ios::binary);
  std::string piece(std::size_t{64} << 10, '\0');
  while (file) {
    file.read(piece.data(), static_cast<std::streamsize>(piece.size()));
    if (!take({piece.data(), static_cast<std::size_t>(file.gcount())})) return true;
  }
  return file.eof() && !file.bad();
}

}  // namespace meshkiln
