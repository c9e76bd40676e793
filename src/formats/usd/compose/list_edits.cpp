#include "formats/usd/compose/list_edits.hpp"

#include <array>
#include <bit>
#include <set>

#include "core/budget.hpp"

namespace meshkiln::usd {
namespace {

using ItemKey = std::array<std::uint64_t, 4>;

ItemKey item_key(const ListItem& item) {
  const Token word = item.identity != Token::empty ? item.identity : item.word;
  return {static_cast<std::uint64_t>(word) << 32 | static_cast<std::uint64_t>(item.path),
          std::bit_cast<std::uint64_t>(item.time.offset),
          std::bit_cast<std::uint64_t>(item.time.scale), std::bit_cast<std::uint64_t>(item.number)};
}

}  // namespace

void apply_edits(std::vector<Listed>& list, const ListEdits& edits, std::size_t source) {
  if (edits.is_explicit) list.clear();
  if (edits.items.empty()) return;
  if (list.empty() && edits.items.size() == 1) {
    const ListItem& only = edits.items.front();
    if (only.edit != Edit::remove && only.edit != Edit::reorder) list.push_back({only, source});
    return;
  }
  count_derived(list.size() * sizeof(Listed));
  std::set<ItemKey> taken;
  const auto take = [&](Edit edit, std::vector<Listed>& into) {
    for (const ListItem& item : edits.items) {
      if (item.edit == edit && taken.insert(item_key(item)).second) into.push_back({item, source});
    }
  };
  std::vector<Listed> last;
  take(Edit::append, last);
  std::vector<Listed> result;
  take(Edit::set, result);
  take(Edit::prepend, result);

  std::set<ItemKey> removed;
  std::vector<ItemKey> order;
  for (const ListItem& item : edits.items) {
    if (item.edit == Edit::remove) removed.insert(item_key(item));
    if (item.edit == Edit::reorder) order.push_back(item_key(item));
  }
  for (const Listed& each : list) {
    const ItemKey key = item_key(each.item);
    if (!removed.contains(key) && taken.insert(key).second) result.push_back(each);
  }
  take(Edit::add, result);
  result.insert(result.end(), last.begin(), last.end());
  reorder(result, order, [](const Listed& each) { return item_key(each.item); });
  list = std::move(result);
}

}  // namespace meshkiln::usd
