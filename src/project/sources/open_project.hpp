#pragma once

#include <memory>
#include <string_view>

#include "project/sources/project.hpp"

namespace meshkiln {

/// Reads every sidecar, and works out which sources are copies and which have moved. Writes
/// nothing. An error's file is as the user would type it.
[[nodiscard]] Result<std::unique_ptr<Project>> open_project(const ProjectOptions& options,
                                                            const Executor& executor);

/// A project of the model or image `options.named` alone, which may be excluded. It lists no
/// folder, and so finds no copy or move.
[[nodiscard]] Result<std::unique_ptr<Project>> open_one_model(const ProjectOptions& options);

/// Leaves each GUID with one source. Of those that share a sidecar's own GUID, all but the original
/// become `copied`; one that repeats another's asset GUID gets a `duplicate_guid` error.
void settle_claims(Project& project);

/// Whether a sidecar's `path` names the source that is at `path` now. One may end with the other,
/// because an import of one file or folder need not know the project's root.
[[nodiscard]] bool is_same_place(std::string_view recorded, std::string_view path);

/// Gives each sidecar whose source is gone to the source without one that it describes, which
/// becomes `adopted`. Where several fit equally, they get an `ambiguous_source_key` error.
/// The sidecars that nobody takes stay in `orphans`.
void adopt_orphans(Project& project, std::vector<Source>& orphans, const Executor& executor);

/// What an image's sidecar stores as the content of its textures.
[[nodiscard]] std::uint64_t image_file_content(const Bytes& file);

}  // namespace meshkiln
