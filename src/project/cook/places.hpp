#pragma once

#include <filesystem>
#include <string>

#include "core/platform/stamps.hpp"
#include "project/files/scan.hpp"
#include "project/output/routes.hpp"

namespace meshkiln {

/// Where a cook reads and writes, as the user would type it.
struct CookPlaces {
  /// The project, and the folder of it that is cooked.
  Surroundings project{};
  std::string out{};
  /// Leaves the output out, if it lies within the project.
  ScanOptions scan{};
};

/// For the project around `folder`. An empty `out` means the profile's default. Fails with
/// `empty_path`, or with `invalid_argument` if the output folder is the project itself or would
/// hide models of it, or if the project has no such profile.
[[nodiscard]] Result<CookPlaces> places_of(const std::filesystem::path& folder,
                                           const std::filesystem::path& out,
                                           const std::string& profile = {});

/// Creates the output folder and locks it. Fails with `write_failed`.
[[nodiscard]] Result<platform::FolderLock> claim_output(const std::string& out,
                                                        const std::function<void()>& on_wait);

/// Those of `inputs` that lie outside the project or behind a link, as the user would type them.
[[nodiscard]] std::vector<std::string> outside_paths(const ProjectFiles& files,
                                                     const std::vector<Input>& inputs,
                                                     const std::vector<Route>& routes);

}  // namespace meshkiln
