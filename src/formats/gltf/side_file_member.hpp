#pragma once

// The member of `asset.extras` in which `save` lists the side files that it has made.

#include <string>
#include <string_view>

namespace meshkiln::gltf {

/// With its quotes.
inline constexpr std::string_view side_file_list_key = "\"meshkilnSideFiles\"";

/// The JSON text `extras` without that member, which describes one file and not the scene.
[[nodiscard]] std::string without_side_file_list(std::string extras);

}  // namespace meshkiln::gltf
