#include "runtime/catalog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <tuple>
#include <utility>

#include "core/json.hpp"
#include "core/paths.hpp"
#include "core/try.hpp"
#include "meshkiln/runtime/details.hpp"

namespace meshkiln::runtime {
namespace {

constexpr std::uint64_t catalog_version = 1;

/// nlohmann's SAX interface. A tree of a large catalog takes twice the time, and several times its
/// size in memory.
class CatalogEvents {
 public:
  bool null() { return other_value(); }
  bool boolean(bool /*value*/) { return other_value(); }
  bool number_integer(std::int64_t /*value*/) { return other_value(); }
  bool number_float(double /*value*/, const std::string& /*written*/) { return other_value(); }
  bool binary(const Json::binary_t& /*value*/) { return other_value(); }
  bool number_unsigned(std::uint64_t value) {
    if (at(In::root, "version")) version = value;
    return other_value();
  }
  bool string(const std::string& value) {
    if (at(In::asset, "guid")) guid_ = parse_guid(value);
    if (at(In::asset, "kind")) kind_ = parse_asset_kind(value);
    if (at(In::asset, "key")) catalog.keys.back() = value;
    if (at(In::pack, "source")) pack_.source = value;
    if (at(In::pack, "pack")) pack_.path = value;
    if (at(In::pack, "digest")) pack_.digest = value;
    if (at(In::pack, "receipt")) pack_.receipt = value;
    if (open_.back() != In::aliases) return other_value();
    const std::optional<Guid> from = parse_guid(name_);
    const std::optional<Guid> to = parse_guid(value);
    if (from && to) catalog.aliases[*from] = *to;
    return expect(from && to);
  }
  bool key(const std::string& name) {
    name_ = name;
    return true;
  }
  bool start_array(std::size_t /*size*/) {
    const bool packs = at(In::root, "packs");
    const bool assets = at(In::pack, "assets");
    has_packs |= packs;
    has_assets_ |= assets;
    if (packs) return enter(In::packs);
    return enter(assets ? In::assets : In::other);
  }
  bool start_object(std::size_t /*size*/) {
    if (open_.back() == In::nothing) return enter(In::root);
    if (open_.back() == In::packs) return enter(In::pack);
    if (open_.back() == In::assets) return enter(In::asset);
    return enter(at(In::pack, "guidAliases") ? In::aliases : In::other);
  }
  bool end_array() { return end_object(); }
  bool end_object() {
    if (open_.back() == In::asset) {
      expect(guid_ && kind_);
      catalog.assets.push_back({std::exchange(guid_, {}).value_or(Guid{}),
                                std::exchange(kind_, {}).value_or(AssetKind::mesh),
                                static_cast<std::uint32_t>(catalog.packs.size()),
                                static_cast<std::uint32_t>(catalog.assets.size())});
    } else if (open_.back() == In::pack) {
      expect(std::exchange(has_assets_, false) && !pack_.path.empty());
      catalog.packs.push_back(std::exchange(pack_, {}));
    }
    open_.pop_back();
    return true;
  }
  static bool parse_error(std::size_t /*read*/, const std::string& /*token*/,
                          const Json::exception& /*error*/) {
    return false;
  }

  /// Its paths lack the folder, and its assets are not sorted.
  Catalog catalog;
  std::optional<std::uint64_t> version;
  bool has_packs = false;
  /// The first pack from which something is missing. The parse goes on, to learn the version.
  std::optional<std::size_t> bad_pack;

 private:
  enum class In : std::uint8_t { nothing, root, packs, pack, assets, asset, aliases, other };

  [[nodiscard]] bool at(In object, std::string_view name) const {
    return open_.back() == object && name_ == name;
  }
  bool expect(bool holds) {
    if (!holds && !bad_pack) bad_pack = catalog.packs.size();
    return true;
  }
  bool other_value() {
    const In in = open_.back();
    return expect(in != In::packs && in != In::assets && in != In::aliases);
  }
  bool enter(In part) {
    if (part == In::other) other_value();
    if (part == In::asset) catalog.keys.emplace_back();
    open_.push_back(part);
    return true;
  }

  std::vector<In> open_{In::nothing};
  std::string name_;
  Catalog::PackLine pack_;
  bool has_assets_ = false;
  std::optional<Guid> guid_;
  std::optional<AssetKind> kind_;
};

}  // namespace

const Catalog::AssetLine* Catalog::find(const Guid& guid) const {
  const auto place = std::ranges::lower_bound(assets, guid, {}, &AssetLine::guid);
  return place != assets.end() && place->guid == guid ? &*place : nullptr;
}

Guid Catalog::resolve(const Guid& guid) const {
  const auto alias = aliases.find(guid);
  return alias != aliases.end() && find(guid) == nullptr ? alias->second : guid;
}

Result<Catalog> read_catalog(const FileSystem& files, const std::string& path) {
  MESHKILN_TRY(const Bytes bytes, files.read(path));
  return parse_catalog(bytes, path);
}

Result<Catalog> parse_catalog(const Bytes& bytes, const std::string& path) {
  const auto damaged = [&](std::string reason, std::string pointer = {}) {
    return fail(PackDamaged{.reason = std::move(reason)},
                {.file = path, .pointer = std::move(pointer)});
  };
  CatalogEvents read;
  const std::string_view text = as_text(bytes.span());
  if (has_stray_bytes(text) || !Json::sax_parse(text, &read)) {
    return damaged("a catalog is JSON, and this is not");
  }
  if (!read.version) return damaged("it states no version");
  if (*read.version > catalog_version) {
    return fail(PackTooNew{*read.version, catalog_version}, {.file = path});
  }
  if (!read.has_packs) return damaged("it has no list of packs");
  if (read.bad_pack) {
    return damaged("a pack lacks its file, or an asset its GUID or kind",
                   fmt::format("/packs/{}", *read.bad_pack));
  }

  Catalog catalog = std::move(read.catalog);
  for (Catalog::PackLine& pack : catalog.packs) pack.path = join_paths(folder_of(path), pack.path);
  std::ranges::sort(catalog.assets, [](const Catalog::AssetLine& a, const Catalog::AssetLine& b) {
    return std::tie(a.guid, a.key) < std::tie(b.guid, b.key);
  });
  return catalog;
}

}  // namespace meshkiln::runtime
