#pragma once

// The OUT argument of the commands that write a model.

#include <string>

#include "cli/command.hpp"
#include "meshkiln/save.hpp"

namespace meshkiln::cli {

/// Fails with `invalid_argument` unless the extension is one that `save` writes.
[[nodiscard]] Result<void> check_output_name(const std::string& output);

/// Saves the scene, and prints the warnings and the files.
[[nodiscard]] Result<void> save_model(const Scene& scene, const std::string& output,
                                      const SaveOptions& options);

}  // namespace meshkiln::cli
