#include "project/identity/sidecar.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "core/try.hpp"
#include "project/identity/keys.hpp"

namespace meshkiln {
namespace {

constexpr std::uint32_t sidecar_version = 1;
constexpr std::array<std::string_view, 10> own_members{
    "version", "guid",    "importer",    "path",         "settings",
    "assets",  "removed", "guidAliases", "missingFiles", "renamedFiles"};

/// The fingerprints only help to match, so any that cannot be read count as unknown.
Traits read_traits(const Json& entry) {
  const auto part = [&](std::string_view name, std::size_t start, std::size_t digits) {
    const std::string_view text = string_or_empty(find_member(entry, name));
    if (text.size() < start + digits) return std::uint64_t{0};
    return parse_hex(text.substr(start, digits)).value_or(0);
  };
  return {.content = part("content", 0, 16),
          .place = static_cast<std::uint32_t>(part("structure", 0, 8)),
          .used_with = static_cast<std::uint32_t>(part("structure", 8, 8)),
          .shape = static_cast<std::uint32_t>(part("structure", 16, 8))};
}

std::vector<Entry> read_entries(JsonReader& reader, const Json* list) {
  std::vector<Entry> entries;
  if (list == nullptr) return entries;
  for (const Json& json : reader.elements(*list)) {
    Entry entry{.guid = reader.guid(reader.member(json, "guid")),
                .kind = reader.kind(reader.member(json, "kind")),
                .key = reader.text(reader.member(json, "key")),
                .traits = read_traits(json)};
    const Json* name = find_member(json, "name");
    entry.name = name != nullptr ? reader.text(*name) : entry.key.substr(entry.key.find(':') + 1);
    entries.push_back(std::move(entry));
  }
  // Stable, so that "the first" of a key that stands twice is the first in the file.
  std::ranges::stable_sort(entries, {}, &Entry::key);
  return entries;
}

std::string write_entries(const std::vector<Entry>& entries) {
  std::vector<std::string> rows;
  for (const Entry& entry : entries) {
    JsonWriter json;
    json.begin_object()
        .field("key", entry.key)
        .field("kind", name_of(entry.kind))
        .field("guid", to_string(entry.guid));
    if (entry.key != plain_key(entry.kind, entry.name)) json.field("name", entry.name);
    const Traits& traits = entry.traits;
    json.field("content", fmt::format("{:016x}", traits.content));
    if (traits != Traits{.content = traits.content}) {
      json.field("structure",
                 fmt::format("{:08x}{:08x}{:08x}", traits.place, traits.used_with, traits.shape));
    }
    rows.push_back(json.end_object().take());
  }
  return one_a_line(rows);
}

SideFileRecord read_side_file_record(JsonReader& reader, const Json& root) {
  SideFileRecord record;
  if (const Json* missing = find_member(root, "missingFiles")) {
    record.missing.emplace();
    for (const Json& path : reader.elements(*missing)) record.missing->insert(reader.text(path));
  }
  if (const Json* renamed = find_member(root, "renamedFiles")) {
    for (const auto& [authored, path] : reader.object(*renamed).items()) {
      record.renamed[authored] = reader.text(path);
    }
  }
  return record;
}

void write_side_file_record(JsonWriter& json, const SideFileRecord& record) {
  if (record.missing) {
    std::vector<std::string> rows;
    for (const std::string& path : *record.missing) rows.push_back(JsonWriter().value(path).take());
    json.key("missingFiles").raw(one_a_line(rows));
  }
  if (record.renamed.empty()) return;
  json.key("renamedFiles").begin_object();
  for (const auto& [authored, path] : record.renamed) json.field(authored, path);
  json.end_object();
}

}  // namespace

bool Entry::is_labelled() const {
  const std::size_t mark = key.find_last_not_of("0123456789");
  if (mark == std::string::npos || mark + 1 == key.size() || key[mark] != '#') return false;
  return std::string_view(key).substr(0, mark) == plain_key(kind, name);
}

const Entry* Sidecar::find(std::string_view key) const {
  const auto found = std::ranges::lower_bound(assets, key, {}, &Entry::key);
  return found != assets.end() && found->key == key ? &*found : nullptr;
}

const Entry* Sidecar::find(const Guid& id) const {
  const auto found = std::ranges::find(assets, id, &Entry::guid);
  return found != assets.end() ? &*found : nullptr;
}

std::vector<Guid> Sidecar::all_guids() const {
  std::vector<Guid> guids{guid};
  for (const Entry& entry : assets) guids.push_back(entry.guid);
  for (const Entry& entry : removed) guids.push_back(entry.guid);
  for (const auto& alias : aliases) guids.push_back(alias.first);
  return guids;
}

std::string sidecar_path(std::string_view source) {
  return std::string(source).append(sidecar_suffix);
}

void sort_entries(std::vector<Entry>& entries) {
  std::ranges::sort(entries, {},
                    [](const Entry& entry) { return std::tie(entry.key, entry.guid); });
}

Result<Sidecar> parse_sidecar(const Bytes& bytes, const std::string& file) {
  std::vector<std::string> names;
  MESHKILN_TRY(const Json root, parse_json(bytes, file, &names));
  JsonReader reader(root, file);
  reader.check_version("sidecar", sidecar_version);
  Sidecar sidecar{.guid = reader.guid(reader.member(root, "guid"))};
  if (const Json* importer = find_member(root, "importer"))
    sidecar.importer = reader.text(*importer);
  if (const Json* path = find_member(root, "path")) sidecar.path = reader.text(*path);
  if (const Json* settings = find_member(root, "settings")) {
    sidecar.settings = reader.object(*settings);
  }
  sidecar.assets = read_entries(reader, find_member(root, "assets"));
  sidecar.removed = read_entries(reader, find_member(root, "removed"));
  sort_entries(sidecar.removed);
  sidecar.aliases = read_aliases(reader, root);
  sidecar.side_files = read_side_file_record(reader, root);
  for (const std::string& name : names) {
    if (std::ranges::count(own_members, name) == 0) sidecar.foreign.emplace_back(name, root[name]);
  }
  MESHKILN_CHECK(reader.outcome());
  return sidecar;
}

std::string to_string(const Sidecar& sidecar) {
  JsonWriter json(true);
  json.begin_object()
      .field("version", sidecar_version)
      .field("guid", to_string(sidecar.guid))
      .field("importer", sidecar.importer)
      .field("path", sidecar.path);
  write_json(json.key("settings"), sidecar.settings);
  for (const auto& [name, member] : sidecar.foreign) write_json(json.key(name), member);
  write_side_file_record(json, sidecar.side_files);
  json.key("assets").raw(write_entries(sidecar.assets));
  json.key("removed").raw(write_entries(sidecar.removed));
  write_aliases(json, sidecar.aliases);
  return json.end_object().take() + "\n";
}

}  // namespace meshkiln
