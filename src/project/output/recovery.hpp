#pragma once

// A cook keeps a copy of the sidecars, so that one that is deleted or emptied loses nothing.

#include "project/output/output.hpp"

namespace meshkiln {

/// Makes each stray that the output has a pack of a model, since it has only lost its sidecar.
/// `recover_sidecars` starts with this. Pointers to models become invalid if it finds any.
void admit_published_strays(Project& project, const Output& output);

/// Gives each source without a sidecar the one that a cook had for it, unless another source holds
/// those IDs. It becomes `recovered`. Where the folder has no copies, the receipts give the IDs. So
/// does an unchanged source whose sidecar an import has made anew: both sets of IDs stay valid. The
/// sidecars whose source is gone too go into `project.deleted`. It also fills `project.published`,
/// and adds to `project.renames`.
void recover_sidecars(Project& project, const Output& output, const Executor& executor);

/// The same from the project's `.cooked`, or from a profile's folder in it if that has later
/// copies.
void recover_from_default_output(Project& project, const Executor& executor);

/// Ahead of a cook into the default output `own`: gives sources without a sidecar the ones that the
/// cook of another profile has seen since. Pointers to models may become invalid.
void recover_from_other_profile(Project& project, const std::string& own, const Executor& executor);

/// Copies the project's sidecars. The last copy for a path stays until there is another.
[[nodiscard]] Result<void> keep_sidecars(const Project& project, const Output& output);

}  // namespace meshkiln
