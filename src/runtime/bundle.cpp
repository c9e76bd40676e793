#include "runtime/bundle.hpp"

#include <fmt/core.h>
#include <xxhash.h>
#include <zstd.h>

#include <algorithm>
#include <cstring>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "core/paths.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "meshkiln/runtime/details.hpp"
#include "runtime/format.hpp"

namespace meshkiln::runtime {
namespace {

Failure damaged_bundle(const std::string& path, std::string reason) {
  Failure failure = fail(PackDamaged{.reason = std::move(reason)}, {.file = path});
  failure.value().hint = "copy the bundle again, or make it anew with meshkiln bundle";
  return failure;
}

Result<BundleHeader> read_bundle_header(std::span<const std::byte> file, const std::string& path) {
  BundleHeader header;
  if (file.size() < sizeof header) return damaged_bundle(path, "it is too short to be a bundle");
  std::memcpy(&header, file.data(), sizeof header);
  if (header.magic != bundle_magic || header.version == 0)
    return damaged_bundle(path, "it does not start as a bundle does");
  if (header.version > bundle_version)
    return fail(PackTooNew{header.version, bundle_version}, {.file = path});
  if (header.file_size != file.size()) {
    return damaged_bundle(
        path, fmt::format("it has {} bytes instead of {}", file.size(), header.file_size));
  }
  if (header.index_size > file.size() - sizeof header ||
      header.member_count > header.index_size / sizeof(BundleRecord))
    return damaged_bundle(path, "its index has an impossible size");
  if (header.checksum != index_checksum(header, file.last(header.index_size)))
    return damaged_bundle(path, "its index does not match its checksum");
  return header;
}

bool is_possible_member(const BundleRecord& record) {
  return record.method == BundleMethod::zstd ||
         (record.method == BundleMethod::stored && record.size == record.stored_size);
}

Result<Bytes> decompress_member(const Bytes& frame, std::uint64_t size, const std::string& path) {
  if (ZSTD_getFrameContentSize(frame.data(), frame.size()) != size)
    return damaged_bundle(path, "its compressed data is not of the size that the index states");
  count_decoded(size);
  Buffer<std::byte> bytes(size);
  const std::size_t got = ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size());
  if (got != size) return damaged_bundle(path, "it cannot be decompressed");
  return std::move(bytes).share();
}

}  // namespace

std::uint64_t index_checksum(const BundleHeader& header, std::span<const std::byte> index) {
  const std::uint64_t seed = XXH3_64bits(&header, offsetof(BundleHeader, checksum));
  return XXH3_64bits_withSeed(index.data(), index.size(), seed);
}

bool is_bundle(std::span<const std::byte> file) {
  // Without the line end, so that a transfer which rewrote that is reported as damage to a bundle.
  return as_text(file).starts_with(std::string_view(bundle_magic.data(), bundle_magic.size() - 2));
}

Result<Bundle> Bundle::open(const Bytes& file, std::string path, const Limits& limits) {
  MESHKILN_TRY(const BundleHeader header, read_bundle_header(file.span(), path));
  Bundle bundle(std::move(path), limits);
  const Bytes data = file.slice(sizeof header, file.size() - sizeof header - header.index_size);
  MESHKILN_CHECK(bundle.read_index(header.member_count, file.span().last(header.index_size), data));
  if (!bundle.members_.contains(bundle_catalog_name))
    return damaged_bundle(bundle.path_, "it has no catalog");
  return bundle;
}

Result<void> Bundle::read_index(std::uint32_t count, std::span<const std::byte> index, Bytes data) {
  std::string_view names = as_text(index.subspan(count * sizeof(BundleRecord)));
  for (std::size_t i = 0; i < count; ++i) {
    BundleRecord record;
    std::memcpy(&record, &index[i * sizeof record], sizeof record);
    const std::uint64_t blocks =
        capped_sum(record.stored_size, blob_alignment - 1) / blob_alignment;
    const std::string_view name = names.substr(0, record.name_size);
    if (!is_possible_member(record) || blocks > data.size() / blob_alignment ||
        name.size() != record.name_size || !is_utf8(name))
      return damaged_bundle(path_, "its index lists an impossible file");
    const std::size_t padded = blocks * blob_alignment;
    if (!members_.emplace(name, Member{record, data.slice(0, padded)}).second)
      return damaged_bundle(path_, "its index lists a file twice");
    names.remove_prefix(name.size());
    data = data.slice(padded, data.size() - padded);
  }
  if (data.empty() && names.empty()) return {};
  return damaged_bundle(path_, "it holds bytes that belong to no file");
}

std::string Bundle::catalog_path() const { return join_paths(path_, bundle_catalog_name); }

Result<const Bundle::Member*> Bundle::find(const std::string& path) const {
  const std::string_view name = file_name_of(path);
  const auto member = members_.find(name);
  if (member != members_.end() && join_paths(path_, name) == path) return &member->second;
  return fail(Code::file_not_found, "the bundle has no such file", {.file = path});
}

Result<void> Bundle::verify(const std::string& path) const {
  MESHKILN_TRY(const Member* member, find(path));
  if (data_checksum({&member->bytes, 1}) == member->record.checksum) return {};
  return damaged_bundle(path, "it does not match its checksum");
}

Result<Bytes> Bundle::read(const std::string& path) const {
  MESHKILN_TRY(const Member* member, find(path));
  const BundleRecord& record = member->record;
  const Bytes stored = member->bytes.slice(0, record.stored_size);
  const bool compressed = record.method == BundleMethod::zstd;
  if (compressed || path == catalog_path()) MESHKILN_CHECK(verify(path));
  if (!compressed) return stored;
  Result<Bytes> bytes =
      within_budget(limits_, [&] { return decompress_member(stored, record.size, path); });
  if (!bytes) bytes.error().where.file = path;
  return bytes;
}

FileKind Bundle::kind(const std::string& path) const {
  if (path == path_) return FileKind::folder;
  return find(path) ? FileKind::file : FileKind::missing;
}

std::vector<std::string> Bundle::list(const std::string& folder) const {
  std::vector<std::string> names;
  if (folder != path_) return names;
  for (const auto& member : members_) names.push_back(member.first);
  return names;
}

}  // namespace meshkiln::runtime
