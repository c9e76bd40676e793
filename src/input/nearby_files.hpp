#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "input/allowed_roots.hpp"
#include "input/name_index.hpp"
#include "meshkiln/file_system.hpp"

namespace meshkiln {

/// The names of the folders in one, or null if each name must be asked about.
using FindFolders = std::function<const std::set<std::string>*(const std::string&)>;

/// The side files in some folders and below them, as far as a bound allows. Hidden names and links
/// to folders are passed over.
class NearbyFiles {
 public:
  /// `files` must outlive it.
  NearbyFiles(const FileSystem& files, const std::vector<std::string>& roots,
              const ListFolder& list, const FindFolders& find_folders);

  /// As `NameIndex::nearest`. Each path starts with its root as that was spelled.
  [[nodiscard]] std::vector<std::string> nearest(const std::string& folder,
                                                 std::string_view name) const;

 private:
  void walk(const std::string& root, const ListFolder& list, const FindFolders& find_folders);

  const FileSystem& files_;
  /// Of resolved paths, since only those can be compared.
  NameIndex index_;
  /// From each resolved folder that was listed to its spelling.
  std::map<std::string, std::string, std::less<>> folders_;
};

}  // namespace meshkiln
