#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "input/allowed_roots.hpp"
#include "input/folder_listing.hpp"
#include "input/nearby_files.hpp"
#include "input/project_search.hpp"
#include "meshkiln/file_system.hpp"
#include "meshkiln/format.hpp"

namespace meshkiln {

struct FoundFile {
  /// Empty if there is none.
  std::string path;
  std::vector<std::string> tried;
  /// False if reading it will fail because of its place.
  bool is_allowed = false;
  /// Whether it took a search by name or content, so that it may not be the file that was meant.
  bool substituted = false;
  /// Those that such a search has turned down: several that differ, or one that is known to be
  /// another file.
  std::vector<std::string> rivals{};
};

/// Finds the files that a model names. docs/materials.md gives the order of the places.
/// A folder is listed at most once, and only after a path has failed as it is spelled.
class FileSearch {
 public:
  /// `context` must outlive the search.
  explicit FileSearch(const ReadContext& context);

  /// `folder` holds the file that names it; empty means the model's. A file that the model may not
  /// read is the result only if there is no other, so that reading it gives the reason.
  [[nodiscard]] FoundFile find(std::string_view authored_path, std::string_view folder);

  /// `find`, and then the nearest file of that name, or image of that stem, in the project or else
  /// in the allowed folders and below.
  [[nodiscard]] FoundFile find_anywhere(std::string_view authored_path, std::string_view folder);

  /// The paths beside the model whose names start with `prefix` in any letter case, sorted.
  [[nodiscard]] std::vector<std::string> beside_model(std::string_view prefix);

 private:
  std::vector<std::string> names_in(const std::string& folder, std::string_view name,
                                    NameMatch match);
  FolderListing& listing_of(const std::string& folder);
  std::vector<std::string> entries_named(const std::vector<std::string>& folders,
                                         std::string_view name);
  std::string find_ignoring_case(const std::string& folder, std::string_view path);
  FoundFile try_places(std::string_view authored_path, std::string_view folder);
  bool try_place(const std::string& folder, const std::string& path, FoundFile& found);
  bool looks_allowed(const std::string& path);
  const AllowedRoots& roots();
  std::vector<std::string> nearest(const std::string& folder, std::string_view name);
  void choose(std::vector<std::string> paths, std::string_view authored_path, FoundFile& found);
  bool are_alike(const std::vector<std::string>& paths);

  const ReadContext& context_;
  const FileSystem& files_;
  std::string model_folder_;
  std::string model_stem_;
  std::vector<std::string> search_paths_;
  std::unordered_map<std::string, std::shared_ptr<FolderListing>> listings_;
  std::optional<AllowedRoots> roots_;
  ProjectSearch* project_ = ProjectSearch::current();
  std::optional<NearbyFiles> nearby_;
  /// What `find` has answered, by its arguments.
  std::map<std::pair<std::string, std::string>, FoundFile> found_;
  std::map<std::vector<std::string>, bool> alike_;
};

/// An authored path without the quotes that some exporters put around it.
[[nodiscard]] std::string_view without_quotes(std::string_view text);

}  // namespace meshkiln
