#include "project/settings/defaults.hpp"

#include "core/budget.hpp"
#include "core/paths.hpp"

namespace meshkiln {
namespace {

std::string_view path_below(const Defaults::File& file, std::string_view path) {
  return path.substr(file.folder.empty() ? 0 : file.folder.size() + 1);
}

}  // namespace

const Defaults::File& Defaults::of(std::string_view path) const {
  // The answer is kept for all sources, so it must not depend on the memory that one has left.
  const Budget::Entry uncounted(nullptr);
  const std::scoped_lock lock(mutex_);
  return *in_folder(is_outside(path) ? "" : std::string(folder_of(path)));
}

Json Defaults::settings_of(std::string_view path) const {
  const File& file = of(path);
  Json settings = file.contents.settings;
  for (const ProjectFile::Override& each : file.contents.overrides) {
    if (each.files.match(path_below(file, path)))
      settings = merge_settings(settings, each.settings);
  }
  return settings;
}

std::vector<std::size_t> Defaults::overrides_naming(std::string_view path) const {
  const File& file = of(path);
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < file.contents.overrides.size(); ++i) {
    if (file.contents.overrides[i].files.spell_out(path_below(file, path))) positions.push_back(i);
  }
  return positions;
}

bool Defaults::exclude(std::string_view path) const {
  if (is_outside(path)) return false;
  for (const File* file = &of(path);; file = &of(file->folder)) {
    if (file->contents.exclude.match(path_below(*file, path))) return true;
    if (file->folder.empty()) return false;
  }
}

bool Defaults::give_to_assimp(std::string_view path) const {
  const File& file = of(path);
  return file.contents.assimp.match(path_below(file, path));
}

const std::shared_ptr<const Defaults::File>& Defaults::in_folder(const std::string& folder) const {
  std::shared_ptr<const File>& known = by_folder_[folder];
  if (known) return known;
  const std::string name = join_paths(folder, project_file_name);
  if (files_.kind(name) == FileKind::missing) {
    return known = folder.empty() ? std::make_shared<File>()
                                  : in_folder(std::string(folder_of(folder)));
  }
  Result<ProjectFile> contents = files_.read(name).and_then(
      [&](const Bytes& bytes) { return read_project_file(bytes, name); });
  return known = std::make_shared<File>(contents ? File{folder, std::move(*contents)}
                                                 : File{folder, {}, std::move(contents.error())});
}

}  // namespace meshkiln
