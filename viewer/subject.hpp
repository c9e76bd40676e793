#pragma once

// From what the user names to an instance that is ready to draw.

#include <string>
#include <vector>

#include "cli/load_flags.hpp"
#include "meshkiln/runtime/instance.hpp"
#include "watched_files.hpp"

namespace meshkiln::viewer {

/// A model file or, if `guid` is set, an asset of a cooked project.
struct Source {
  std::string path{};
  cli::LoadFlags loading{};
  Guid guid{};
  std::string catalog{};
};

struct Subject {
  std::string title;
  runtime::Instance instance;
  std::vector<Diagnostic> warnings{};
  /// `Model::files`, unless it is a cooked asset.
  std::vector<std::string> files{};
};

/// A model file is cooked in memory. Of a project's assets, a mesh is shown alone and a material on
/// a sphere; any other GUID, a source's too, shows the scene of its source.
[[nodiscard]] Result<Subject> open_subject(const Source& source, const WatchedFiles& files);

}  // namespace meshkiln::viewer
