#pragma once

// A cook keeps a copy of the sidecars, so that one that is deleted or emptied loses nothing.

#include <span>

#include "project/cook/output.hpp"

namespace meshkiln {

/// Gives each source without a sidecar the one that the last cook had for it, unless another source
/// holds those IDs. It becomes `recovered`. Where the folder has no copies, the receipts give the
/// IDs.
///
/// With `joins`, so does a source whose sidecar is newer than the last cook: an import that did not
/// know of this folder has made it anew. Both sets of IDs stay valid.
void recover_sidecars(Project& project, const Output& output, bool joins, const Executor& executor);

/// The same from the project's `.cooked`, if that is its own.
void recover_from_default_output(Project& project, const Executor& executor);

/// Copies the project's sidecars. An earlier copy stays for a source of `published` that has none.
[[nodiscard]] Result<void> keep_sidecars(const Project& project, const Output& output,
                                         std::span<const Receipt* const> published);

}  // namespace meshkiln
