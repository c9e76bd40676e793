#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "meshkiln/limits.hpp"
#include "meshkiln/project/assimp_options.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln::cli {

/// How far a model is trusted: `--limit`, `--allow-root` and the limits of Assimp's process.
struct TrustFlags {
  std::vector<std::string> limit_settings;
  std::vector<std::string> allowed_roots;
  unsigned assimp_seconds = 60;
  unsigned assimp_megabytes = 4096;

  /// These write into this object.
  [[nodiscard]] Argument limit_option();
  [[nodiscard]] Argument root_option();
  [[nodiscard]] Argument assimp_seconds_option();
  [[nodiscard]] Argument assimp_memory_option();

  [[nodiscard]] AssimpOptions assimp() const;

  /// The defaults with the settings applied. Fails with `invalid_argument` for a setting that makes
  /// no sense, or a root that is not a folder.
  [[nodiscard]] Result<Limits> limits() const;
};

}  // namespace meshkiln::cli
