#include "meshkiln/runtime/pack.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "core/guard.hpp"
#include "core/try.hpp"
#include "meshkiln/runtime/details.hpp"
#include "runtime/format.hpp"
#include "runtime/schema.hpp"

namespace meshkiln::runtime {
namespace {

constexpr std::size_t needed_alignment = 16;

Failure damaged(const std::string& path, std::string reason) {
  return fail(PackDamaged{.reason = std::move(reason)}, {.file = path});
}

Result<PackHeader> read_header(std::span<const std::byte> file, const std::string& path) {
  PackHeader header;
  if (file.size() < sizeof header) return damaged(path, "it is too short to be a pack");
  std::memcpy(&header, file.data(), sizeof header);
  if (header.magic != pack_magic || header.version == 0) {
    return damaged(path, "it does not start as a pack does");
  }
  if (header.version > pack_version) {
    return fail(PackTooNew{.version = header.version, .supported = pack_version}, {.file = path});
  }
  if (header.file_size != file.size()) {
    return damaged(path,
                   fmt::format("it has {} bytes instead of {}", file.size(), header.file_size));
  }
  const std::uint64_t tables_end = sizeof header + std::uint64_t{header.tables_size};
  if (tables_end > file.size() || tables_end % blob_alignment != 0) {
    return damaged(path, "its tables have an impossible size");
  }
  if (header.checksum != header_checksum(header, file.subspan(sizeof header, header.tables_size))) {
    return damaged(path, "its tables do not match their checksum");
  }
  return header;
}

/// Version 1 stores no ID. Its table and the checksum of its blobs stand in for one.
ContentId content_id(const fb::Asset& asset) {
  if (asset.content() != nullptr) return native<ContentId>(asset.content());
  using Kind = fb::AssetKind;
  const Kind kind = asset.kind();
  if (kind != Kind::mesh && kind != Kind::texture && kind != Kind::clip) return {};
  const Bytes body(native_span<std::byte>(asset.body()), nullptr);
  return {asset.checksum(), asset.checksum() ^ data_checksum({&body, 1})};
}

/// Takes the asset's data off the front of `data`.
Result<PackEntry> take_entry(const fb::Asset& asset, std::span<const std::byte>& data,
                             const std::string& path) {
  const std::uint64_t size = asset.data_size();
  const AssetInfo info{.guid = native<Guid>(asset.guid()),
                       .kind = static_cast<AssetKind>(asset.kind()),
                       .key = text_of(asset.key()),
                       .name = text_of(asset.name()),
                       .extras = text_of(asset.extras()),
                       .refs = native_span<Guid>(asset.refs()),
                       .content = content_id(asset)};
  if (!known(asset.kind()) || size > data.size() || size % blob_alignment != 0 ||
      !std::ranges::is_sorted(info.refs) || (asset.shared() && (size != 0 || !info.content))) {
    return damaged(path, "its table of contents lists an impossible asset");
  }
  const PackEntry entry{info, native_span<std::byte>(asset.body()), data.first(size),
                        asset.checksum(), asset.shared()};
  data = data.subspan(size);
  return entry;
}

}  // namespace

std::string to_string(const ContentId& id) {
  return fmt::format("{:016x}{:016x}", id.high, id.low);
}

std::string shared_pack_name(const ContentId& id) {
  return fmt::format("{}{}.pack", shared_pack_prefix, to_string(id));
}

Result<Pack> Pack::open(Bytes bytes, std::string path) {
  return guarded([&]() -> Result<Pack> {
    Pack pack;
    const bool aligned = reinterpret_cast<std::uintptr_t>(bytes.data()) % needed_alignment == 0;
    pack.bytes_ = aligned ? std::move(bytes) : copy_bytes(bytes.span());
    pack.path_ = std::move(path);
    MESHKILN_TRY(const PackHeader header, read_header(pack.bytes_.span(), pack.path_));
    const std::span<const std::byte> rest = pack.bytes_.span().subspan(sizeof header);
    MESHKILN_CHECK(
        pack.read_contents(rest.first(header.tables_size), rest.subspan(header.tables_size)));
    return pack;
  });
}

Result<void> Pack::read_contents(std::span<const std::byte> tables,
                                 std::span<const std::byte> data) {
  const auto* contents = verified_root<fb::Contents>(tables);
  if (contents == nullptr) return damaged(path_, "its table of contents is malformed");
  source_ = native<Guid>(contents->source());
  default_scene_ = native<Guid>(contents->default_scene());

  assets_.reserve(contents->assets()->size());
  for (const fb::Asset* asset : *contents->assets()) {
    MESHKILN_TRY(const PackEntry entry, take_entry(*asset, data, path_));
    assets_.push_back(entry);
  }
  if (contents->shared_data() != nullptr) {
    MESHKILN_TRY(shared_data_, take_entry(*contents->shared_data(), data, path_));
    if (!assets_.empty()) return damaged(path_, "it holds both assets and shared data");
  }
  if (!data.empty()) return damaged(path_, "it holds bytes that belong to no asset");

  const auto guid_at = [&](std::uint32_t i) -> const Guid& { return assets_[i].guid; };
  by_guid_.resize(assets_.size());
  std::iota(by_guid_.begin(), by_guid_.end(), 0U);
  std::ranges::sort(by_guid_, {}, guid_at);
  if (std::ranges::adjacent_find(by_guid_, {}, guid_at) != by_guid_.end()) {
    return damaged(path_, "it lists a GUID twice");
  }
  return {};
}

const PackEntry* Pack::find(const Guid& guid) const {
  const auto place = std::ranges::lower_bound(
      by_guid_, guid, {}, [&](std::uint32_t i) -> const Guid& { return assets_[i].guid; });
  return place != by_guid_.end() && assets_[*place].guid == guid ? &assets_[*place] : nullptr;
}

std::vector<ContentId> Pack::shared_needs() const {
  std::vector<ContentId> ids;
  for (const PackEntry& asset : assets_) {
    if (asset.shared) ids.push_back(asset.content);
  }
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

Result<void> Pack::verify() const {
  if (shared_data_) return verify(*shared_data_);
  for (const PackEntry& asset : assets_) MESHKILN_CHECK(verify(asset));
  return {};
}

Result<void> Pack::verify(const PackEntry& asset) const {
  return guarded([&]() -> Result<void> {
    const Bytes data(asset.data, nullptr);
    if (data_checksum({&data, 1}) == asset.checksum) return {};
    const auto offset = static_cast<std::uint64_t>(data.data() - bytes_.data());
    const std::string what = shared_data_ ? "its data" : fmt::format("the data of '{}'", asset.key);
    return fail(PackDamaged{.reason = what + " does not match its checksum", .asset = asset.guid},
                {.file = path_, .offset = offset});
  });
}

}  // namespace meshkiln::runtime
