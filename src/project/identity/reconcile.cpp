#include "project/identity/reconcile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "core/try.hpp"
#include "project/identity/conflicts.hpp"
#include "project/identity/keys.hpp"

namespace meshkiln {
namespace {

/// Hands out labels and GUIDs that nothing has, or has had.
class IdAllocator {
 public:
  IdAllocator(const Sidecar& stored, std::span<const Entry> entries,
              std::span<const SourceAsset> assets)
      : source_(stored.guid) {
    for (const Guid& guid : stored.all_guids()) guids_.insert(guid);
    for (const Entry& entry : entries) reserved_.insert(entry.key);
    for (const SourceAsset& asset : assets) live_.insert(asset.key);
  }

  /// `before` is the asset's stored entry, or null.
  std::string key(const SourceAsset& asset, const Entry* before) {
    if (!asset.key.empty()) return asset.key;
    const bool keeps = before != nullptr && before->is_labelled() && before->name == asset.name;
    if (keeps && live_.insert(before->key).second) return before->key;
    const std::string stem = plain_key(asset.kind, asset.name);
    for (std::uint64_t& number = last_label_[stem];;) {
      std::string label = fmt::format("{}#{}", stem, ++number);
      if (!reserved_.contains(label) && live_.insert(label).second) return label;
    }
  }

  /// A renamed asset still holds the GUID of its first key, which a newcomer may now have.
  Guid guid(const std::string& key) {
    Guid guid = derive_guid(source_, key);
    for (unsigned n = 2; !guids_.insert(guid).second; ++n) {
      guid = derive_guid(source_, fmt::format("{}\n{}", key, n));
    }
    return guid;
  }

 private:
  Guid source_;
  std::set<Guid> guids_;
  std::set<std::string_view> reserved_;
  std::set<std::string> live_;
  std::map<std::string, std::uint64_t> last_label_;
};

/// Puts the IDs of assets that are alike in all things in the order in which the next import will
/// match them.
void order_twins(std::vector<Entry>& entries) {
  using TwinKey = std::tuple<AssetKind, std::string, std::uint64_t, std::uint32_t, std::uint32_t>;
  std::map<TwinKey, std::vector<std::size_t>> twins;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Entry& e = entries[i];
    if (!e.is_labelled()) continue;
    twins[{e.kind, e.name, e.traits.content, e.traits.place, e.traits.used_with}].push_back(i);
  }
  for (const auto& item : twins) {
    std::vector<Entry> sorted;
    for (const std::size_t i : item.second) sorted.push_back(entries[i]);
    std::ranges::sort(sorted, label_order);
    for (std::size_t i = 0; i < sorted.size(); ++i) entries[item.second[i]] = std::move(sorted[i]);
  }
}

/// What tells which asset an entry was for: its key or, if that is only a label, its content.
std::pair<std::string, std::uint64_t> asset_key_of(const Entry& entry) {
  if (entry.is_labelled()) return {plain_key(entry.kind, entry.name), entry.traits.content};
  return {entry.key, 0};
}

void note_changes(const Entry& now, const Entry* before, bool was_removed,
                  std::vector<AssetChange>& changes) {
  const auto note = [&](Change change) {
    const bool renamed = change == Change::renamed;
    changes.push_back({change, now.guid, now.kind, now.key, renamed ? before->key : ""});
  };
  if (before == nullptr) return note(Change::added);
  if (was_removed) return note(Change::restored);
  if (before->key != now.key) note(Change::renamed);
  const std::uint64_t known = before->traits.content;
  if (known != 0 && known != now.traits.content) note(Change::changed);
}

/// Keeps each of the sidecar's own entries in `setting` on the material that it was written for.
void follow_renames(const Sidecar& stored, Sidecar& sidecar, const char* setting) {
  const auto remaps = sidecar.settings.find(setting);
  if (remaps == sidecar.settings.end() || !remaps->is_object()) return;
  std::map<Guid, const Entry*> now;
  std::set<std::string_view> valid;
  for (const Entry& entry : sidecar.assets) {
    if (entry.kind != AssetKind::material) continue;
    now[entry.guid] = &entry;
    valid.insert(entry.name);
    valid.insert(entry.key);
  }
  std::map<std::string_view, std::string> renames;
  for (const Entry& before : stored.assets) {
    const auto found = now.find(before.guid);
    if (found == now.end()) continue;
    const Entry& entry = *found->second;
    renames[before.key] = entry.key;
    renames[before.name] = entry.key == plain_key(entry.kind, entry.name) ? entry.name : entry.key;
  }
  Json renamed = Json::object();
  for (const auto& [name, remap] : remaps->items()) {
    const auto found = renames.find(name);
    renamed[found != renames.end() && !valid.contains(name) ? found->second : name] = remap;
  }
  *remaps = std::move(renamed);
}

}  // namespace

