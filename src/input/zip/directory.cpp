#include "input/zip/directory.hpp"

#include <cstring>

#include "core/budget.hpp"

namespace meshkiln {
namespace {

constexpr std::size_t zip_end_size = 22;
constexpr std::size_t zip_locator_size = 20;
constexpr std::size_t zip_entry_size = 46;
constexpr std::size_t zip_header_size = 30;

/// Up to `size` bytes at `offset`.
std::string_view zip_part(std::string_view bytes, std::uint64_t offset,
                          std::uint64_t size = UINT64_MAX) {
  if (offset >= bytes.size()) return {};
  bytes.remove_prefix(static_cast<std::size_t>(offset));
  return size < bytes.size() ? bytes.substr(0, static_cast<std::size_t>(size)) : bytes;
}

/// Zero past the end of `record`.
template <class Word>
std::uint64_t zip_field(std::string_view record, std::size_t offset) {
  Word word = 0;
  if (offset + sizeof word <= record.size()) std::memcpy(&word, &record[offset], sizeof word);
  return word;
}

/// A field that is all ones has its value in the ZIP64 block of `extras`, in this order.
void widen_zip_entry(ZipEntry& entry, std::string_view extras) {
  constexpr std::uint64_t zip64_block = 1;
  while (!extras.empty() && zip_field<std::uint16_t>(extras, 0) != zip64_block)
    extras = zip_part(extras, 4 + zip_field<std::uint16_t>(extras, 2));
  std::size_t next = 4;
  for (std::uint64_t* value : {&entry.size, &entry.packed_size, &entry.header_offset}) {
    if (*value != UINT32_MAX) continue;
    *value = zip_field<std::uint64_t>(extras, next);
    next += sizeof(std::uint64_t);
  }
}

Failure damaged_zip_directory(std::uint64_t offset) {
  return fail(Code::corrupt_data, "the archive's list of files is damaged or cut off",
              {.offset = offset});
}

}  // namespace

Result<std::vector<ZipEntry>> read_zip_directory(const Bytes& archive) {
  const std::string_view file = as_text(archive.span());
  const std::size_t end = file.size() < zip_end_size
                              ? std::string_view::npos
                              : file.rfind("PK\5\6", file.size() - zip_end_size);
  if (end == std::string_view::npos) return damaged_zip_directory(file.size());
  std::uint64_t size = zip_field<std::uint32_t>(file, end + 12);
  std::uint64_t start = zip_field<std::uint32_t>(file, end + 16);
  if (end >= zip_locator_size && file.substr(end - zip_locator_size).starts_with("PK\6\7")) {
    const std::string_view wide_end = zip_part(file, zip_field<std::uint64_t>(file, end - 12));
    if (!wide_end.starts_with("PK\6\6")) return damaged_zip_directory(end - zip_locator_size);
    size = zip_field<std::uint64_t>(wide_end, 40);
    start = zip_field<std::uint64_t>(wide_end, 48);
  }
  std::string_view rest = zip_part(file, start, size);
  if (rest.size() != size) return damaged_zip_directory(end);

  std::vector<ZipEntry> entries;
  while (!rest.empty()) {
    checkpoint();
    const std::uint64_t name_size = zip_field<std::uint16_t>(rest, 28);
    const std::uint64_t extras_size = zip_field<std::uint16_t>(rest, 30);
    const std::uint64_t whole =
        zip_entry_size + name_size + extras_size + zip_field<std::uint16_t>(rest, 32);
    if (!rest.starts_with("PK\1\2") || whole > rest.size())
      return damaged_zip_directory(start + size - rest.size());
    entries.push_back({.name = zip_part(rest, zip_entry_size, name_size),
                       .is_encrypted = zip_field<std::uint16_t>(rest, 8) % 2 == 1,
                       .is_stored = zip_field<std::uint16_t>(rest, 10) == 0,
                       .crc = static_cast<std::uint32_t>(zip_field<std::uint32_t>(rest, 16)),
                       .size = zip_field<std::uint32_t>(rest, 24),
                       .packed_size = zip_field<std::uint32_t>(rest, 20),
                       .header_offset = zip_field<std::uint32_t>(rest, 42)});
    widen_zip_entry(entries.back(), zip_part(rest, zip_entry_size + name_size, extras_size));
    rest = zip_part(rest, whole);
  }
  return entries;
}

std::optional<Bytes> packed_bytes(const Bytes& archive, const ZipEntry& entry) {
  const std::string_view header = zip_part(as_text(archive.span()), entry.header_offset);
  const std::uint64_t before =
      zip_header_size + zip_field<std::uint16_t>(header, 26) + zip_field<std::uint16_t>(header, 28);
  if (!header.starts_with("PK\3\4") || before > header.size() ||
      entry.packed_size > header.size() - before) {
    return std::nullopt;
  }
  return archive.slice(static_cast<std::size_t>(entry.header_offset + before),
                       static_cast<std::size_t>(entry.packed_size));
}

}  // namespace meshkiln
