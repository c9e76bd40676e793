#pragma once

#include <vector>

#include "meshkiln/executor.hpp"
#include "meshkiln/space.hpp"

namespace meshkiln {

/// `change_space`, in place and for options that are known to be valid. It may throw.
[[nodiscard]] Result<std::vector<Diagnostic>> apply_space(Scene& scene, const SpaceOptions& options,
                                                          const Executor& executor);

}  // namespace meshkiln
