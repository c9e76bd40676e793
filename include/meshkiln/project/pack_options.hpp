#pragma once

#include <cstdint>
#include <vector>

#include "meshkiln/vertex_layout.hpp"

namespace meshkiln {

enum class TextureEncoding : std::uint8_t {
  rgba8,
  /// The block format that suits the texture's use and channels.
  bc,
  bc1,
  bc3,
  bc4,
  bc5,
};

/// A KTX2 source that is not decoded, such as Basis, is carried as it is, whatever these say.
struct TextureOptions {
  TextureEncoding encoding = TextureEncoding::rgba8;
  bool mips = true;
  /// Larger textures are halved until neither side exceeds this. Zero means no limit.
  std::uint32_t max_size = 0;

  friend bool operator==(const TextureOptions&, const TextureOptions&) = default;
};

/// How a scene's data is stored in a pack.
struct PackOptions {
  /// The attributes of a vertex, in order; a mesh gets those that it has. Offsets are ignored.
  /// Empty means all that the mesh has, without loss.
  std::vector<VertexAttribute> vertex_layout{};
  TextureOptions textures{};
};

}  // namespace meshkiln
