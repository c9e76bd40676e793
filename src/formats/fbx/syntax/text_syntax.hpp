#pragma once

#include <string_view>

#include "formats/fbx/syntax/entries.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/limits.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln::fbx {

/// The first top record, or null. An array, `Name: *3 { a: 1,2,3 }`, becomes one record whose
/// values run from the star to the closing brace.
[[nodiscard]] Result<const Entry*> parse_text(std::string_view file, const Limits& limits,
                                              const Executor& executor, EntryStore& store);

}  // namespace meshkiln::fbx
