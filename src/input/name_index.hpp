#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace meshkiln {

/// How far a file is from a folder: the steps up, and then the steps down. Less is nearer.
[[nodiscard]] std::pair<std::size_t, std::size_t> steps_between(std::string_view folder,
                                                                std::string_view path);

/// Keeps those whose last folders agree the most with those of the path that a model names.
void keep_likeliest(std::vector<std::string>& paths, std::string_view named);

/// The images and material libraries of a tree of folders, by name. Paths are normalised.
class NameIndex {
 public:
  /// Returns false, and does nothing, if the file's name is of no concern to a search.
  bool add(const std::string& path);

  /// Of the files in or below `within` that have the name, and the images that have the stem of an
  /// image's name, in any letter case: those with the fewest steps up from `folder`, then with the
  /// whole name, then with the fewest steps down. Sorted.
  [[nodiscard]] std::vector<std::string> nearest(std::string_view folder, std::string_view name,
                                                 std::string_view within = {}) const;

 private:
  using Paths = std::map<std::string, std::set<std::string>>;
  Paths by_name_;
  Paths by_stem_;
  /// A library that lies beside an OBJ is that model's, however common its name.
  std::set<std::string, std::less<>> folders_with_obj_;
};

}  // namespace meshkiln
