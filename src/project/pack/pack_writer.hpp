#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "meshkiln/executor.hpp"
#include "meshkiln/limits.hpp"
#include "meshkiln/process.hpp"
#include "meshkiln/project/pack_options.hpp"
#include "project/identity/assets.hpp"
#include "project/pack/shared_packs.hpp"

namespace meshkiln {

/// Raised whenever the same input would give other bytes, which makes every pack stale.
inline constexpr std::uint32_t pack_writer_revision = 8;

/// A line of a pack's table of contents.
struct PackedAsset {
  Guid guid{};
  AssetKind kind = AssetKind::mesh;
  std::string key{};
  /// Sorted, each once.
  std::vector<Guid> refs{};
  friend bool operator==(const PackedAsset&, const PackedAsset&) = default;
};

struct WrittenPack {
  /// What has to outlive `pieces`, besides their own owners.
  std::shared_ptr<void> backing{};
  /// The file is these, one after another. Some may be mapped: see `for_each_part`.
  std::vector<Bytes> pieces{};
  std::vector<PackedAsset> assets{};
  std::vector<Diagnostic> warnings{};
  /// The shared packs that it needs: sorted, each once.
  std::vector<ContentId> shared{};
};

struct PackJob {
  const PackOptions& options;
  const Limits& limits;
  const Executor& executor;
  /// The file that the pack will become. A large pack's data waits in temporary files beside it.
  /// If it is empty, all stays in memory.
  std::string target{};
  /// Of the space that the scene is in.
  Axis up = Axis::y;
  /// Takes large meshes, textures and clips. Without it, the pack holds all of its data.
  SharedPacks* shared = nullptr;
  /// The length of the scene's unit in metres.
  float unit = 1;
};

/// What the materials want of an image. Its bytes in a pack depend only on this and the options.
struct TextureRole {
  TextureUse use = TextureUse::color;
  /// As `alpha_cutoffs` gives it.
  std::uint8_t cutoff = 0;
};

/// Packs every asset of a processed scene but the textures of image files.
///
/// A texture that cannot be made is packed as a placeholder, after a warning with
/// `texture_missing`, `texture_load_failed` or `unsupported_image_type`: the caller decides whether
/// that is fatal.
[[nodiscard]] Result<WrittenPack> write_pack(const Scene& scene, const AssetList& assets,
                                             const AssetIds& ids, const Processed& processed,
                                             const PackJob& job);

/// A pack that holds one shared texture. `source` is the image file's GUID. An image that cannot be
/// decoded is an error here.
[[nodiscard]] Result<WrittenPack> write_texture_pack(const Image& image, TextureRole role,
                                                     const Guid& source, const AssetId& id,
                                                     const PackJob& job);

}  // namespace meshkiln
