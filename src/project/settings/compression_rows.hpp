#pragma once

#include "meshkiln/project/pack_options.hpp"
#include "steps/option.hpp"

namespace meshkiln {

/// The settings for quantised vertices, meshlets and compressed clips.
[[nodiscard]] option::Rows compression_rows(PackOptions& options);

}  // namespace meshkiln
