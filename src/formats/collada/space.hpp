#pragma once

#include <optional>

#include "formats/collada/transform.hpp"
#include "meshkiln/space.hpp"

namespace meshkiln::collada {

[[nodiscard]] inline bool is_usable_unit(double metres) { return metres >= 1e-9 && metres <= 1e9; }

/// `outer` gives what the asset does not state.
[[nodiscard]] Space space_of(Element asset, Space outer, Log& log);

/// For an instance of something in a file with another unit or up axis, the step that takes that
/// file's numbers into those of the instance's own.
[[nodiscard]] std::optional<Step> step_between_files(Element instance, Log& log);

}  // namespace meshkiln::collada
