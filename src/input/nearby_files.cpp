#include "input/nearby_files.hpp"

#include <deque>

#include "core/budget.hpp"
#include "core/paths.hpp"

namespace meshkiln {
namespace {

/// For each root, so that a model in a huge folder still gets the textures in a small one.
constexpr std::size_t max_walked_names = 10'000;

}  // namespace

NearbyFiles::NearbyFiles(const FileSystem& files, const std::vector<std::string>& roots,
                         const ListFolder& list, const FindFolders& find_folders)
    : files_(files) {
  for (const std::string& root : roots) walk(normalize_path(root), list, find_folders);
}

/// Level by level, so that the bound cuts off the farthest.
void NearbyFiles::walk(const std::string& root, const ListFolder& list,
                       const FindFolders& find_folders) {
  std::deque<std::pair<std::string, std::string>> waiting{
      {root, normalize_path(files_.resolve(root))}};
  for (std::size_t seen = 0; !waiting.empty() && seen < max_walked_names; waiting.pop_front()) {
    const auto& [folder, real_folder] = waiting.front();
    folders_.emplace(real_folder, folder);
    checkpoint();
    const std::set<std::string>* known_folders = find_folders(folder);
    for (const std::string& name : list(folder)) {
      if (++seen % 64 == 0) checkpoint();
      const std::string real = join_paths(real_folder, name);
      if (name.starts_with('.') || folder_of(real) != real_folder) continue;
      if (index_.add(real) || seen > max_walked_names || folders_.contains(real)) continue;
      if (known_folders != nullptr && !known_folders->contains(name)) continue;
      const std::string path = join_paths(folder, name);
      if (files_.kind(path) == FileKind::folder && normalize_path(files_.resolve(path)) == real) {
        waiting.emplace_back(path, real);
      }
    }
  }
}

std::vector<std::string> NearbyFiles::nearest(const std::string& folder,
                                              std::string_view name) const {
  std::vector<std::string> paths = index_.nearest(normalize_path(files_.resolve(folder)), name);
  for (std::string& path : paths) {
    path = join_paths(folders_.find(folder_of(path))->second, file_name_of(path));
  }
  return paths;
}

}  // namespace meshkiln
