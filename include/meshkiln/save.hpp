#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/load_options.hpp"
#include "meshkiln/result.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln {

class Executor;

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
};

/// The self-contained GLB that `save` would write.
[[nodiscard]] MESHKILN_API Result<Encoded> to_glb(const Scene& scene,
                                                  const SaveOptions& options = {});

}  // namespace meshkiln
