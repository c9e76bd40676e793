#pragma once

#include <cstdint>
#include <vector>

#include "core/budget.hpp"
#include "formats/gltf/read/assembly.hpp"

namespace meshkiln::gltf::read {

/// Appends copies of subtrees. Subtrees that share subtrees multiply with every level, so the
/// copies are counted, and checked against the limits, before the first is made.
class NodeCopier {
 public:
  struct Cost {
    std::uint64_t nodes = 0;
    std::uint64_t bytes = 0;
    void add(const Cost& more) {
      *this = {capped_sum(nodes, more.nodes), capped_sum(bytes, more.bytes)};
    }
  };

  explicit NodeCopier(const Assembly& file) : file_(file) {}

  /// What a copy of each node's subtree takes. `order` has every node, parents before children.
  [[nodiscard]] std::vector<Cost> costs(const std::vector<NodeIndex>& order) const;
  /// Fails with `limit_exceeded` if these copies are too many, with those before.
  [[nodiscard]] Result<void> allow(const Cost& cost);
  /// The copy must have been allowed.
  [[nodiscard]] NodeIndex copy(NodeIndex top);

 private:
  const Assembly& file_;
  std::uint64_t allowed_ = 0;
};

}  // namespace meshkiln::gltf::read
