#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "meshkiln/file_system.hpp"

namespace meshkiln {

/// Equal for names that differ only in letter case, in being saved as Windows-1252, or in having
/// their accents apart, as macOS stores them.
[[nodiscard]] std::string fold_name(std::string_view name);

/// `nearest` is `NameIndex::nearest`, which only a project's files answer.
enum class NameMatch : std::uint8_t { whole, prefix, nearest };

/// A folder's names, for searches that ignore letter case.
class FolderIndex {
 public:
  explicit FolderIndex(std::vector<std::string> names);

  /// Sorted.
  [[nodiscard]] std::vector<std::string> find(std::string_view name, NameMatch match) const;

 private:
  /// A name without case, and as it is.
  using Entry = std::pair<std::string, std::string>;
  std::vector<Entry> by_folded_name_;
};

/// A file system that answers such searches itself. Many loads can then share one index of a large
/// folder, and a cook learns which of its names each of them depends on.
class IndexedFileSystem : public FileSystem {
 public:
  /// As `FolderIndex::find`; "" is the current folder.
  [[nodiscard]] virtual std::vector<std::string> find(const std::string& folder,
                                                      std::string_view name,
                                                      NameMatch match) const = 0;
};

}  // namespace meshkiln
