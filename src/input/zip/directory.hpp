#pragma once

// A zip file's list of entries, after PKWARE's APPNOTE 6.3. Debian 12's minizip cannot serve: it
// misreads the ZIP64 sizes and offsets that lib3mf writes even for small files.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "meshkiln/bytes.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln {

struct ZipEntry {
  /// As the archive spells it, in the archive's bytes.
  std::string_view name;
  bool is_encrypted = false;
  bool is_stored = false;
  std::uint32_t crc = 0;
  std::uint64_t size = 0;
  std::uint64_t packed_size = 0;
  std::uint64_t header_offset = 0;
};

/// In the archive's order. Fails with `corrupt_data`.
[[nodiscard]] Result<std::vector<ZipEntry>> read_zip_directory(const Bytes& archive);

/// The entry as the archive stores it. Empty if its header is damaged or it is cut off.
[[nodiscard]] std::optional<Bytes> packed_bytes(const Bytes& archive, const ZipEntry& entry);

}  // namespace meshkiln
