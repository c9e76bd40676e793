#include "project/sources/orphans.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/paths.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "project/identity/join.hpp"
#include "project/identity/reconcile.hpp"
#include "project/sources/sidecar_file.hpp"

namespace meshkiln {

Successors::Successors(const Project& project) : project_(project) {
  if (project.orphans.empty() && project.deleted.empty()) return;
  for (const Source& model : project.models)
    models_.emplace(fold_name(stem_of(model.path)), &model);
}

const Source* Successors::of(const Source& orphan) const {
  if (orphan.sidecar.importer == image_importer) return nullptr;
  const auto [first, last] = models_.equal_range(fold_name(stem_of(orphan.path)));
  for (auto at = first; at != last; ++at) {
    if (folder_of(at->second->path) == folder_of(orphan.path)) return at->second;
  }
  return first != last ? first->second : nullptr;
}

std::string Successors::command_for(const Source& orphan) const {
  const Source* successor = of(orphan);
  if (successor == nullptr) return {};
  return fmt::format("meshkiln import {} --adopt {}",
                     shell_word(project_.files.on_disk(successor->path)),
                     shell_word(project_.files.on_disk(orphan.path)));
}

Diagnostic Successors::left_behind(const Source& orphan) const {
  std::string hint = "keep it if the source may come back; deleting it gives its IDs up for good";
  if (const Source* successor = of(orphan)) {
    hint = fmt::format("if {} has taken its place, hand the IDs over with: {}", successor->path,
                       command_for(orphan));
  } else if (orphan.sidecar.importer != image_importer) {
    hint += ", and meshkiln import MODEL --adopt hands them to another model";
  }
  Diagnostic warning = diagnose(Code::file_not_found,
                                Description{.message = "the source of this sidecar is gone",
                                            .expected = "a source beside each sidecar",
                                            .hint = std::move(hint)},
                                {.file = project_.files.on_disk(sidecar_path(orphan.path))});
  warning.severity = Severity::warning;
  return warning;
}

void warn_of_orphans(const Project& project, const Surroundings& place,
                     std::vector<Diagnostic>& warnings) {
  const Successors successors(project);
  for (const Source& orphan : project.orphans) {
    if (place.covers(orphan.path) && !project.defaults.exclude(orphan.path))
      warnings.push_back(successors.left_behind(orphan));
  }
}

Result<bool> hand_over(Project& project, const std::string& path, Source& model) {
  Source gone = project.read_source(path);
  if (gone.error) return fail(*gone.error);
  const auto deleted = std::ranges::find(project.deleted, path, &Source::path);
  if (!gone.has_ids() && deleted != project.deleted.end()) gone = *deleted;
  if (!gone.has_ids() || gone.sidecar.importer == image_importer ||
      project.files.kind(path) != FileKind::missing) {
    return fail(InvalidArgument{"the model to adopt", "'" + path + "'",
                                "one that is gone, and whose sidecar or cook is still there"});
  }
  MESHKILN_CHECK(check_writable(project, gone));
  std::erase_if(project.orphans, [&](const Source& orphan) { return orphan.path == path; });
  if (model.origin == path) return false;
  // The only error of a model without a sidecar is that several could have taken this one.
  if (model.sidecar_state == SidecarState::none && model.text.empty()) {
    model = {.path = model.path,
             .sidecar_state = gone.sidecar_state == SidecarState::own ? SidecarState::adopted
                                                                      : gone.sidecar_state,
             .sidecar = std::move(gone.sidecar),
             .origin = path,
             .text = gone.text};
    return false;
  }
  if (model.error) return fail(*model.error);
  if (!model.has_ids()) {
    return fail(InvalidArgument{"the model", "one without IDs of its own", "imported first"});
  }
  MESHKILN_TRY(model.sidecar, join_sidecars(model.sidecar, gone.sidecar));
  model.joined = true;
  return true;
}

}  // namespace meshkiln
