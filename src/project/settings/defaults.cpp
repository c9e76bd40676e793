#include "project/settings/defaults.hpp"

#include "core/budget.hpp"
#include "core/paths.hpp"
#include "project/settings/settings.hpp"

namespace meshkiln {

const Defaults::File& Defaults::of(std::string_view path) const {
  // The answer is kept for all sources, so it must not depend on the memory that one has left.
  const Budget::Entry uncounted(nullptr);
  const std::scoped_lock lock(mutex_);
  return *in_folder(is_outside(path) ? "" : std::string(folder_of(path)));
}

const std::shared_ptr<const Defaults::File>& Defaults::in_folder(const std::string& folder) const {
  std::shared_ptr<const File>& known = by_folder_[folder];
  if (known) return known;
  const std::string name = join_paths(folder, project_file_name);
  if (files_.kind(name) == FileKind::missing) {
    return known = folder.empty() ? std::make_shared<File>()
                                  : in_folder(std::string(folder_of(folder)));
  }
  Result<Json> settings = files_.read(name).and_then(
      [&](const Bytes& bytes) { return read_project_file(bytes, name); });
  return known = std::make_shared<File>(settings ? File{folder, std::move(*settings)}
                                                 : File{.error = std::move(settings.error())});
}

}  // namespace meshkiln
