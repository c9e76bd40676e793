#pragma once

// Options from JSON text, by the table that settings and flags come from. For bindings and tools.
//
// The text is an object, whose members are set on top of `options`. docs/c.md lists their names.
// These fail with `syntax_error`, `unknown_setting` or `invalid_value`.

#include <cstdint>
#include <string_view>

#include "meshkiln/api.hpp"
#include "meshkiln/load_options.hpp"
#include "meshkiln/process.hpp"
#include "meshkiln/save.hpp"

namespace meshkiln {

/// "maxError", as in settings, or "max_error".
enum class Spelling : std::uint8_t { camel_case, snake_case };

[[nodiscard]] MESHKILN_API Result<void> read_options(std::string_view json, LoadOptions& options,
                                                     Spelling spelling = Spelling::camel_case);
[[nodiscard]] MESHKILN_API Result<void> read_options(std::string_view json, ProcessOptions& options,
                                                     Spelling spelling = Spelling::camel_case);
[[nodiscard]] MESHKILN_API Result<void> read_options(std::string_view json, SaveOptions& options,
                                                     Spelling spelling = Spelling::camel_case);
/// Its members are named as the fields are.
[[nodiscard]] MESHKILN_API Result<void> read_options(std::string_view json, Limits& limits);

}  // namespace meshkiln
