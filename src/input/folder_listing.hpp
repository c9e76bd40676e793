#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "input/folder_index.hpp"

namespace meshkiln {

/// A folder as one load sees it. Most are searched once or twice, for which building a
/// `FolderIndex` would take longer than the rest of a small model's load.
class FolderListing {
 public:
  FolderListing(const FileSystem& files, const std::string& folder);

  /// As `FolderIndex::find`.
  [[nodiscard]] std::vector<std::string> find(std::string_view name, NameMatch match);

  /// Afterwards, any thread may call `find`.
  void build_index() {
    if (!index_) index_.emplace(std::move(names_));
  }

  /// The names that are folders, or null if the listing does not tell.
  [[nodiscard]] const std::set<std::string>* folders() const {
    return folders_ ? &*folders_ : nullptr;
  }

 private:
  /// Until there is an index.
  std::vector<std::string> names_;
  int searches_ = 0;
  std::optional<FolderIndex> index_;
  std::optional<std::set<std::string>> folders_;
};

}  // namespace meshkiln
