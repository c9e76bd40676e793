#pragma once

// Strict JSON, read by nlohmann. Whoever looks into a `Json` includes <nlohmann/json.hpp>.

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "meshkiln/result.hpp"

namespace meshkiln {

/// An object's members are sorted by name, and of two with one name the last counts.
using Json = nlohmann::json;

/// Fails with `syntax_error`, also for 32 levels of nesting, so that a walk of the tree may
/// recurse, and for an integer that would lose digits. `order` gets the top-level names as the text
/// has them.
[[nodiscard]] Result<Json> parse_json_text(std::string_view text,
                                           std::vector<std::string>* order = nullptr);

/// The member of this name. Null if there is none, or `object` is not one.
[[nodiscard]] const Json* find_member(const Json& object, std::string_view name);
/// Empty unless `value` is a string.
[[nodiscard]] const std::string& string_or_empty(const Json* value);

/// A byte order mark or a zero byte, which nlohmann passes over or takes for the end.
[[nodiscard]] bool has_stray_bytes(std::string_view text);
[[nodiscard]] bool is_json(std::string_view text);
/// `text` without white space between its tokens. Empty if it is not JSON.
[[nodiscard]] std::string compact_json(std::string_view text);
/// What lies between a string's quotes, with its escapes resolved. Empty if one is malformed.
[[nodiscard]] std::optional<std::string> unescape_json(std::string_view escaped);

}  // namespace meshkiln
