#include "project/identity/join.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/try.hpp"
#include "project/identity/match.hpp"

namespace meshkiln {
namespace {

Result<void> join_settings(Json& ours, const Json& theirs, const std::string& pointer) {
  for (const auto& [name, member] : theirs.items()) {
    Json& own = *ours.emplace(name, member).first;
    if (own.is_object() && member.is_object()) {
      MESHKILN_CHECK(join_settings(own, member, fmt::format("{}/{}", pointer, name)));
    } else if (canonical_text(own) != canonical_text(member)) {
      return fail(diagnose(
          Code::invalid_value,
          Description{.message = fmt::format("'{}' is {} on one side and {} on the other", name,
                                             canonical_text(own), canonical_text(member)),
                      .expected = "settings that agree",
                      .hint = "give it one value on both sides, and run this again"},
          {.pointer = fmt::format("{}/{}", pointer, name)}));
    }
  }
  return {};
}

/// The entries whose GUID `other` does not have as a live one.
std::vector<Entry> live_only_in(const Sidecar& sidecar, const Sidecar& other) {
  std::set<Guid> shared;
  for (const Entry& entry : other.assets) shared.insert(entry.guid);
  std::vector<Entry> entries = sidecar.assets;
  std::erase_if(entries, [&](const Entry& entry) { return shared.contains(entry.guid); });
  return entries;
}

/// From each GUID of `ours` to that of the same asset in `theirs`, by the rules of a reimport.
std::map<Guid, Guid> counterparts(const std::vector<Entry>& ours,
                                  const std::vector<Entry>& theirs) {
  std::vector<Entry> in_order = ours;
  std::ranges::stable_sort(in_order, label_order);
  std::vector<SourceAsset> assets;
  assets.reserve(in_order.size());
  for (const Entry& entry : in_order) {
    assets.push_back({.kind = entry.kind,
                      .name = entry.name,
                      .key = entry.is_labelled() ? "" : entry.key,
                      .traits = entry.traits});
  }
  Matcher matcher(theirs, theirs.size(), assets);
  std::set<std::size_t> guessed;
  for (const MatchGroup& tie : matcher.run()) {
    guessed.insert(tie.assets.begin(), tie.assets.end());
  }
  std::map<Guid, Guid> pairs;
  for (std::size_t i = 0; i < assets.size(); ++i) {
    const std::size_t entry = matcher.entry_of(i);
    if (entry != Matcher::none && !guessed.contains(i))
      pairs[in_order[i].guid] = theirs[entry].guid;
  }
  return pairs;
}

/// Adds the entries of `theirs` whose GUIDs lead to none yet. The next import sorts out which of
/// them the model still has.
void add_unpaired(Sidecar& joined, const Sidecar& theirs) {
  const std::vector<Guid> all = joined.all_guids();
  const std::set<Guid> known(all.begin(), all.end());
  std::vector<Entry> live;
  for (const Entry& entry : theirs.assets) {
    if (known.contains(entry.guid)) continue;
    (joined.find(entry.key) == nullptr ? live : joined.removed).push_back(entry);
  }
  for (const Entry& entry : theirs.removed) {
    if (!known.contains(entry.guid)) joined.removed.push_back(entry);
  }
  joined.assets.insert(joined.assets.end(), live.begin(), live.end());
  sort_entries(joined.assets);
  sort_entries(joined.removed);
}

}  // namespace

Result<Sidecar> join_sidecars(const Sidecar& ours, const Sidecar& theirs) {
  Sidecar joined = ours;
  MESHKILN_CHECK(join_settings(joined.settings, theirs.settings, "/settings"));
  for (const auto& member : theirs.foreign) {
    const auto is_same = [&](const auto& own) { return own.first == member.first; };
    if (std::ranges::none_of(ours.foreign, is_same)) joined.foreign.push_back(member);
  }

  if (const auto& missing = theirs.side_files.missing) {
    if (!joined.side_files.missing) joined.side_files.missing.emplace();
    joined.side_files.missing->insert(missing->begin(), missing->end());
  }
  const auto& renamed = theirs.side_files.renamed;
  joined.side_files.renamed.insert(renamed.begin(), renamed.end());

  joined.aliases.insert(theirs.aliases.begin(), theirs.aliases.end());
  // A source's GUID starts with the time at which it was made.
  const bool theirs_stay = theirs.guid < ours.guid;
  const auto unite = [&](Guid& own, Guid other) {
    if (theirs_stay) std::swap(own, other);
    add_alias(joined.aliases, other, own);
    std::erase_if(joined.removed,
                  [&](const Entry& entry) { return entry.guid == own || entry.guid == other; });
  };
  unite(joined.guid, theirs.guid);
  const auto pairs = counterparts(live_only_in(ours, theirs), live_only_in(theirs, ours));
  for (Entry& entry : joined.assets) {
    if (const auto pair = pairs.find(entry.guid); pair != pairs.end()) {
      unite(entry.guid, pair->second);
    }
    joined.aliases.erase(entry.guid);
  }
  add_unpaired(joined, theirs);
  return joined;
}

bool has_conflict(std::string_view text) {
  const std::size_t start = text.starts_with("<<<<<<<") ? 0 : text.find("\n<<<<<<<");
  return text.find("\n>>>>>>>", start) != std::string_view::npos;
}

Result<Sidecar> join_conflict(std::string_view text, const std::string& file) {
  std::string our_text;
  std::string their_text;
  char section = '>';
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    const bool marker =
        line.size() >= 7 && line.find_first_of("<|=>") == 0 && line.find_first_not_of(line[0]) >= 7;
    if (marker) section = line[0];
    // Both keep every line break, so that an error names the file's own line.
    our_text.append(!marker && (section == '>' || section == '<') ? line : "") += '\n';
    their_text.append(!marker && (section == '>' || section == '=') ? line : "") += '\n';
  }
  MESHKILN_TRY(const Sidecar ours, parse_sidecar(to_bytes(std::move(our_text)), file));
  MESHKILN_TRY(const Sidecar theirs, parse_sidecar(to_bytes(std::move(their_text)), file));
  Result<Sidecar> joined = join_sidecars(ours, theirs);
  if (!joined) joined.error().where.file = file;
  return joined;
}

}  // namespace meshkiln
