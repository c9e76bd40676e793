#pragma once

#include "meshkiln/load.hpp"

namespace meshkiln {

/// `load`, for a caller that runs `find_hazards` itself once it has changed the scene.
[[nodiscard]] Result<Model> load_without_hazards(const std::filesystem::path& path,
                                                 const LoadOptions& options);

}  // namespace meshkiln
