#pragma once

// The JSON text that a scene carries, which nothing has checked if the caller built the scene.

#include <string>
#include <string_view>
#include <vector>

namespace meshkiln::gltf {

[[nodiscard]] bool is_json_object(const std::string& text);

/// `object` with one member set to the JSON text `value`. Text that is no object counts as "{}".
[[nodiscard]] std::string with_member(const std::string& object, std::string_view key,
                                      std::string_view value);

/// The names in every "extensions" object of compact JSON.
[[nodiscard]] std::vector<std::string> extensions_within(const std::string& json);

}  // namespace meshkiln::gltf
