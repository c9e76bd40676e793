#pragma once

// Where each profile's output lies, and which profile an output was cooked for.

#include <string>
#include <string_view>

#include "project/output/output.hpp"

namespace meshkiln {

/// `.cooked` in the project, or the profile's folder in that.
[[nodiscard]] std::string default_output(const std::string& root, std::string_view profile);

/// Of the project's own default outputs, the one with the latest copies of its sidecars. Empty if
/// it has none.
[[nodiscard]] std::string latest_default_output(const std::string& root);

/// Empty for a cook without a profile.
[[nodiscard]] std::string profile_of(const std::string& folder);

[[nodiscard]] Result<void> record_profile(const Output& output, const std::string& profile);

}  // namespace meshkiln
