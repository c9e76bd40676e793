#pragma once

#include "bitmap.hpp"
#include "staging.hpp"
#include "subject.hpp"

namespace meshkiln::viewer {

/// Shows the source until the window is closed. An empty source waits for a dropped file.
/// Fails if the source cannot be opened at first, or if there is no display or no OpenGL.
[[nodiscard]] Result<void> run_window(const Source& source, const Staging& staging, Size size,
                                      const Host& host);

}  // namespace meshkiln::viewer
