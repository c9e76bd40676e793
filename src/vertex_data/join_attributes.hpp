#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "meshkiln/mesh.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln {

/// Puts the attributes of several runs of vertices one after the other.
class AttributeJoiner {
 public:
  /// What a run holds where it lacks an attribute: `stand_in_for`, or zeros.
  enum class Kind : std::uint8_t { values, offsets };

  /// Run i has the vertices from `starts[i]` to `starts[i + 1]`. No more than `max_filled` bytes
  /// are made up, over all calls: runs that each have their own attributes multiply.
  AttributeJoiner(std::vector<std::size_t> starts, std::uint64_t max_filled)
      : starts_(std::move(starts)), max_filled_(max_filled) {}

  /// Every attribute of any run, in order of first appearance. Fails with `limit_exceeded`.
  [[nodiscard]] Result<std::vector<Attribute>> join(
      std::span<const std::span<const Attribute>> runs, Kind kind);

 private:
  std::vector<std::size_t> starts_;
  std::uint64_t max_filled_;
  std::uint64_t filled_ = 0;
};

}  // namespace meshkiln
