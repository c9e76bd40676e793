#include "meshkiln/project/details.hpp"

#include <fmt/core.h>

#include "core/detail_fields.hpp"

namespace meshkiln {
namespace {

std::string conflict_json(const KeyConflict& conflict) {
  JsonWriter json;
  json.begin_object().field("key", conflict.key).key("guids").begin_array();
  for (const Guid& guid : conflict.guids) json.value(to_string(guid));
  json.end_array().key("conflicts").begin_array();
  for (const ConflictingAsset& asset : conflict.conflicts) {
    json.raw(detail_fields("kind", name_of(asset.kind), "name", asset.name, "source_index",
                           asset.source_index));
  }
  return json.end_array().field("command", conflict.command).end_object().take();
}

/// Such as "mesh@2 'Door', mesh@5 (unnamed)".
std::string listed(const std::vector<ConflictingAsset>& assets) {
  constexpr std::size_t most = 8;
  std::string text;
  for (std::size_t i = 0; i < std::min(assets.size(), most); ++i) {
    const ConflictingAsset& asset = assets[i];
    text += fmt::format("{}{}@{} {}", i == 0 ? "" : ", ", name_of(asset.kind), asset.source_index,
                        asset.name.empty() ? "(unnamed)" : "'" + asset.name + "'");
  }
  return assets.size() > most ? fmt::format("{} and {} more", text, assets.size() - most) : text;
}

}  // namespace

Description describe(const IdRetired& detail) {
  const std::string guid = to_string(detail.guid);
  const std::string offer =
      fmt::format("if '{}' has taken its place, run: {}", detail.heir, detail.command);
  return {.message = fmt::format("'{}' is gone, and its ID {} is retired", detail.key, guid),
          .json = detail_fields("guid", guid, "key", detail.key, "heir", detail.heir, "command",
                                detail.command),
          .hint = detail.heir.empty() ? "" : offer};
}

Description describe(const MetaMissing& detail) {
  return {.message = detail.outdated.empty() ? "it has no sidecar"
                                             : "its sidecar is outdated: " + detail.outdated,
          .json = detail_fields("source", detail.source, "outdated", detail.outdated)};
}

Description describe(const UnknownSetting& detail) {
  return {.message = fmt::format("'{}' is not a setting", detail.name),
          .json = detail_fields("name", detail.name, "nearest", detail.nearest),
          .hint = detail.nearest.empty() ? "" : fmt::format("did you mean '{}'?", detail.nearest)};
}

Description describe(const AmbiguousSourceKey& detail) {
  const std::string others =
      detail.guids.size() > 1 ? fmt::format(" (and {} more)", detail.guids.size() - 1) : "";
  return {.message = fmt::format("nothing tells where the ID of '{}'{} belongs: {}", detail.key,
                                 others, listed(detail.conflicts)),
          .json = conflict_json(detail),
          .hint = "check that this is what you mean, and run: " + detail.command};
}

Description describe(const DuplicateSourceKey& detail) {
  const bool stored = !detail.guids.empty();
  const std::string assets = detail.conflicts.empty() ? "" : ": " + listed(detail.conflicts);
  return {.message = fmt::format("the key '{}' stands twice in the {}{}", detail.key,
                                 stored ? "sidecar" : "source", assets),
          .json = conflict_json(detail),
          .hint = fmt::format("{}: {}",
                              stored ? "to give the asset the first ID, run"
                                     : "give them distinct names, or import without strict",
                              detail.command)};
}

Description describe(const DuplicateGuid& detail) {
  const std::string guid = to_string(detail.guid);
  return {.message = detail.copied
                         ? fmt::format("its sidecar is a copy of that of {}", detail.owner)
                         : fmt::format("{} is already used in {}", guid, detail.owner),
          .json = detail_fields("guid", guid, "owner", detail.owner, "copied", detail.copied),
          .hint = detail.copied ? "" : "delete that line of the sidecar, and run meshkiln import"};
}

Description describe(const DanglingReference& detail) {
  const std::string guid = to_string(detail.guid);
  return {.message = fmt::format("{} refers to {}, which is not in the project", detail.from, guid),
          .json = detail_fields("from", detail.from, "guid", guid)};
}

}  // namespace meshkiln
