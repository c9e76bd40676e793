#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/format.hpp"
#include "meshkiln/load_options.hpp"
#include "meshkiln/result.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln {

/// A loaded file.
struct Model {
  /// Passes `validate`, and is named after the file.
  Scene scene{};
  /// What was dropped, repaired or looks wrong.
  std::vector<Diagnostic> warnings{};
  /// The name of the format that read it, such as "gltf".
  std::string format{};
  /// The model's path, then the side files that were read, sorted. Pass them to `save` as
  /// `SaveOptions::inputs`. A file within an archive has a path below the archive's.
  std::vector<std::string> files{};
};

/// Reads a model of any supported format, chosen by content and then by extension.
/// No image is decoded. Safe on any thread.
[[nodiscard]] MESHKILN_API Result<Model> load(const std::filesystem::path& path,
                                              const LoadOptions& options = {});

/// Reads a model from memory. The scene may share `bytes`. `path` need not exist: it names the
/// model, hints at the format and says where side files are.
[[nodiscard]] MESHKILN_API Result<Model> load(Bytes bytes, const std::filesystem::path& path,
                                              const LoadOptions& options = {});

/// Takes the outcome for the path at `index`. It may be called on any thread and in any order, but
/// for one model at a time. It runs within a task, so it must not wait on the list's executor.
using ModelHandler = std::function<void(std::size_t index, Result<Model> model)>;

/// Loads files side by side, one on each of the executor's threads, and hands each over as it is
/// done. A file that fails does not stop the others.
///
/// `options.limits.memory_bytes` is for all loads together, and the bulk data of models that are
/// kept goes on counting. A file that does not fit beside the running loads is read again alone.
/// `options.progress` is told the share of files that are done. Fails with `cancelled`.
[[nodiscard]] MESHKILN_API Result<void> load_many(std::span<const std::filesystem::path> paths,
                                                  const LoadOptions& options,
                                                  const ModelHandler& take);

/// The same, keeping every outcome, in the order of `paths`.
[[nodiscard]] MESHKILN_API Result<std::vector<Result<Model>>> load_many(
    std::span<const std::filesystem::path> paths, const LoadOptions& options = {});

/// Whether the extension, in any letter case, belongs to a built-in format or one in `options`.
/// The file is not opened.
[[nodiscard]] MESHKILN_API bool is_supported(const std::filesystem::path& path,
                                             const LoadOptions& options = {});

}  // namespace meshkiln
