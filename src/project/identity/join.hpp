#pragma once

// Making one sidecar of two that describe the same model.

#include <string>

#include "project/identity/sidecar.hpp"

namespace meshkiln {

/// `ours`, in which every ID of `theirs` is valid too. Where both have an ID for one asset, that of
/// the older sidecar stays and the other becomes its alias. Fails with `invalid_value` if they give
/// a setting different values.
[[nodiscard]] Result<Sidecar> join_sidecars(const Sidecar& ours, const Sidecar& theirs);

/// Whether Git has left conflict markers in the text.
[[nodiscard]] bool has_conflict(std::string_view text);

/// Joins the two sides of such a text. Fails as that does, or as `parse_sidecar` does for a side.
[[nodiscard]] Result<Sidecar> join_conflict(std::string_view text, const std::string& file);

}  // namespace meshkiln
