#pragma once

// From what the user names to an instance that is ready to draw.

#include <functional>
#include <string>
#include <vector>

#include "meshkiln/file_system.hpp"
#include "meshkiln/load.hpp"
#include "meshkiln/project/cook_scene.hpp"
#include "meshkiln/project/file_watcher.hpp"
#include "meshkiln/runtime/instance.hpp"

namespace meshkiln::viewer {

/// A model file or, if `guid` is set, an asset of a cooked project.
struct Source {
  std::string path{};
  Guid guid{};
  std::string catalog{};
  /// Files or GUIDs whose clips are bound to it.
  std::vector<std::string> add_clips{};
  BindOptions bind{};
};

struct Subject {
  std::string title;
  runtime::Instance instance;
  std::vector<Diagnostic> warnings{};
  /// `Model::files`, unless it is a cooked asset.
  std::vector<std::string> files{};
};

/// Cooks in memory, with the influences and tangents that the renderer needs added to `options`.
[[nodiscard]] Result<Subject> cook_model(Model model, CookSceneOptions options = {});

/// `load` and `cook_model` with their defaults.
[[nodiscard]] Result<Subject> load_and_cook(const std::string& path, const FileSystem& files);

void print_to_stderr(const Diagnostic& diagnostic);

/// What the program around the viewer decides.
struct Host {
  /// It must read through `files`, which tell the viewer what to watch.
  std::function<Result<Subject>(const std::string& path, const FileSystem& files)> open_model =
      load_and_cook;
  /// Told of warnings, and of the errors after which the viewer goes on.
  std::function<void(const Diagnostic&)> report = print_to_stderr;
  /// Where a GUID is looked up if no project is named. Empty is the current folder.
  std::string project{};
  ReadMode read_mode = ReadMode::copy;
};

/// Reports the warnings, and gives `watcher` each file that is read or looked for in vain. Of a
/// project's assets, a mesh is shown alone and a material on a sphere; any other GUID, a source's
/// too, shows the scene of its source.
[[nodiscard]] Result<Subject> open_subject(const Source& source, const Host& host,
                                           FileWatcher& watcher);

}  // namespace meshkiln::viewer
