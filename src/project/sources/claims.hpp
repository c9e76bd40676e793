#pragma once

#include <string_view>

#include "project/sources/project.hpp"

namespace meshkiln {

/// Leaves each GUID with one source. Of those that share a sidecar's own GUID, all but the original
/// become `copied`; one that repeats another's asset GUID gets a `duplicate_guid` error.
void settle_claims(Project& project);

/// Whether a sidecar's `path` names the source that is at `path` now. One may end with the other,
/// because an import of one file or folder need not know the project's root.
[[nodiscard]] bool is_same_place(std::string_view recorded, std::string_view path);

}  // namespace meshkiln
