#pragma once

#include <optional>
#include <vector>

#include "meshkiln/executor.hpp"
#include "meshkiln/space.hpp"

namespace meshkiln {

/// `change_space`, in place and for options that are known to be valid. It may throw.
[[nodiscard]] Result<std::vector<Diagnostic>> apply_space(Scene& scene, const SpaceOptions& options,
                                                          const Executor& executor);

/// The same, but far nodes keep their places, for which they may get a parent. `from_unit` is for a
/// caller that knows more digits than `options` holds.
[[nodiscard]] Result<std::vector<Diagnostic>> apply_space_exactly(
    Scene& scene, const SpaceOptions& options, const Executor& executor,
    std::optional<double> from_unit = {});

}  // namespace meshkiln
