#include "project/settings/defaults.hpp"

#include <algorithm>

#include "core/budget.hpp"
#include "core/paths.hpp"
#include "meshkiln/details.hpp"
#include "project/settings/profiles.hpp"

namespace meshkiln {
namespace {

std::string_view path_below(const Defaults::File& file, std::string_view path) {
  return path.substr(file.folder.empty() ? 0 : file.folder.size() + 1);
}

void merge_overrides(Json& settings, const std::vector<ProjectFile::Override>& overrides,
                     std::string_view path) {
  for (const ProjectFile::Override& each : overrides) {
    if (each.files.match(path)) settings = merge_settings(settings, each.settings);
  }
}

}  // namespace

const Defaults::File& Defaults::of(std::string_view path) const {
  // The answer is kept for all sources, so it must not depend on the memory that one has left.
  const Budget::Entry uncounted(nullptr);
  const std::scoped_lock lock(mutex_);
  return *in_folder(is_outside(path) ? "" : std::string(folder_of(path)));
}

Json Defaults::settings_of(std::string_view path, const std::string& profile) const {
  const File& file = of(path);
  const File* home = &file;
  while (!profile.empty() && !home->folder.empty() && !home->contents.profiles.contains(profile))
    home = &of(home->folder);
  const ProfileChain chain = chain_of(home->contents, profile);

  Json settings = merge_settings(chain.defaults, file.contents.settings);
  settings = merge_settings(settings, chain.formats);
  for (const auto* link : chain.links) settings = merge_settings(settings, link->settings);
  merge_overrides(settings, file.contents.overrides, path_below(file, path));
  for (const auto* link : chain.links)
    merge_overrides(settings, link->overrides, path_below(*home, path));
  return settings;
}

Result<void> Defaults::check_profile(const std::string& profile) const {
  const File& top = of("");
  const std::vector<std::string> names = profile_names(top.contents);
  if (profile.empty() || top.error || std::ranges::binary_search(names, profile)) return {};
  std::string known;
  for (const std::string& name : names) known.append(known.empty() ? "" : ", ").append(name);
  Diagnostic error =
      diagnose(InvalidArgument{"the profile", "'" + profile + "'", "one of " + known});
  error.message = "there is no profile '" + profile + "', only " + known;
  error.hint = R"(name one of those, or add it to "profiles" in meshkiln.json)";
  return fail(std::move(error));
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
