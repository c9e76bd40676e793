#pragma once

// Sidecars whose source is gone.

#include <map>
#include <string>
#include <vector>

#include "project/sources/project.hpp"

namespace meshkiln {

/// The models that may have taken the place of one that is gone: those of its name.
class Successors {
 public:
  /// `project` must outlive it.
  explicit Successors(const Project& project);

  /// Null if there is none. One in the orphan's own folder comes first.
  [[nodiscard]] const Source* of(const Source& orphan) const;
  /// The command that hands the IDs to it. Empty if there is none.
  [[nodiscard]] std::string command_for(const Source& orphan) const;
  /// The warning that stands for as long as the sidecar does.
  [[nodiscard]] Diagnostic left_behind(const Source& orphan) const;

 private:
  const Project& project_;
  /// By the folded stem.
  std::multimap<std::string, const Source*> models_;
};

/// Adds `left_behind` for each orphan in `place` that is not excluded.
void warn_of_orphans(const Project& project, const Surroundings& place,
                     std::vector<Diagnostic>& warnings);

/// Gives `model` the IDs of the source that was at `path`, in memory. Returns whether the sidecar
/// there is to be deleted once the model's is written. Fails with `invalid_argument` unless there
/// is such a sidecar, or as `join_sidecars` and `check_writable` do.
[[nodiscard]] Result<bool> hand_over(Project& project, const std::string& path, Source& model);

}  // namespace meshkiln
