#include "project/sources/project.hpp"

#include <algorithm>

#include "core/budget.hpp"
#include "core/platform/entries.hpp"
#include "core/text.hpp"
#include "core/words.hpp"
#include "input/allowed_roots.hpp"
#include "project/identity/join.hpp"

namespace meshkiln {
namespace {

Result<Sidecar> read_conflict(std::string_view text, const std::string& file, bool joins) {
  if (joins) return join_conflict(text, file);
  return fail(
      diagnose(Code::syntax_error,
               Description{.message = "a merge conflict is left in the file",
                           .hint = "run meshkiln import, which keeps the IDs of both sides"},
               {.file = file, .line = line_at(text, text.find("<<<<<<<"))}));
}

}  // namespace

Source Project::read_source(std::string path) const {
  // The answer is kept for all sources, so it must not depend on the memory that one has left.
  const Budget::Entry uncounted(nullptr);
  Source source{.path = std::move(path)};
  const std::string file = sidecar_path(source.path);
  Result<Bytes> bytes = files.read(file);
  if (!bytes) {
    if (bytes.error().code != Code::file_not_found) source.error = std::move(bytes.error());
    return source;
  }
  source.text = std::move(*bytes);
  const Bytes decoded = decode_text(source.text);
  const std::string_view text = as_text(decoded.span());
  // A new sidecar is not flushed, so a power loss can leave it empty or full of zeros.
  if (std::ranges::all_of(text, is_blank)) return source;
  source.joined = has_conflict(text);
  Result<Sidecar> sidecar = source.joined ? read_conflict(text, file, options.joins_conflicts)
                                          : parse_sidecar(source.text, file);
  if (!sidecar) {
    source.error = std::move(sidecar.error());
    return source;
  }
  source.sidecar_state = SidecarState::own;
  source.sidecar = std::move(*sidecar);
  source.error = defaults.of(source.path).error;
  return source;
}

Source& Project::image(const std::string& path) {
  const auto [entry, is_new] = images.try_emplace(path);
  if (is_new) entry->second = read_source(path);
  return entry->second;
}

Source Project::copy_of_image(const std::string& path) {
  const std::scoped_lock lock(images_mutex);
  return image(path);
}

Json Project::settings_of(const Source& source) const {
  return merge_settings(defaults.settings_of(source.path, options.profile),
                        source.sidecar.settings);
}

bool Project::hides(std::string_view path) const {
  return std::ranges::any_of(
      unlisted, [&](const UnlistedFolder& folder) { return lies_in(path, folder.path); });
}

std::vector<const Source*> Project::all_sources() const {
  std::vector<const Source*> sources;
  for (const Source& model : models) sources.push_back(&model);
  for (const auto& item : images) sources.push_back(&item.second);
  for (const Source& orphan : orphans) sources.push_back(&orphan);
  for (const Source& model : excluded) sources.push_back(&model);
  return sources;
}

std::vector<std::string> excluded_in(const Project& project, const Surroundings& place) {
  std::vector<std::string> paths;
  for (const Source& model : project.excluded) {
    if (place.covers(model.path)) paths.push_back(model.path);
  }
  return paths;
}

void remove_temporaries(const Project& project) {
  for (const std::string& path : project.temporaries) {
    platform::remove_entry(project.files.on_disk(path));
  }
}

}  // namespace meshkiln
