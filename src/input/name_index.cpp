#include "input/name_index.hpp"

#include <algorithm>
#include <tuple>

#include "core/paths.hpp"
#include "image/image_type.hpp"
#include "input/allowed_roots.hpp"
#include "input/folder_index.hpp"
#include "input/side_file_kinds.hpp"

namespace meshkiln {
namespace {

std::size_t last_folders_in_common(std::string_view a, std::string_view b) {
  for (std::size_t count = 0;; ++count) {
    a = folder_of(a);
    b = folder_of(b);
    const std::string_view name = file_name_of(a);
    if (name.empty() || fold_name(name) != fold_name(file_name_of(b))) return count;
  }
}

}  // namespace

std::pair<std::size_t, std::size_t> steps_between(std::string_view folder, std::string_view path) {
  const auto slashes = [](std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count(text, '/'));
  };
  std::string from(folder);
  if (!from.empty() && !from.ends_with('/')) from += '/';
  const auto ends = std::ranges::mismatch(from, path);
  return {slashes({ends.in1, from.end()}), slashes({ends.in2, path.end()})};
}

void keep_likeliest(std::vector<std::string>& paths, std::string_view named) {
  std::size_t most = 0;
  for (const std::string& path : paths) most = std::max(most, last_folders_in_common(named, path));
  std::erase_if(
      paths, [&](const std::string& path) { return last_folders_in_common(named, path) < most; });
}

bool NameIndex::add(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".obj") {
    folders_with_obj_.emplace(folder_of(path));
    return true;
  }
  if (extension != ".mtl" && !is_named_as(SideFileKind::image, path)) return false;
  by_name_[fold_name(file_name_of(path))].insert(path);
  // A file that cannot be decoded would be no better than none.
  if (type_claimed_by(path) != ImageType::unknown) by_stem_[fold_name(stem_of(path))].insert(path);
  return true;
}

std::vector<std::string> NameIndex::nearest(std::string_view folder, std::string_view name,
                                            std::string_view within) const {
  const bool is_library = extension_of(name) == ".mtl";
  std::vector<std::string> best;
  std::tuple<std::size_t, bool, std::size_t> least;
  const auto look_in = [&](const Paths& paths, std::string_view key, bool is_stem) {
    const auto entry = paths.find(fold_name(key));
    if (entry == paths.end()) return;
    for (const std::string& path : entry->second) {
      if (!within.empty() && !lies_in(path, within)) continue;
      if (is_library && folders_with_obj_.contains(folder_of(path))) continue;
      const auto [up, down] = steps_between(folder, path);
      const std::tuple rank(up, is_stem, down);
      if (rank < least) best.clear();
      if (best.empty()) least = rank;
      if (rank == least) best.push_back(path);
    }
  };
  look_in(by_name_, name, false);
  // Any other name may be a folder's, or end in a number, as "Image.001" does.
  if (is_named_as(SideFileKind::image, name)) look_in(by_stem_, stem_of(name), true);
  return best;
}

}  // namespace meshkiln
