#include "meshkiln/file_system.hpp"

#include <algorithm>

#include "core/guard.hpp"
#include "core/paths.hpp"
#include "core/platform/entries.hpp"
#include "core/platform/files.hpp"

namespace meshkiln {
namespace {

/// What the paths within `folder` start with.
std::string prefix_of(const std::string& folder) {
  std::string prefix = normalize_path(folder);
  if (!prefix.empty() && !prefix.ends_with('/')) prefix += '/';
  return prefix;
}

}  // namespace

Result<Bytes> DiskFileSystem::read(const std::string& path) const {
  return guarded([&] { return platform::read_file(path, mode_ == ReadMode::map); });
}

FileKind DiskFileSystem::kind(const std::string& path) const { return platform::kind_at(path); }

std::vector<std::string> DiskFileSystem::list(const std::string& folder) const {
  std::vector<std::string> names;
  static_cast<void>(platform::visit_folder(
      folder, [&](platform::FolderEntry entry) { names.push_back(std::move(entry.name)); }));
  return names;
}

std::string DiskFileSystem::resolve(const std::string& path) const {
  // Links can lead further than a path may be long, and such a file still opens. Its spelling says
  // nothing about where it lies, so it gets no path at all, which is in no root.
  return platform::real_path(path);
}

std::optional<std::uint64_t> DiskFileSystem::size(const std::string& path) const {
  return platform::size_at(path);
}

void MemoryFileSystem::add(const std::string& path, Bytes contents) {
  files_[normalize_path(path)] = std::move(contents);
}

Result<Bytes> MemoryFileSystem::read(const std::string& path) const {
  const auto file = files_.find(normalize_path(path));
  if (file != files_.end()) return file->second;
  return fail(Code::file_not_found, "there is no such file", {.file = path});
}

FileKind MemoryFileSystem::kind(const std::string& path) const {
  if (files_.contains(normalize_path(path))) return FileKind::file;
  const std::string prefix = prefix_of(path);
  const auto first = files_.lower_bound(prefix);
  const bool holds_files = first != files_.end() && first->first.starts_with(prefix);
  return holds_files ? FileKind::folder : FileKind::missing;
}

std::vector<std::string> MemoryFileSystem::list(const std::string& folder) const {
  const std::string prefix = prefix_of(folder);
  std::vector<std::string> names;
  for (auto file = files_.lower_bound(prefix);
       file != files_.end() && file->first.starts_with(prefix); ++file) {
    const std::string rest = file->first.substr(prefix.size());
    std::string name = rest.substr(0, rest.find('/'));
    if (!name.empty() && (names.empty() || names.back() != name)) names.push_back(std::move(name));
  }
  return names;
}

}  // namespace meshkiln
