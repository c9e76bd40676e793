#include "runtime/catalog.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <optional>
#include <tuple>

#include "core/paths.hpp"
#include "core/try.hpp"
#include "meshkiln/runtime/details.hpp"

namespace meshkiln::runtime {
namespace {

constexpr std::uint64_t catalog_version = 1;

using Json = simdjson::dom::element;

/// Empty unless the object has a text of this name.
std::string_view member_text(Json object, std::string_view name) {
  std::string_view text;
  return object[name].get(text) == simdjson::SUCCESS ? text : std::string_view();
}

/// False if something is missing from it.
bool add_pack(Json pack, std::string_view folder, Catalog& catalog) {
  simdjson::dom::array assets;
  const std::string_view file = member_text(pack, "pack");
  if (file.empty() || pack["assets"].get(assets) != simdjson::SUCCESS) return false;
  for (const Json asset : assets) {
    const std::optional<Guid> guid = parse_guid(member_text(asset, "guid"));
    const std::optional<AssetKind> kind = parse_asset_kind(member_text(asset, "kind"));
    if (!guid || !kind) return false;
    catalog.assets.push_back({*guid, *kind, static_cast<std::uint32_t>(catalog.packs.size()),
                              static_cast<std::uint32_t>(catalog.keys.size())});
    catalog.keys.emplace_back(member_text(asset, "key"));
  }
  if (simdjson::dom::object aliases; pack["guidAliases"].get(aliases) == simdjson::SUCCESS) {
    for (const simdjson::dom::key_value_pair alias : aliases) {
      std::string_view target;
      if (alias.value.get(target) != simdjson::SUCCESS) return false;
      const std::optional<Guid> from = parse_guid(alias.key);
      const std::optional<Guid> to = parse_guid(target);
      if (!from || !to) return false;
      catalog.aliases[*from] = *to;
    }
  }
  catalog.packs.push_back({.source = std::string(member_text(pack, "source")),
                           .path = join_paths(folder, file),
                           .digest = std::string(member_text(pack, "digest")),
                           .receipt = std::string(member_text(pack, "receipt"))});
  return true;
}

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
  const auto damaged = [&](std::string reason, std::string pointer = {}) {
    return fail(PackDamaged{.reason = std::move(reason)},
                {.file = path, .pointer = std::move(pointer)});
  };
  MESHKILN_TRY(const Bytes bytes, files.read(path));
  simdjson::dom::parser parser;
  Json root;
  if (bytes.empty() ||
      parser.parse(as_text(bytes.span()).data(), bytes.size()).get(root) != simdjson::SUCCESS) {
    return damaged("a catalog is JSON, and this is not");
  }
  std::uint64_t version = 0;
  if (root["version"].get(version) != simdjson::SUCCESS) return damaged("it states no version");
  if (version > catalog_version) return fail(PackTooNew{version, catalog_version}, {.file = path});
  simdjson::dom::array packs;
  if (root["packs"].get(packs) != simdjson::SUCCESS) return damaged("it has no list of packs");

  Catalog catalog;
  for (const Json pack : packs) {
    if (add_pack(pack, folder_of(path), catalog)) continue;
    return damaged("a pack lacks its file, or an asset its GUID or kind",
                   fmt::format("/packs/{}", catalog.packs.size()));
  }
  std::ranges::sort(catalog.assets, [](const Catalog::AssetLine& a, const Catalog::AssetLine& b) {
    return std::tie(a.guid, a.key) < std::tie(b.guid, b.key);
  });
  return catalog;
}

}  // namespace meshkiln::runtime
