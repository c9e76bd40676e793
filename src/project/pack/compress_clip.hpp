#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "project/pack/encode.hpp"

namespace meshkiln {

/// The fields of the schema's `PackedClip`.
struct CompressedClip {
  float error = 0;
  std::vector<std::uint8_t> layout{};
  Bytes data{};
};

/// Packs the clip's nodes, and its channels but for pointers. The result has been read back and
/// measured. Empty if the error cannot be kept, or if measuring it would take out of all proportion
/// to the clip's size.
[[nodiscard]] std::optional<CompressedClip> compress_clip(const PackInput& input, const Clip& clip,
                                                          const ClipCompression& options);

}  // namespace meshkiln
