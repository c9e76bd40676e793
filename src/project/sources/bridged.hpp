#pragma once

// Sources that the bridge to Assimp reads. Many of its extensions are common on other files, so
// such a file is a source only if the setting "assimp" or its own sidecar says so. Neither depends
// on whether this machine has the bridge.

#include <optional>
#include <string>
#include <vector>

#include "meshkiln/format.hpp"
#include "project/sources/project.hpp"

namespace meshkiln {

/// For a file with an extension of the bridge, whose sidecar has been read.
[[nodiscard]] bool is_bridged_source(const Project& project, const Source& file);

/// Makes one of the project's strays a model, and returns that. Pointers to models become invalid.
Source& admit_stray(Project& project, const std::string& path);

/// `adopt_orphans`, in which a stray can be a bridged source that has moved without its sidecar.
void adopt_with_strays(Project& project, const Executor& executor);

/// Empty unless the source needs the bridge, and there is one.
[[nodiscard]] std::optional<Format> bridge_for(const Project& project, const std::string& path);

/// Adds a warning if `place` has no model, but a file that could be made one.
void explain_strays(const Project& project, const Surroundings& place,
                    std::vector<Diagnostic>& warnings);

}  // namespace meshkiln
