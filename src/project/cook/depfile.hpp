#pragma once

#include <set>
#include <string>

#include "project/output/receipt.hpp"

namespace meshkiln {

/// What a cook depended on, as a build system can watch it.
class Depfile {
 public:
  /// `files` must outlive it.
  explicit Depfile(ProjectFiles& files) : files_(files) {}

  /// A path within the project. For one that is missing, the nearest folder above stands in: its
  /// time changes when the file appears, while the file itself would always count as out of date.
  void add(const std::string& path);
  /// The sidecar, inputs and searched folders. `out` is the output folder, from the project.
  void add(const Receipt& receipt, const std::string& out);

  /// Replaces each path that Make, Ninja and CMake would not all read alike by a symbolic link to
  /// it in `folder`, or failing that by a name that makes the step always run. Removes the links of
  /// earlier cooks. Call it once, after the last `add`.
  void link_odd_paths(const std::string& folder);

  /// A Make rule, and then an empty one for each input, so that Make goes on when one is gone.
  [[nodiscard]] std::string rules_for(const std::string& target) const;

 private:
  ProjectFiles& files_;
  std::set<std::string> paths_;
};

/// Whether `text` starts as a depfile of a cook does, with a catalog as its target.
[[nodiscard]] bool is_depfile(std::string_view text);

}  // namespace meshkiln
