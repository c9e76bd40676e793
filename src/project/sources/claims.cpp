#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "core/paths.hpp"
#include "core/text.hpp"
#include "meshkiln/project/details.hpp"
#include "project/sources/open_project.hpp"

namespace meshkiln {
namespace {

/// Whether only one file's folder was scanned, with no project around it.
bool sees_one_folder(const Project& project) { return !project.options.scan.recursive; }

/// The lowest has the best claim: the one that is where the sidecar says, else the oldest. If two
/// are each where their sidecar says, the older sidecar was left behind by a move.
auto claim_rank(const Project& project, const Source& source) {
  const std::string& recorded = source.sidecar.path;
  const platform::FileStamp stamp =
      platform::stamp_of(project.files.on_disk(sidecar_path(source.path)))
          .value_or(platform::FileStamp{});
  const bool at_home = recorded == source.path && !sees_one_folder(project);
  // A backup in an excluded folder takes nothing from a source that has been renamed.
  const bool is_backup = !at_home && project.defaults.exclude(source.path);
  return std::tuple(!at_home, is_backup, !is_same_place(recorded, source.path),
                    file_name_of(recorded) != file_name_of(source.path),
                    at_home ? -stamp.modified : stamp.modified, stamp.changed, source.path);
}

void mark_copy(Source& copy, const Source& original) {
  copy.sidecar_state = SidecarState::copied;
  copy.origin = original.path;
}

/// The sidecar's path also leads to an original above the one folder that was scanned.
void look_above(const Project& project, Source& source) {
  constexpr int levels = 8;
  std::string path = source.sidecar.path;
  for (int level = 0; level < levels && !source.sidecar.path.empty(); ++level) {
    const std::string real = path_within(project.files.root(), project.files.on_disk(path));
    path.insert(0, "../");
    if (real == source.path || project.files.kind(real) != FileKind::file) continue;
    const Source rival = project.read_source(real);
    if (rival.sidecar.guid != source.sidecar.guid) continue;
    if (claim_rank(project, rival) < claim_rank(project, source)) return mark_copy(source, rival);
  }
}

void find_copies(const Project& project, std::vector<Source*> sources) {
  const auto guid_of = [](const Source* source) { return source->sidecar.guid; };
  std::ranges::stable_sort(sources, {}, guid_of);
  for (auto first = sources.begin(); first != sources.end();) {
    const auto last = std::find_if(first, sources.end(),
                                   [&](const Source* s) { return guid_of(s) != guid_of(*first); });
    const Source* original = *std::ranges::min_element(
        first, last, {}, [&](const Source* source) { return claim_rank(project, *source); });
    for (; first != last; ++first) {
      if (*first != original) mark_copy(**first, *original);
    }
  }
}

void refuse(Source& source, const Guid& guid, const Source& owner) {
  if (source.error) return;
  source.error = diagnose(DuplicateGuid{guid, owner.path}, {.file = sidecar_path(source.path)});
}

/// Whether a live entry repeats an earlier one's key and GUID, which matching reports.
bool repeats_key(const Sidecar& sidecar, const Entry& entry) {
  const Entry* first = sidecar.find(entry.key);
  return first != &entry && first->guid == entry.guid;
}

void find_repeats(const std::vector<Source*>& sources) {
  std::unordered_map<Guid, Source*> owners;
  for (Source* source : sources) {
    if (source->sidecar_state == SidecarState::own) owners.emplace(source->sidecar.guid, source);
  }
  for (Source* source : sources) {
    if (source->sidecar_state != SidecarState::own) continue;
    const Sidecar& sidecar = source->sidecar;
    for (const auto* entries : {&sidecar.assets, &sidecar.removed}) {
      for (const Entry& entry : *entries) {
        const auto [slot, is_new] = owners.emplace(entry.guid, source);
        if (is_new || (entries == &sidecar.assets && repeats_key(sidecar, entry))) continue;
        // The source that the GUID was derived from keeps it.
        const bool derived = derive_guid(sidecar.guid, entry.key) == entry.guid;
        Source* loser = derived ? std::exchange(slot->second, source) : source;
        refuse(*loser, entry.guid, *slot->second);
      }
    }
  }
}

}  // namespace

bool is_same_place(std::string_view recorded, std::string_view path) {
  const std::string a = "/" + std::string(recorded);
  const std::string b = "/" + to_utf8(path);
  return a.ends_with(b) || b.ends_with(a);
}

void settle_claims(Project& project) {
  std::vector<Source*> sources;
  for (Source& model : project.models) sources.push_back(&model);
  for (Source& model : project.excluded) sources.push_back(&model);
  for (auto& image : project.images) sources.push_back(&image.second);
  std::erase_if(sources,
                [](const Source* source) { return source->sidecar_state != SidecarState::own; });

  find_copies(project, sources);
  for (Source* source : sources) {
    const bool named =
        source->path == project.options.named && source->sidecar_state == SidecarState::own;
    if (named && sees_one_folder(project)) look_above(project, *source);
  }
  find_repeats(sources);

  // A sidecar that was left behind is worth nothing once another has its GUID.
  if (project.orphans.empty()) return;
  std::unordered_set<Guid> held;
  for (const Source* source : sources) {
    held.insert(source->sidecar.guid);
    for (const auto& alias : source->sidecar.aliases) held.insert(alias.first);
  }
  std::erase_if(project.orphans,
                [&](const Source& orphan) { return !held.insert(orphan.sidecar.guid).second; });
}

}  // namespace meshkiln
