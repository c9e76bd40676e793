#include "project/identity/conflicts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/platform/shared.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "project/identity/keys.hpp"

namespace meshkiln {
namespace {

Failure bad_mapping(const IdMapping& mapping, std::string allowed) {
  return fail(InvalidArgument{"a mapping", fmt::format("'{}={}'", mapping.from, mapping.to),
                              std::move(allowed)});
}

Result<void> apply_mappings(const MatchInput& input, Matcher& matcher) {
  if (input.options.mappings.empty()) return {};
  std::map<std::string, std::size_t> entries;
  for (std::size_t i = 0; i < input.entries.size(); ++i) {
    entries.emplace(to_string(input.entries[i].guid), i);
    entries.emplace(input.entries[i].key, i);
  }
  std::map<std::string, std::size_t> assets{{"none", Matcher::none}};
  for (std::size_t i = 0; i < input.assets.size(); ++i) {
    assets.emplace(handle_of(input.assets[i]), i);
    if (!input.assets[i].key.empty()) assets.emplace(input.assets[i].key, i);
  }
  for (const IdMapping& mapping : input.options.mappings) {
    const std::optional<Guid> guid = parse_guid(mapping.from);
    const auto entry = entries.find(guid ? to_string(*guid) : mapping.from);
    const auto asset = assets.find(mapping.to);
    if (entry == entries.end()) return bad_mapping(mapping, "from a GUID or key of the sidecar");
    if (asset == assets.end()) {
      return bad_mapping(mapping, "to a key of the source, a kind and index as in mesh@2, or none");
    }
    const bool retires = asset->second == Matcher::none;
    if (!retires && input.assets[asset->second].kind != input.entries[entry->second].kind) {
      return bad_mapping(mapping, "between assets of one kind");
    }
    if (matcher.is_taken(entry->second) ||
        (!retires && matcher.entry_of(asset->second) != Matcher::none)) {
      return bad_mapping(mapping, "the only one for its ID and for its asset");
    }
    matcher.pair(entry->second, asset->second);
  }
  return {};
}

KeyConflict conflict_of(const MatchInput& input, const std::vector<MatchGroup>& ambiguous_groups,
                        std::string command) {
  const MatchGroup& smallest = *std::ranges::min_element(
      ambiguous_groups, {},
      [](const MatchGroup& tie) { return tie.entries.size() + tie.assets.size(); });
  KeyConflict conflict{.command = std::move(command)};
  for (const std::size_t i : smallest.entries) conflict.guids.push_back(input.entries[i].guid);
  for (const std::size_t i : smallest.assets) {
    const SourceAsset& asset = input.assets[i];
    conflict.conflicts.push_back({asset.kind, asset.name, asset.index});
  }
  conflict.key = smallest.entries.empty()
                     ? plain_key(conflict.conflicts[0].kind, conflict.conflicts[0].name)
                     : input.entries[smallest.entries[0]].key;
  return conflict;
}

Result<void> refuse_repeated_names(const MatchInput& input) {
  std::map<std::string, MatchGroup> by_name;
  for (std::size_t i = 0; i < input.assets.size(); ++i) {
    by_name[plain_key(input.assets[i].kind, input.assets[i].name)].assets.push_back(i);
  }
  std::vector<MatchGroup> ambiguous_groups;
  for (auto& item : by_name) {
    if (item.second.assets.size() > 1) ambiguous_groups.push_back(std::move(item.second));
  }
  if (ambiguous_groups.empty()) return {};
  return fail(
      DuplicateSourceKey{conflict_of(input, ambiguous_groups, command_so_far(input.options))});
}

/// Merging two branches can leave one key on two lines.
Result<void> refuse_repeated_keys(const MatchInput& input, const Matcher& matcher) {
  std::map<std::string_view, MatchGroup> by_key;
  for (std::size_t i = 0; i < input.live; ++i) {
    if (!matcher.is_taken(i)) by_key[input.entries[i].key].entries.push_back(i);
  }
  std::erase_if(by_key, [](const auto& item) { return item.second.entries.size() < 2; });
  if (by_key.empty()) return {};

  for (std::size_t i = 0; i < input.assets.size(); ++i) {
    const auto found = by_key.find(input.assets[i].key);
    if (found != by_key.end()) found->second.assets.push_back(i);
  }
  std::string command = command_so_far(input.options);
  std::vector<MatchGroup> ambiguous_groups;
  for (auto& item : by_key) {
    const MatchGroup& tie = ambiguous_groups.emplace_back(std::move(item.second));
    const auto guid_at = [&](std::size_t i) {
      return to_string(input.entries[tie.entries[i]].guid);
    };
    // The ID that a mapping displaces becomes an alias, and so stays valid.
    const bool displaces = !tie.assets.empty() && guid_at(0) != guid_at(1);
    if (displaces) command += map_flag(guid_at(0), handle_of(input.assets[tie.assets[0]]));
    for (std::size_t i = displaces ? 2 : 1; i < tie.entries.size(); ++i) {
      command += map_flag(guid_at(i), "none");
    }
  }
  return fail(DuplicateSourceKey{conflict_of(input, ambiguous_groups, std::move(command))});
}

Failure ambiguous(const MatchInput& input, const std::vector<MatchGroup>& ambiguous_groups) {
  std::string command = command_so_far(input.options);
  for (const MatchGroup& tie : ambiguous_groups) {
    for (std::size_t i = 0; i < std::min(tie.entries.size(), tie.assets.size()); ++i) {
      command += map_flag(to_string(input.entries[tie.entries[i]].guid),
                          handle_of(input.assets[tie.assets[i]]));
    }
  }
  return fail(AmbiguousSourceKey{conflict_of(input, ambiguous_groups, std::move(command))});
}

}  // namespace

std::string handle_of(const SourceAsset& asset) {
  return fmt::format("{}@{}", name_of(asset.kind), asset.index);
}

std::string map_flag(std::string_view from, std::string_view to) {
  return " --map " + shell_word(fmt::format("{}={}", from, to));
}

std::string command_so_far(const ReconcileOptions& options) {
  std::string command = "meshkiln import " + shell_word(options.typed_path);
  for (const IdMapping& mapping : options.mappings) command += map_flag(mapping.from, mapping.to);
  return command;
}

std::string shell_word(std::string_view text) {
  const bool plain = !text.empty() && std::ranges::all_of(text, [](char c) {
    const bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    return letter || std::string_view("0123456789_-./:=@+,").find(c) != std::string_view::npos;
  });
  if (plain) return std::string(text);
#ifdef _WIN32
  // cmd.exe knows no single quotes.
  return platform::windows_command_line(std::array{std::string(text)});
#else
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
#endif
}

Result<Matcher> match_assets(const MatchInput& input) {
  if (input.options.strict) MESHKILN_CHECK(refuse_repeated_names(input));
  Matcher matcher(input.entries, input.live, input.assets);
  MESHKILN_CHECK(apply_mappings(input, matcher));
  MESHKILN_CHECK(refuse_repeated_keys(input, matcher));
  const std::vector<MatchGroup> ambiguous_groups = matcher.run();
  if (!ambiguous_groups.empty()) return ambiguous(input, ambiguous_groups);
  return matcher;
}

}  // namespace meshkiln
