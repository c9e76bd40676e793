#include "project/identity/match.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <tuple>

#include "input/folder_index.hpp"
#include "project/identity/respell.hpp"

namespace meshkiln {
namespace {

/// What a rule compares, as bits.
enum Evidence : unsigned { key = 1, name = 2, content = 4, place = 8, used_with = 16, shape = 32 };

enum class Among : std::uint8_t { live, removed };

/// What a rule does with a group that is not one entry and one asset.
enum class Ties : std::uint8_t {
  leave,
  /// Assets that no name, path or content tells apart match in order.
  in_order,
};

using Signature = std::tuple<AssetKind, std::string_view, std::string_view, std::uint64_t,
                             std::uint32_t, std::uint32_t, std::uint32_t>;

/// Empty if the asset or entry lacks the evidence. `own_key` is empty for a label.
template <class T>
std::optional<Signature> signature_of(const T& item, std::string_view own_key, unsigned evidence) {
  const Traits& traits = item.traits;
  const auto has = [&](Evidence part) { return (evidence & part) != 0; };
  if ((has(key) && own_key.empty()) || (has(content) && traits.content == 0)) return std::nullopt;
  if (has(shape) && traits.shape == 0) return std::nullopt;
  if (!has(name) && has(place) && traits.place == 0) return std::nullopt;
  return Signature(item.kind, has(key) ? own_key : "", has(name) ? std::string_view(item.name) : "",
                   has(content) ? traits.content : 0, has(place) ? traits.place : 0,
                   has(used_with) ? traits.used_with : 0, has(shape) ? traits.shape : 0);
}

}  // namespace

struct Matcher::Rule {
  Among among;
  unsigned evidence;
  Ties ties = Ties::leave;
};

bool label_order(const Entry& a, const Entry& b) {
  return a.key.size() != b.key.size() ? a.key.size() < b.key.size() : a.key < b.key;
}

Matcher::Matcher(std::span<const Entry> entries, std::size_t live,
                 std::span<const SourceAsset> assets)
    : entries_(entries),
      live_(live),
      assets_(assets),
      taken_(entries.size()),
      entry_of_(assets.size(), none) {}

void Matcher::pair(std::size_t entry, std::size_t asset) {
  taken_[entry] = true;
  if (asset != none) entry_of_[asset] = entry;
}

/// The free entries and assets that agree in the rule's evidence, where there are some of both.
std::vector<MatchGroup> Matcher::groups(const Rule& rule) const {
  std::map<Signature, MatchGroup> by_signature;
  const bool live = rule.among == Among::live;
  for (std::size_t i = live ? 0 : live_; i < (live ? live_ : entries_.size()); ++i) {
    if (taken_[i]) continue;
    const Entry& entry = entries_[i];
    const std::string_view own_key = entry.is_labelled() ? std::string_view() : entry.key;
    if (const auto signature = signature_of(entry, own_key, rule.evidence)) {
      by_signature[*signature].entries.push_back(i);
    }
  }
  for (std::size_t i = 0; i < assets_.size() && !by_signature.empty(); ++i) {
    if (entry_of_[i] != none) continue;
    const auto signature = signature_of(assets_[i], assets_[i].key, rule.evidence);
    const auto found = signature ? by_signature.find(*signature) : by_signature.end();
    if (found != by_signature.end()) found->second.assets.push_back(i);
  }
  std::vector<MatchGroup> found;
  for (auto& item : by_signature) {
    MatchGroup& group = item.second;
    if (group.assets.empty()) continue;
    std::ranges::stable_sort(group.entries, label_order,
                             [&](std::size_t i) -> const Entry& { return entries_[i]; });
    found.push_back(std::move(group));
  }
  return found;
}

bool Matcher::is_labelled(const MatchGroup& group) const {
  return entries_[group.entries[0]].is_labelled() || assets_[group.assets[0]].key.empty();
}

void Matcher::pair_in_order(const MatchGroup& group) {
  for (std::size_t i = 0; i < std::min(group.entries.size(), group.assets.size()); ++i) {
    pair(group.entries[i], group.assets[i]);
  }
}

void Matcher::apply(const Rule& rule) {
  for (const MatchGroup& group : groups(rule)) {
    const SourceAsset& asset = assets_[group.assets[0]];
    // A mesh without a name has only its geometry to show that it is not another in the same place.
    const bool unproven = asset.kind == AssetKind::mesh && asset.name.empty() &&
                          (rule.evidence & (key | content | shape)) == 0;
    const bool unique = group.entries.size() == 1 && group.assets.size() == 1;
    if (unique ? !unproven : rule.ties == Ties::in_order && is_labelled(group))
      pair_in_order(group);
  }
}

/// Follows clips that settings have renamed, whatever has become of their keys, among the entries
/// from `first` to `end`.
void Matcher::pair_clips_by_origin(std::size_t first, std::size_t end) {
  const auto origin_of = [](const auto& clip) {
    return clip.traits.shape != 0 ? clip.traits.shape : shape_of_origin(clip.name + '\n');
  };
  std::map<std::uint32_t, MatchGroup> by_origin;
  for (std::size_t i = first; i < end; ++i) {
    if (entries_[i].kind != AssetKind::clip || taken_[i]) continue;
    by_origin[origin_of(entries_[i])].entries.push_back(i);
  }
  for (std::size_t i = 0; i < assets_.size(); ++i) {
    if (assets_[i].kind != AssetKind::clip || entry_of_[i] != none) continue;
    by_origin[origin_of(assets_[i])].assets.push_back(i);
  }
  for (const auto& item : by_origin) {
    const MatchGroup& group = item.second;
    if (group.entries.size() != 1 || group.assets.size() != 1) continue;
    if (entries_[group.entries[0]].traits.shape != 0 ||
        assets_[group.assets[0]].traits.shape != 0) {
      pair_in_order(group);
    }
  }
}

/// The only asset of its kind without a name, before and after, is as good as named.
void Matcher::pair_sole_nameless() {
  std::array<MatchGroup, all_asset_kinds.size()> nameless;
  for (std::size_t i = 0; i < live_; ++i) {
    const Entry& entry = entries_[i];
    if (entry.name.empty()) nameless[static_cast<std::size_t>(entry.kind)].entries.push_back(i);
  }
  for (std::size_t i = 0; i < assets_.size(); ++i) {
    const SourceAsset& asset = assets_[i];
    if (asset.name.empty()) nameless[static_cast<std::size_t>(asset.kind)].assets.push_back(i);
  }
  for (const MatchGroup& group : nameless) {
    if (group.entries.size() != 1 || group.assets.size() != 1) continue;
    if (!taken_[group.entries[0]] && entry_of_[group.assets[0]] == none) pair_in_order(group);
  }
}

/// Pairs the live entries and the assets that are alone with a key, as `spelled` gives it.
template <class Spelled>
void Matcher::pair_keys(const Spelled& spelled, bool without_hashes) {
  std::map<std::string, MatchGroup> by_key;
  for (std::size_t i = 0; i < live_; ++i) {
    const Entry& entry = entries_[i];
    if (taken_[i] || entry.is_labelled() || (without_hashes && entry.traits.content != 0)) continue;
    by_key[spelled(entry.key)].entries.push_back(i);
  }
  for (std::size_t i = 0; i < assets_.size() && !by_key.empty(); ++i) {
    if (entry_of_[i] == none) by_key[spelled(assets_[i].key)].assets.push_back(i);
  }
  for (const auto& item : by_key) {
    const MatchGroup& group = item.second;
    if (group.entries.size() != 1 || group.assets.size() != 1) continue;
    if (entries_[group.entries[0]].kind == assets_[group.assets[0]].kind) pair_in_order(group);
  }
}

std::vector<MatchGroup> Matcher::run() {
  using enum Among;
  for (const std::size_t entry : entry_of_) mapped_.push_back(entry != none);
  respelled_ = respell_entries(entries_, assets_);
  if (!respelled_.empty()) entries_ = respelled_;
  constexpr unsigned untouched = name | content | place | used_with;
  constexpr std::array<Rule, 8> by_content{{{live, untouched, Ties::in_order},
                                            {removed, untouched, Ties::in_order},
                                            {live, content},
                                            {live, name | content | place},
                                            {live, content | place},
                                            {live, content | used_with},
                                            {live, name | content, Ties::in_order},
                                            {removed, key | name | content}}};
  constexpr std::array<Rule, 9> by_structure{{{removed, name | content, Ties::in_order},
                                              {removed, content},
                                              {live, name | place | used_with | shape},
                                              {live, name | place | shape},
                                              {live, name | shape},
                                              {live, name | place | used_with},
                                              {live, name | place},
                                              {live, name},
                                              {live, place | shape}}};
  pair_keys([](const std::string& text) { return text; }, true);
  apply({live, key | name});
  pair_clips_by_origin(0, live_);
  for (const Rule& rule : by_content) apply(rule);
  pair_sole_nameless();
  apply({removed, key | name});
  pair_clips_by_origin(live_, entries_.size());
  pair_keys(fold_name, false);
  for (const Rule& rule : by_structure) apply(rule);

  std::vector<MatchGroup> ambiguous_groups;
  for (const unsigned evidence : {unsigned{content}, unsigned{name}}) {
    // Settling one tie can leave a pair that was part of another.
    apply({live, evidence});
    for (MatchGroup& group : groups({live, evidence})) {
      if (group.entries.size() == 1 && group.assets.size() == 1) continue;
      pair_in_order(group);
      ambiguous_groups.push_back(std::move(group));
    }
  }
  return ambiguous_groups;
}

}  // namespace meshkiln
