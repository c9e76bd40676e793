#pragma once

#include <optional>

#include "meshkiln/diagnostic.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln {

/// Several exporters write an opacity of 0 for "no transparency". If every material that the meshes
/// use has it, and no face is without one, makes those opaque and returns the warning.
[[nodiscard]] std::optional<Diagnostic> reveal_invisible_model(Scene& scene);

}  // namespace meshkiln
