#include "project/identity/respell.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "core/budget.hpp"
#include "core/code_page.hpp"
#include "core/fbx_escapes.hpp"
#include "project/identity/keys.hpp"

namespace meshkiln {
namespace {

using Spellings = std::set<std::string_view>;
/// From the bytes that a file holds to what was made of them.
using Readings = std::map<std::string, std::string_view>;
using Respellings = std::map<std::string_view, std::string_view>;

bool is_plain_ascii(std::string_view text) {
  return std::ranges::none_of(text, [](char c) { return (c & 0x80) != 0; });
}

/// One for UTF-8, and one for each code page, since a sidecar does not say which was used.
std::vector<Readings> readings_of(const Spellings& texts) {
  std::vector<Readings> all(1);
  for (const std::string_view text : texts) all[0].emplace(without_fbx_escapes(text), text);
  for (const CodePage& page : code_pages()) {
    // Beside a code page, the names that are valid UTF-8 may have been read as that.
    Readings readings = all[0];
    for (const std::string_view text : texts) {
      checkpoint();
      const std::string bytes =
          is_plain_ascii(text) ? std::string(text) : convert_from_utf8(text, page.encoding);
      if (!bytes.empty()) readings.emplace(without_fbx_escapes(bytes), text);
    }
    all.push_back(std::move(readings));
  }
  return all;
}

/// Under the two code pages, before and now, that explain the most.
Respellings find_respellings(const Spellings& lost, const Spellings& gained) {
  Respellings best;
  const std::vector<Readings> readings_now = readings_of(gained);
  for (const Readings& before : readings_of(lost)) {
    for (const Readings& now : readings_now) {
      checkpoint();
      Respellings found;
      for (const auto& [bytes, text] : before) {
        if (const auto same = now.find(bytes); same != now.end()) found[text] = same->second;
      }
      if (found.size() > best.size()) best = std::move(found);
    }
  }
  return best;
}

/// The keys and names that depend on how they were read.
Spellings changeable_spellings(std::span<const Entry> entries) {
  Spellings texts;
  for (const Entry& entry : entries) {
    for (const std::string* text : {&entry.key, &entry.name}) {
      if (!is_plain_ascii(*text) || text->find(fbx_escape) != std::string::npos)
        texts.insert(*text);
    }
  }
  return texts;
}

}  // namespace

std::vector<Entry> respell_entries(std::span<const Entry> entries,
                                   std::span<const SourceAsset> assets) {
  Spellings lost = changeable_spellings(entries);
  if (lost.empty()) return {};
  Spellings gained;
  for (const SourceAsset& asset : assets) gained.insert({asset.key, asset.name});
  for (const std::string_view text : gained) lost.erase(text);
  gained.erase("");
  for (const Entry& entry : entries) {
    gained.erase(entry.key);
    gained.erase(entry.name);
  }
  if (lost.empty() || gained.empty()) return {};
  const Respellings respellings = find_respellings(lost, gained);
  if (respellings.empty()) return {};

  const auto respelled = [&](const std::string& text) {
    const auto found = respellings.find(text);
    return found != respellings.end() ? std::string(found->second) : text;
  };
  std::vector<Entry> out(entries.begin(), entries.end());
  for (Entry& entry : out) {
    const std::string name = respelled(entry.name);
    entry.key = entry.is_labelled()
                    ? plain_key(entry.kind, name).append(entry.key, entry.key.rfind('#'))
                    : respelled(entry.key);
    entry.name = name;
  }
  return out;
}

std::map<std::string, std::string> former_spellings(const std::set<std::string>& before,
                                                    const std::set<std::string>& now) {
  const auto only_in = [](const std::set<std::string>& paths, const std::set<std::string>& others) {
    Spellings texts;
    for (const std::string& path : paths) {
      if (!is_plain_ascii(path) && !others.contains(path)) texts.insert(path);
    }
    return texts;
  };
  const Spellings lost = only_in(before, now);
  const Spellings gained = only_in(now, before);
  if (lost.empty() || gained.empty()) return {};
  std::map<std::string, std::string> former;
  for (const auto& [was, is] : find_respellings(lost, gained)) former.emplace(is, was);
  return former;
}

}  // namespace meshkiln
