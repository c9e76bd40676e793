#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <utility>

#include "core/budget.hpp"
#include "mesh/polygons/corner_values.hpp"
#include "mesh/polygons/scratch_list.hpp"

namespace meshkiln {

/// The vertices that are split off from a head, which is the first vertex at its position. Each
/// head has a short chain of them. They are numbered from 0.
class SeamVertices {
 public:
  /// `first_corners` gets each new vertex's first corner, and has room for all that are looked up.
  SeamVertices(const CornerValues& values, std::size_t head_count,
               std::span<std::uint32_t> first_corners)
      : values_(values),
        first_corners_(first_corners.data()),
        links_(head_count + first_corners.size()),
        next_(links_.span().data() + head_count) {
    std::fill_n(links_.span().data(), head_count, no_value);
  }

  /// The vertex for a corner that differs from its head.
  std::uint32_t find_or_add(std::uint32_t head, std::uint32_t corner) {
    constexpr int longest_chain = 12;
    std::uint32_t* link = &links_.span()[head];
    for (int length = 0; length < longest_chain; ++length) {
      if (*link == no_value) return *link = add(corner);
      if (values_.equal(first_corners_[*link], corner)) return *link;
      link = &next_[*link];
    }
    return find_or_add_crowded(head, corner);
  }

  [[nodiscard]] std::uint32_t count() const { return count_; }

 private:
  std::uint32_t add(std::uint32_t corner) {
    first_corners_[count_] = corner;
    next_[count_] = no_value;
    return count_++;
  }

  /// For the tip of a cone and the like, where a chain would make the weld quadratic.
  std::uint32_t find_or_add_crowded(std::uint32_t head, std::uint32_t corner) {
    crowded_searches_.add(1);
    const std::uint64_t hash = values_.hash(corner, head);
    for (auto [entry, end] = crowded_.equal_range(hash); entry != end; ++entry) {
      const auto [its_head, vertex] = entry->second;
      if (its_head == head && values_.equal(first_corners_[vertex], corner)) return vertex;
    }
    return crowded_.emplace(hash, std::pair(head, add(corner)))->second.second;
  }

  const CornerValues& values_;
  std::uint32_t* first_corners_;
  /// The start of each head's chain, then each vertex's successor.
  ScratchList links_;
  std::uint32_t* next_;
  std::uint32_t count_ = 0;
  Poller crowded_searches_{8192};
  std::unordered_multimap<std::uint64_t, std::pair<std::uint32_t, std::uint32_t>> crowded_;
};

}  // namespace meshkiln
