#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/load_options.hpp"
#include "meshkiln/process.hpp"
#include "meshkiln/result.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln {

class Executor;

/// How finely a compressed glTF file keeps its numbers. Each further bit halves an error.
struct CompressOptions {
  /// Across the model's size, from 8 to 22.
  std::uint32_t position_bits = 14;
  /// For each of the two numbers of a normal or tangent, from 4 to 16.
  std::uint32_t normal_bits = 8;
  /// Across the range that a material's UVs cover, from 8 to 22.
  std::uint32_t uv_bits = 12;
  /// For each component of a rotation key, from 8 to 16. Other keys are made to match.
  std::uint32_t key_bits = 12;
  /// 16 bits instead of 8, for vertex colours and for skin weights.
  bool wide_colors = false;
  bool wide_weights = false;
  /// Keeps the UV sets and tangents that no material reads.
  bool keep_unused = false;
};

enum class SavedImageFormat : std::uint8_t {
  keep,
  /// With EXT_texture_webp.
  webp,
  /// An image whose alpha is used becomes PNG instead.
  jpeg,
};

/// An image that keeps its size, and would not get smaller, keeps its bytes.
struct SavedImageOptions {
  SavedImageFormat format = SavedImageFormat::keep;
  /// The longest side, in texels. Larger images shrink in proportion. Zero means any size.
  std::uint32_t max_size = 0;
  /// Of WebP and JPEG, from 1 to 100. WebP is lossless at 100.
  std::uint32_t quality = 85;
};

struct SaveOptions {
  /// Fails with the first warning, as an error, and writes nothing.
  bool strict = false;
  /// For the images that have to be decoded, and the memory that writing takes.
  Limits limits{};
  /// Null means a thread for each core.
  const Executor* executor = nullptr;
  /// The files that the scene was made from, such as `Model::files`. Saving over one of them, by
  /// any path or link, fails with `overwrite_refused`.
  std::vector<std::string> inputs{};
  /// Lets the model replace one of `inputs`, and lets read-only files be replaced. A side file that
  /// `save` did not make is safe even so.
  bool force = false;
  /// Is last asked, with 1, just before the files are put in place. Cancelling leaves none behind.
  ProgressCallback progress{};
  /// Rounds, removes what is redundant, and applies EXT_meshopt_compression. Nodes, names and
  /// extras stay as they are. `{}` asks for it with the defaults. Not for OBJ.
  OptionalStep<CompressOptions> compress = std::nullopt;
  /// Not for OBJ.
  SavedImageOptions textures{};
};

/// The most by which a compressed file differs from the uncompressed one.
struct CompressionLoss {
  /// Of a vertex in the world, at rest. In metres.
  double position = 0;
  /// Of a vertex or a node in the world, at rest or during any clip. In metres.
  double pose = 0;
  /// Of a stored normal or tangent, in radians.
  double normal = 0;
  /// Of a stored UV, and of one channel of a vertex colour.
  double uv = 0;
  double color = 0;
  /// The UV sets and tangents of primitives that were left out, since no material reads them.
  std::size_t unused_attributes = 0;
};

struct Saved {
  /// The model first, then its buffers, material library and images.
  std::vector<std::filesystem::path> files{};
  /// What the output format could not hold, or forbade and had repaired.
  std::vector<Diagnostic> warnings{};
  /// Those of `files` that were there with the right contents, and were left alone.
  std::vector<std::filesystem::path> kept{};
  /// Side files that were written for the model that this one replaced, and that nothing needs.
  std::vector<std::filesystem::path> removed{};
  /// Set with `SaveOptions::compress`.
  std::optional<CompressionLoss> loss{};
};

/// Writes GLB, glTF or OBJ, as the extension says. Each file is written beside its target and
/// renamed into place, and a failure leaves none behind. `scene` is validated first.
///
/// A side file is replaced only if an earlier `save` to `path` wrote it, and nobody has changed it
/// or come to use it; otherwise the new one is numbered. Fails with `file_read_only` where it would
/// replace a read-only file.
[[nodiscard]] MESHKILN_API Result<Saved> save(const Scene& scene, const std::filesystem::path& path,
                                              const SaveOptions& options = {});

struct Encoded {
  Bytes bytes{};
  std::vector<Diagnostic> warnings{};
  /// Set with `SaveOptions::compress`.
  std::optional<CompressionLoss> loss{};
};

/// The self-contained GLB that `save` would write.
[[nodiscard]] MESHKILN_API Result<Encoded> to_glb(const Scene& scene,
                                                  const SaveOptions& options = {});

}  // namespace meshkiln
