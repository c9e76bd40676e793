#pragma once

// Any whole number in an unknown extension may be an index into any list. So whatever renumbers a
// list marks the extensions that hold one of the numbers which have changed their meaning.

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "meshkiln/scene.hpp"

namespace meshkiln {

/// Calls `visit(metadata, list, index)`. The list is named as in glTF, and empty for the scene's
/// own. A primitive has its mesh's place.
void for_each_metadata(Scene& scene,
                       const std::function<void(Metadata&, std::string_view, std::size_t)>& visit);

/// Whether it holds a whole number that passes `test`.
[[nodiscard]] bool may_hold_index(const UnknownExtension& extension,
                                  const std::function<bool(std::size_t)>& test);

void outdate_extensions_if(Scene& scene, const std::function<bool(const UnknownExtension&)>& test);

/// `moved_to` holds the new index of each object of a list, or none.
template <class T>
void outdate_extensions(Scene& scene, const std::vector<Index<T>>& moved_to) {
  std::size_t first = 0;
  while (first < moved_to.size() && moved_to[first].value == first) ++first;
  if (first == moved_to.size()) return;
  outdate_extensions_if(scene, [&](const UnknownExtension& extension) {
    return may_hold_index(extension,
                          [&](std::size_t i) { return i >= first && i < moved_to.size(); });
  });
}

}  // namespace meshkiln
