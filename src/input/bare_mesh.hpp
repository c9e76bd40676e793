#pragma once

// What the readers of bare meshes, STL and PLY, share.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "core/budget.hpp"
#include "meshkiln/format.hpp"

namespace meshkiln {

/// Counts one kind of fault, so that a million of them cost one warning.
struct Tally {
  std::uint64_t count = 0;
  /// The first one's place, in the reader's own terms.
  std::size_t first = 0;

  void add(std::size_t place) {
    if (count++ == 0) first = place;
  }

  /// `describe(first)` is only called if there was a fault.
  template <class Describe>
  void report(ReadContext& context, const Describe& describe) const {
    if (count == 0) return;
    Diagnostic warning = describe(first);
    warning.count = count;
    context.warn(std::move(warning));
  }
};

/// Fails if one mesh may not have so many vertices or corners.
[[nodiscard]] inline Result<void> check_elements(std::uint64_t count, const ReadContext& context) {
  return check_limit("elements", count,
                     std::min(context.options().limits.elements, Limits().elements));
}

/// Adds a root node and its mesh, unless there is nothing to draw.
inline void add_root_mesh(Scene& scene, const std::string& name,
                          std::vector<Primitive> primitives) {
  if (primitives.empty()) return;
  const MeshIndex mesh = scene.add(Mesh{.name = name, .primitives = std::move(primitives)});
  scene.add(Node{.name = name, .mesh = mesh});
}

}  // namespace meshkiln
