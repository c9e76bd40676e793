#pragma once

// Large JSON is nearly all a few long lists. The outline says where each can be cut and how many
// objects lie before each cut, so threads parse the pieces straight into their final places.

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "formats/gltf/read/parser.hpp"

namespace meshkiln::gltf::read {

/// The outline of the list that `in` is at, or null if it is a short one.
[[nodiscard]] const ListOutline* long_list_at(const Parser& in);

/// Calls `read(parser, index)` at each object of the list, and moves `in` past it. Each parser has
/// a document of its own. Their records, warnings and first error reach `in` in the text's order.
void parse_pieces(Parser& in, const ListOutline& list,
                  const std::function<void(Parser&, std::size_t)>& read);

/// Has threads fault in memory that one thread is about to fill.
void prepare_memory(Parser& in, void* first, std::size_t bytes);

/// Reads a member of the top object, with `read(parser, item)` filling each item.
template <class T>
void parse_top_list(Parser& in, std::vector<T>& items, void (*read)(Parser&, T&)) {
  const ListOutline* const list = long_list_at(in);
  if (list == nullptr || !items.empty()) {
    in.list(items, read);
  } else if (!in.failed()) {
    reserve_memory(list->count * sizeof(T));
    items.reserve(list->count);
    prepare_memory(in, items.data(), list->count * sizeof(T));
    constexpr std::size_t items_per_report = 1 << 15;
    while (items.size() < list->count && in.poll()) {
      items.resize(std::min(list->count, items.size() + items_per_report));
    }
    parse_pieces(in, *list, [&](Parser& piece, std::size_t i) { read(piece, items[i]); });
  }
}

/// The same for records, which go into the document's store.
template <class T>
void parse_top_list(Parser& in, std::span<const T>& records, void (*read)(Parser&, T&)) {
  const ListOutline* const list = long_list_at(in);
  if (list == nullptr) {
    std::vector<T> items;
    in.list(items, read);
    records = in.document.store.keep(items);
  } else if (!in.failed()) {
    reserve_memory(list->count * sizeof(T));
    const std::span<T> items = in.document.store.allocate<T>(list->count);
    parse_pieces(in, *list,
                 [&](Parser& piece, std::size_t i) { read(piece, *std::construct_at(&items[i])); });
    records = items;
  }
}

}  // namespace meshkiln::gltf::read
