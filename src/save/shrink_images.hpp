#pragma once

#include "meshkiln/save.hpp"
#include "save/write_log.hpp"

namespace meshkiln {

/// Carries out `SaveOptions::textures` on a scene without recipes, in parallel. Images keep their
/// indices; one that is no longer needed loses its data.
void shrink_images(Scene& scene, const SaveOptions& options, WriteLog& log);

}  // namespace meshkiln
