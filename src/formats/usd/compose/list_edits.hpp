#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "formats/usd/layer/value.hpp"

namespace meshkiln::usd {

/// An item of a composed list.
struct Listed {
  ListItem item;
  /// The caller's number for the opinion that it came from.
  std::size_t source;
};

/// Applies the opinion of the next stronger layer.
void apply_edits(std::vector<Listed>& list, const ListEdits& edits, std::size_t source);

/// Puts the items that `order` names in that order. Each takes along the unnamed ones after it.
template <class Item, class Key, class KeyOf>
void reorder(std::vector<Item>& items, const std::vector<Key>& order, const KeyOf& key_of) {
  if (order.empty()) return;
  std::map<Key, std::size_t> ranks;
  for (const Key& key : order) ranks.emplace(key, ranks.size() + 1);
  std::vector<std::vector<Item>> runs(ranks.size() + 1);
  std::size_t rank = 0;
  for (const Item& item : items) {
    if (const auto found = ranks.find(key_of(item)); found != ranks.end()) rank = found->second;
    runs[rank].push_back(item);
  }
  auto out = items.begin();
  for (const std::vector<Item>& run : runs) out = std::copy(run.begin(), run.end(), out);
}

}  // namespace meshkiln::usd
