#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "input/project_search.hpp"
#include "project/sources/project.hpp"

namespace meshkiln {

/// Fills `Project::renames` from the sidecars of image files, before any of them is written.
void note_renamed_images(Project& project);

/// The search for one source's side files in its project. All arguments must outlive it.
class SourceSearch final : public ProjectSearch {
 public:
  SourceSearch(Project& project, const Source& source, const Recorder& recorder);

  [[nodiscard]] const std::string& source() const override { return source_.path; }
  [[nodiscard]] std::vector<std::string> nearest(const std::string& folder,
                                                 std::string_view name) override;
  void review(std::string_view authored_path, const std::string& folder,
              const std::vector<std::string>& names, FoundFile& found) override;

  /// As `SideFileRecord::renamed`, for the searches so far.
  [[nodiscard]] const std::map<std::string, std::string>& renamed() const { return renamed_; }

 private:
  [[nodiscard]] std::string start_for(const std::string& folder) const;
  [[nodiscard]] std::string from_top(const std::string& path) const;
  [[nodiscard]] std::string stored_path(const std::string& key) const;
  [[nodiscard]] std::vector<std::string> winners_with(const std::vector<std::string>& gone,
                                                      const std::string& folder,
                                                      const std::vector<std::string>& names,
                                                      const FoundFile& found) const;
  [[nodiscard]] std::string former_path(const std::string& folder,
                                        const std::vector<std::string>& names,
                                        const FoundFile& found) const;
  [[nodiscard]] bool stands_in_for_deleted(const std::string& folder,
                                           const std::vector<std::string>& names,
                                           const FoundFile& found) const;

  Project& project_;
  const Source& source_;
  const Recorder& recorder_;
  /// The folder of the source's project file.
  std::string top_;
  std::map<std::string, std::string> renamed_;
};

}  // namespace meshkiln
