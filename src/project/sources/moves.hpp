#pragma once

#include "project/sources/project.hpp"

namespace meshkiln {

/// Gives each sidecar whose source is gone to the source without one that it describes, which
/// becomes `adopted`. Where several fit equally, they get an `ambiguous_source_key` error.
/// The sidecars that nobody takes stay in `orphans`.
void adopt_orphans(Project& project, std::vector<Source>& orphans, const Executor& executor);

/// What an image's sidecar stores as the content of its textures.
[[nodiscard]] std::uint64_t image_file_content(const Bytes& file);

}  // namespace meshkiln
