#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "meshkiln/executor.hpp"
#include "project/project_files.hpp"
#include "project/scan.hpp"
#include "project/settings.hpp"
#include "project/sidecar.hpp"

namespace meshkiln {

/// How a source came by the sidecar that it has in memory.
enum class Standing : std::uint8_t {
  /// It has none.
  bare,
  /// It lies beside the source.
  own,
  /// It was left behind at `origin`, from where the source has moved.
  adopted,
  /// It lies beside the source, but its IDs are those of `origin`.
  copied,
};

/// A model or an image file.
struct Source {
  std::string path{};
  Standing standing = Standing::bare;
  Sidecar sidecar{};
  std::string origin{};
  /// Why it cannot be imported, whatever it holds: a sidecar that is unreadable or in conflict.
  std::optional<Diagnostic> error{};

  [[nodiscard]] bool has_ids() const {
    return standing == Standing::own || standing == Standing::adopted;
  }
};

struct ProjectOptions {
  std::string root{};
  ScanOptions scan{};
  /// A file that counts as a model whatever its name.
  std::string named{};
  /// False where the root is only a guess: images reached through ".." then count as within it.
  bool bounded = true;
  Limits limits{};
  /// Relative to the current folder.
  std::vector<std::string> allowed_roots{};
};

/// A folder of sources and their sidecars. Paths are relative to its root, in diagnostics too.
struct Project {
  explicit Project(const ProjectOptions& given)
      : options(given), files(given.root, given.limits.file_bytes) {}

  ProjectOptions options;
  ProjectFiles files;
  /// The project file's settings.
  Json defaults{.type = Json::Type::object};
  /// Sorted by path.
  std::vector<Source> models;
  /// Sidecars whose source is gone, under the path that it had.
  std::vector<Source> orphans;
  std::vector<std::string> temporaries;
  /// Their files are as the user would type them.
  std::vector<Diagnostic> warnings;

  /// Those with a sidecar, and those that models have asked for. While models are being worked on,
  /// hold `images_mutex`.
  std::map<std::string, Source> images;
  std::mutex images_mutex;

  /// Reads the sidecar of an image that the scan did not see.
  [[nodiscard]] Source& image(const std::string& path);
  /// The same under `images_mutex`.
  [[nodiscard]] Source copy_of_image(const std::string& path);
  /// The defaults with the source's overrides.
  [[nodiscard]] Json settings_of(const Source& source) const;
};

/// Reads every sidecar, and works out which sources are copies and which have moved. Writes
/// nothing. An error's file is as the user would type it.
[[nodiscard]] Result<std::unique_ptr<Project>> open_project(const ProjectOptions& options,
                                                            const Executor& executor);

/// A project of the model `options.named` alone. It lists no folder, and so finds no copy or move.
[[nodiscard]] Result<std::unique_ptr<Project>> open_one_model(const ProjectOptions& options);

/// Deletes what a killed process left of its sidecars. The project must be locked.
void remove_temporaries(const Project& project);

/// A source with the sidecar that lies beside it, if there is one.
[[nodiscard]] Source read_source(const ProjectFiles& files, std::string path);

}  // namespace meshkiln
