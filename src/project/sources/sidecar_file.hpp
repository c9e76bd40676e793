#pragma once

// Replacing the file of a sidecar, which is the user's.

#include <string>

#include "project/sources/project.hpp"

namespace meshkiln {

/// Fails with `file_read_only`, or with `overwrite_refused` for a link that must not be written
/// through. Errors name files within the project.
[[nodiscard]] Result<void> check_writable(const Project& project, const Source& source);

/// Writes `text` as the source's sidecar, in place of the one that it was adopted from if it was.
/// Fails as `check_writable` does, with `write_failed`, or with `file_changed` if the file is no
/// longer as it was read.
[[nodiscard]] Result<void> replace_sidecar(const Project& project, const Source& source,
                                           const Bytes& text);

}  // namespace meshkiln
