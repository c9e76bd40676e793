#pragma once

// How far a compressed clip strays from its source, through the hierarchy.

#include <cstdint>
#include <span>
#include <vector>

#include "meshkiln/runtime/packed_channel.hpp"
#include "project/pack/encode.hpp"

namespace meshkiln {

struct GaugedChannel {
  const Channel* source = nullptr;
  /// Its node's position in the clip's list.
  std::uint32_t node = 0;
  /// As `fit_channel` takes them.
  std::vector<double> gains{};
};

class ClipGauge {
 public:
  /// `list` holds the channels' nodes, and `times` their keys' times. The channels must outlive it.
  ClipGauge(const PackInput& input, NodeList list, std::span<const GaugedChannel> channels,
            std::span<const float> times);

  /// How many nodes `errors` poses, over all moments.
  [[nodiscard]] std::uint64_t work() const {
    return std::uint64_t{nodes_.size()} * moments_.size();
  }

  /// For each node of the list, the furthest that a point of its box, or of one below it, strays in
  /// the world, with what the morphs add. `packed` has one for each channel.
  [[nodiscard]] std::vector<double> errors(std::span<const runtime::PackedChannel> packed) const;

 private:
  struct GaugedNode {
    std::uint32_t parent = 0;
    Transform rest{};
    Bounds box{};
  };

  void choose_moments(std::span<const float> times);
  [[nodiscard]] double morph_error(std::span<const runtime::PackedChannel> packed,
                                   float time) const;

  std::span<const GaugedChannel> channels_;
  /// Those of the list, and then the others that the clip moves.
  std::vector<GaugedNode> nodes_;
  std::vector<float> moments_;
};

}  // namespace meshkiln
