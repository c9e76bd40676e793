#pragma once

// The lossy half of `SaveOptions::compress`. Numbers are rounded to multiples of a power of two and
// stay floats, which EXT_meshopt_compression stores about as tightly as integers. So nothing has to
// undo the rounding, and no node, skin or texture transform changes.

#include <map>

#include "meshkiln/save.hpp"

namespace meshkiln::gltf {

/// The input of the quaternion filter, by the address of the key values that it decodes to.
using PackedRotations = std::map<const float*, Stream>;

struct Compressed {
  /// Its normals and tangents hold the input of the octahedral filter, so it is only fit to encode.
  Scene scene{};
  PackedRotations rotations{};
  CompressionLoss loss{};
};

/// `source` has been repaired. Every object keeps its index.
[[nodiscard]] Compressed compress(const Scene& source, const CompressOptions& options,
                                  const Executor& executor);

}  // namespace meshkiln::gltf
