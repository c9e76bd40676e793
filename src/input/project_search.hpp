#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace meshkiln {

struct FoundFile;

/// What a project adds to the search for one source's side files. It serves each search that is
/// made on this thread while it lives, so also one behind an archive's file system.
class ProjectSearch {
 public:
  ProjectSearch();
  ProjectSearch(const ProjectSearch&) = delete;
  ProjectSearch& operator=(const ProjectSearch&) = delete;
  virtual ~ProjectSearch();

  /// Null outside a project.
  [[nodiscard]] static ProjectSearch* current();

  [[nodiscard]] virtual const std::string& source() const = 0;

  /// As `NameIndex::nearest`, over the project.
  [[nodiscard]] virtual std::vector<std::string> nearest(const std::string& folder,
                                                         std::string_view name) = 0;

  /// Corrects the outcome of a search for `names` with what is known of renamed and deleted files.
  virtual void review(std::string_view authored_path, const std::string& folder,
                      const std::vector<std::string>& names, FoundFile& found) = 0;

 private:
  ProjectSearch* outer_;
};

}  // namespace meshkiln
