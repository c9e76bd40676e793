#pragma once

// The files that `convert` writes into a folder, whose names nobody has typed.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/many_models.hpp"

namespace meshkiln::cli {

/// A path in `folder` for each model: its name with `extension` in place of its own, or after it
/// where models differ only in that. Fails with `invalid_argument` if two would still share one.
[[nodiscard]] Result<std::vector<std::string>> output_names(std::span<const ListedModel> models,
                                                            const std::string& folder,
                                                            std::string_view extension);

/// Fails with `overwrite_refused` if there is a file at `path` that meshkiln did not write.
[[nodiscard]] Result<void> check_is_ours(const std::string& path);

/// Fails with `overwrite_refused` if `output` is another program's model with the extension of
/// `input`. That is what `convert *.obj` passes when it matches two files.
[[nodiscard]] Result<void> check_is_no_second_match(const std::string& input,
                                                    const std::string& output);

}  // namespace meshkiln::cli
