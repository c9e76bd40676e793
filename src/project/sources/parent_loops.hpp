#pragma once

// Two sources can each name a material of the other as their `standardMaterialGuid`. The runtime
// could load neither.

#include <map>
#include <string>
#include <vector>

#include "project/sources/project.hpp"

namespace meshkiln {

/// The materials that are their own ancestors, sorted. `parents` has each one's parent.
[[nodiscard]] std::vector<Guid> materials_in_loops(const std::map<Guid, Guid>& parents);

/// The `invalid_hierarchy` for such a material of `source`.
[[nodiscard]] Diagnostic parent_loop(const Guid& material, const std::string& source);

/// Gives that error to each model whose own sidecar closes a loop.
void refuse_parent_loops(Project& project);

}  // namespace meshkiln
