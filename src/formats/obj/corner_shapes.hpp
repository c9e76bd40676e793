#pragma once

// A corner's shape is where its slashes and signs are, and where it ends. The corners of a stretch
// of file have few shapes, so what follows from each is worked out once and remembered.

#include <array>
#include <cstddef>
#include <cstdint>

#include "meshkiln/api.hpp"

namespace meshkiln::obj {

/// How vector code reads a corner. It loads the corner's first 16 bytes and its last 16, and moves
/// digits into four lanes of eight: the position, the UV as far as the first half holds it, the
/// rest of the UV, and the normal.
struct alignas(64) CornerShape {
  /// For each place in the lanes, the byte of its half that goes there, or -1.
  std::array<std::int8_t, 32> sources;
  /// By lane, -1 if the index counts back.
  std::array<std::int32_t, 4> negative;
  /// A bit for each lane whose index is there. The third has none.
  int present;
};

class CornerShapes {
 public:
  /// The masks have a bit for each byte of the corner, which has digits elsewhere and is at most 32
  /// long. Null if it is no corner, or an index has more than eight digits.
  const CornerShape* find(std::uint64_t slashes, std::uint64_t signs, std::uint64_t length) {
    const std::uint64_t key = (slashes | std::uint64_t{1} << length) + (signs << 33);
    const std::size_t slot = key * 0x9E3779B97F4A7C15 >> (64 - slot_bits);
    if (keys_[slot] != key && !learn(slot, key)) [[unlikely]]
      return nullptr;
    return &shapes_[slot];
  }

 private:
  static constexpr int slot_bits = 7;

  MESHKILN_COLD bool learn(std::size_t slot, std::uint64_t key);

  std::array<std::uint64_t, 1 << slot_bits> keys_{};
  std::array<CornerShape, 1 << slot_bits> shapes_;
};

}  // namespace meshkiln::obj
