#pragma once

// Bringing one source's sidecar up to date: the step that import and cook share.

#include <span>
#include <string>

#include "meshkiln/project/import.hpp"
#include "project/identity/reconcile.hpp"
#include "project/sources/load_source.hpp"

namespace meshkiln {

struct Identity {
  Reconciled reconciled{};
  /// Without the shared textures.
  AssetIds ids{};
  /// A warning for each ID that it retires.
  std::vector<Diagnostic> retirements{};
  /// The setting, whose names have followed any rename.
  MaterialChanges materials{};
};

/// A source, and what loading it gave.
struct ModelLoad {
  Project& project;
  const Source& source;
  const LoadedSource& loaded;
  const Recorder& recorder;
  const Executor& executor;
};

/// Matches a model's assets with its stored IDs. Nothing is written. Fails as `reconcile` does, if
/// a material has lost its definition, or under strict if an ID would be retired.
[[nodiscard]] Result<Identity> identify(const ModelLoad& load, std::span<const IdMapping> mappings);

/// Fails as `ImportMode::check` would where the state of the source's sidecar alone says so.
[[nodiscard]] Result<void> check_own_sidecar(const Source& source);

/// Makes `reconciled` the source's sidecar, on disk if `mode` is `write` and anything changed.
/// Under `check`, a change of assets fails with `meta_missing` or `duplicate_guid` instead.
[[nodiscard]] Result<ImportedSource> commit_sidecar(const Project& project, Source& source,
                                                    Reconciled reconciled, ImportMode mode);

/// The key of an image file's texture, such as "texture:color".
[[nodiscard]] std::string texture_key(TextureUse use);

struct SharedTexture {
  /// A copy, since other models may change the original.
  Source image{};
  AssetId id{};
  ImportedSource report{};
};

/// Sees to it that the sidecar of the image at `path` has a texture for this use. With `imports`,
/// its settings get the use too. Any thread may call.
[[nodiscard]] Result<SharedTexture> share_texture(Project& project, const std::string& path,
                                                  const Bytes& file, TextureUse use,
                                                  ImportMode mode, bool imports = false);

}  // namespace meshkiln
