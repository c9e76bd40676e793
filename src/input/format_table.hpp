#pragma once

#include <string_view>

#include "meshkiln/format.hpp"

namespace meshkiln {

/// The built-in or caller's format that owns the path's extension, also before a ".gz", or null.
[[nodiscard]] const Format* format_by_extension(std::string_view path, const LoadOptions& options);

/// The format of a file: by its content, then by its extension. Fails with `unknown_format`.
[[nodiscard]] Result<const Format*> pick_format(const Bytes& bytes, std::string_view path,
                                                const LoadOptions& options);

}  // namespace meshkiln
