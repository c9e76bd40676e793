#pragma once

#include <memory>

#include "project/sources/project.hpp"

namespace meshkiln {

/// Reads every sidecar, and works out which sources are copies and which have moved. Writes
/// nothing. An error's file is as the user would type it.
[[nodiscard]] Result<std::unique_ptr<Project>> open_project(const ProjectOptions& options,
                                                            const Executor& executor);

/// A project of the model `options.named` alone. It lists no folder, and so finds no copy or move.
[[nodiscard]] Result<std::unique_ptr<Project>> open_one_model(const ProjectOptions& options);

}  // namespace meshkiln
