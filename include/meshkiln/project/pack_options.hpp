#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "meshkiln/meshlet.hpp"
#include "meshkiln/process.hpp"
#include "meshkiln/vertex_layout.hpp"

namespace meshkiln {

enum class TextureEncoding : std::uint8_t {
  rgba8,
  /// Whichever of BC1 to BC5 suits the texture's use and channels.
  bc,
  bc1,
  bc3,
  bc4,
  bc5,
  bc7,
  /// As `bc`, with BC7 in place of BC1 and BC3. For desktops and consoles.
  bc_high,
  /// For phones and tablets. A normal map has its x in red and its y in alpha.
  astc,
};

/// As settings and flags spell them.
inline constexpr std::array<std::string_view, 9> texture_encoding_names{
    "rgba8", "bc", "bc1", "bc3", "bc4", "bc5", "bc7", "bcHigh", "astc"};

/// How long the BC7 and ASTC encoders search. The size stays the same.
enum class TextureQuality : std::uint8_t { fast, balanced, best };

/// The texels along each side of an ASTC block, which takes 16 bytes.
enum class AstcBlock : std::uint8_t {
  /// 4 for normal maps, 5 if there is alpha, and else 6.
  automatic,
  side_4,
  side_5,
  side_6,
  side_8,
  side_10,
  side_12,
};

/// A KTX2 source that is not decoded, such as Basis, is carried as it is, whatever these say.
struct TextureOptions {
  TextureEncoding encoding = TextureEncoding::rgba8;
  bool mips = true;
  /// Larger textures are halved until neither side exceeds this. Zero means no limit.
  std::uint32_t max_size = 0;
  TextureQuality quality = TextureQuality::balanced;
  AstcBlock astc_block = AstcBlock::automatic;
  /// The mips of a colour texture keep the share of texels whose alpha reaches this. Without it,
  /// the masked materials that use the texture decide. Zero leaves alpha as it is averaged.
  std::optional<float> alpha_cutoff{};

  friend bool operator==(const TextureOptions&, const TextureOptions&) = default;
};

/// An attribute that cannot keep its error in fewer bits stays as it is. See docs/compression.md.
struct QuantizeOptions {
  /// In metres, at the largest scale that the scene gives the mesh.
  float position_error = 0.0005f;
  /// As a share of a texture: about a quarter of a texel in 4,096.
  float uv_error = 0.00007f;
  /// In one component. These two allow 16 bits; 0.002 and 0.004 allow 8.
  float color_error = 0.0001f;
  float weight_error = 0.0001f;
};

struct ClipCompression {
  /// How many metres any vertex or joint's tip may stray from where the source clip has it.
  float max_error = 0.001f;
  /// How many metres around a node without vertices are held to that, for what a game attaches.
  float tip_length = 0.1f;
};

/// How a scene's data is stored in a pack.
struct PackOptions {
  /// The attributes of a vertex, in order; a mesh gets those that it has. Offsets are ignored.
  /// Empty means all that the mesh has, without loss.
  std::vector<VertexAttribute> vertex_layout{};
  TextureOptions textures{};
  OptionalStep<QuantizeOptions> quantize = std::nullopt;
  OptionalStep<MeshletOptions> meshlets = std::nullopt;
  OptionalStep<ClipCompression> compress_clips = std::nullopt;
};

}  // namespace meshkiln
