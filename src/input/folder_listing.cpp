#include "input/folder_listing.hpp"

#include <utility>

#include "core/platform/entries.hpp"

namespace meshkiln {
namespace {

constexpr int searches_worth_an_index = 32;

/// Whether the first characters leave it open that one name folds to what another starts with.
bool may_start_alike(std::string_view a, std::string_view b) {
  return a.empty() || b.empty() || ((a[0] | b[0]) & 0x80) != 0 || (a[0] | 0x20) == (b[0] | 0x20);
}

}  // namespace

FolderListing::FolderListing(const FileSystem& files, const std::string& folder) {
  if (dynamic_cast<const DiskFileSystem*>(&files) == nullptr) {
    names_ = files.list(folder);
    return;
  }
  std::set<std::string>& folders = folders_.emplace();
  static_cast<void>(platform::visit_folder(folder, [&](platform::FolderEntry entry) {
    if (entry.is_folder) folders.insert(entry.name);
    names_.push_back(std::move(entry.name));
  }));
}

std::vector<std::string> FolderListing::find(std::string_view name, NameMatch match) {
  if (!index_ && (name.empty() || ++searches_ > searches_worth_an_index)) build_index();
  if (index_) return index_->find(name, match);
  std::vector<std::string> likely;
  for (const std::string& other : names_) {
    if (may_start_alike(name, other)) likely.push_back(other);
  }
  return FolderIndex(std::move(likely)).find(name, match);
}

}  // namespace meshkiln