Result<Reconciled> reconcile(const Sidecar& stored, std::span<const SourceAsset> assets,
                             const ReconcileOptions& options) {
  std::vector<Entry> entries = stored.assets;
  entries.insert(entries.end(), stored.removed.begin(), stored.removed.end());
  const std::size_t live = stored.assets.size();
  MESHKILN_TRY(const Matcher matcher, match_assets({entries, live, assets, options}));

  Reconciled result{.sidecar = stored};
  Sidecar& sidecar = result.sidecar;
  sidecar.assets.clear();
  sidecar.removed.clear();
  IdAllocator allocator(stored, entries, assets);
  std::set<Guid> kept;
  // The IDs that mappings have handed out, by what the asset's own entry would say of it.
  std::map<std::pair<std::string, std::uint64_t>, Guid> mapped;
  for (std::size_t i = 0; i < assets.size(); ++i) {
    const std::size_t match = matcher.entry_of(i);
    const Entry* before = match == Matcher::none ? nullptr : &entries[match];
    Entry entry{.kind = assets[i].kind,
                .key = allocator.key(assets[i], before),
                .name = assets[i].name,
                .traits = assets[i].traits};
    entry.guid = before != nullptr ? before->guid : allocator.guid(entry.key);
    kept.insert(entry.guid);
    if (matcher.was_mapped(i)) mapped[asset_key_of(entry)] = entry.guid;
    note_changes(entry, before, match >= live, result.changes);
    sidecar.assets.push_back(std::move(entry));
  }
  for (std::size_t i = 0; i < entries.size(); ++i) {
    // By GUID, since a merge can leave one on two lines.
    if (!kept.insert(entries[i].guid).second) continue;
    const Entry& entry = entries[i];
    const bool unasked = i < live && !matcher.is_taken(i);
    if (const auto heir = mapped.find(asset_key_of(entry)); unasked && heir != mapped.end()) {
      add_alias(sidecar.aliases, entry.guid, heir->second);
      continue;
    }
    sidecar.removed.push_back(entry);
    if (i < live) result.changes.push_back({Change::removed, entry.guid, entry.kind, entry.key});
    if (unasked) result.retired.push_back(entry);
  }

  order_twins(sidecar.assets);
  for (const Entry& entry : sidecar.assets) result.ids.push_back({entry.guid, entry.key});
  sort_entries(sidecar.assets);
  sort_entries(sidecar.removed);
  std::ranges::stable_sort(result.changes, {}, &AssetChange::key);
  follow_renames(stored, sidecar, "materialRemaps");
  follow_renames(stored, sidecar, "materials");
  return result;
}

AssetIds id_table(const Guid& source, const AssetList& list, std::span<const SourceAsset> assets,
                  std::span<const AssetId> ids) {
  AssetIds table{.source = source};
  table.of(AssetKind::texture).resize(list.textures.size());
  for (std::size_t i = 0; i < assets.size(); ++i) {
    std::vector<AssetId>& of_kind = table.of(assets[i].kind);
    of_kind.resize(std::max<std::size_t>(of_kind.size(), assets[i].index + 1));
    of_kind[assets[i].index] = ids[i];
  }
  return table;
}

AssetIds first_ids(const Scene& scene, const AssetList& assets, const Guid& source) {
  const std::vector<SourceAsset> described = describe_assets(scene, assets);
  // Without stored entries there is nothing to conflict with.
  return id_table(source, assets, described, reconcile({.guid = source}, described).value().ids);
}

}  // namespace meshkiln
