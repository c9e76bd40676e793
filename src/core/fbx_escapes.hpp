#pragma once

#include <string>
#include <string_view>

namespace meshkiln {

/// Autodesk's COLLADA exporter writes a byte that an XML name cannot hold as this and three digits.
inline constexpr std::string_view fbx_escape = "FBXASC";

/// Replaces each escape by its byte, so the result need not be UTF-8.
[[nodiscard]] std::string without_fbx_escapes(std::string_view text);

}  // namespace meshkiln
