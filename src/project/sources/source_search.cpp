#include "project/sources/source_search.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/paths.hpp"
#include "core/text.hpp"
#include "input/allowed_roots.hpp"
#include "input/file_search.hpp"
#include "project/identity/respell.hpp"
#include "project/sources/open_project.hpp"

namespace meshkiln {
namespace {

/// Zero if it is not known.
std::uint64_t recorded_content(const Source& image) {
  const Sidecar& sidecar = image.sidecar;
  const bool known = image.has_ids() && sidecar.importer == image_importer;
  return known && !sidecar.assets.empty() ? sidecar.assets[0].traits.content : 0;
}

}  // namespace

void note_renamed_images(Project& project) {
  std::map<std::uint64_t, std::string> by_content;
  for (const auto& [path, image] : project.images) {
    if (!image.has_ids()) continue;
    by_content.emplace(recorded_content(image), path);
    const std::string& before = image.origin.empty() ? image.sidecar.path : image.origin;
    const bool moved = !image.origin.empty() || (!before.empty() && !is_same_place(before, path));
    if (moved && !is_outside(before) && project.files.kind(before) == FileKind::missing) {
      project.renames.emplace(before, path);
    }
  }
  // A copy that was deleted in favour of another.
  by_content.erase(0);
  for (const Source& orphan : project.orphans) {
    const auto twin = by_content.find(recorded_content(orphan));
    if (twin != by_content.end()) project.renames.emplace(orphan.path, twin->second);
  }
}

SourceSearch::SourceSearch(Project& project, const Source& source, const Recorder& recorder)
    : project_(project),
      source_(source),
      recorder_(recorder),
      top_(project.defaults.of(source.path).folder) {}

/// A material library may lie outside the project.
std::string SourceSearch::start_for(const std::string& folder) const {
  return lies_in(folder, top_) ? folder : std::string(folder_of(source_.path));
}

std::vector<std::string> SourceSearch::nearest(const std::string& folder, std::string_view name) {
  return recorder_.find(start_for(folder), name, NameMatch::nearest);
}

std::string SourceSearch::from_top(const std::string& path) const {
  return path.substr(top_.empty() ? 0 : top_.size() + 1);
}

/// Where the sidecar says that the file is, whichever code page it was written under. Else empty.
std::string SourceSearch::stored_path(const std::string& key) const {
  const auto& stored = source_.sidecar.side_files.renamed;
  auto known = stored.find(key);
  if (known == stored.end()) {
    std::set<std::string> keys;
    for (const auto& entry : stored) keys.insert(entry.first);
    const auto former = former_spellings(keys, {key});
    if (former.empty()) return {};
    known = stored.find(former.begin()->second);
  }
  return without_host(join_paths(top_, known->second));
}

/// Where the search by name would have ended if the files that are `gone` were still there.
std::vector<std::string> SourceSearch::winners_with(const std::vector<std::string>& gone,
                                                    const std::string& folder,
                                                    const std::vector<std::string>& names,
                                                    const FoundFile& found) const {
  NameIndex before;
  for (const std::string& path : gone) before.add(path);
  for (const std::string& path : found.rivals) before.add(path);
  before.add(found.path);
  std::vector<std::string> paths;
  for (const std::string& name : names) {
    if (paths.empty()) paths = before.nearest(start_for(folder), name, top_);
  }
  if (!found.tried.empty()) keep_likeliest(paths, found.tried.front());
  return paths;
}

/// The old path of a renamed image, if the search would have ended there.
std::string SourceSearch::former_path(const std::string& folder,
                                      const std::vector<std::string>& names,
                                      const FoundFile& found) const {
  if (project_.renames.empty()) return {};
  for (const std::string& place : found.tried) {
    if (project_.renames.contains(place)) return place;
  }
  std::vector<std::string> gone;
  for (const auto& rename : project_.renames) gone.push_back(rename.first);
  const std::vector<std::string> paths = winners_with(gone, folder, names, found);
  return paths.size() == 1 && project_.renames.contains(paths[0]) ? paths[0] : std::string();
}

/// Whether the search would have ended at a file that has left its sidecar, and not at this one.
bool SourceSearch::stands_in_for_deleted(const std::string& folder,
                                         const std::vector<std::string>& names,
                                         const FoundFile& found) const {
  std::vector<std::string> places = found.tried;
  // A source that is an archive keeps what it finds in itself.
  if (!lies_in(found.path, source_.path)) {
    std::vector<std::string> gone = project_.files.gone();
    std::erase_if(gone, [&](const std::string& path) { return project_.renames.contains(path); });
    const std::vector<std::string> winners = winners_with(gone, folder, names, found);
    if (std::ranges::count(winners, found.path) == 0) {
      places.insert(places.end(), winners.begin(), winners.end());
    }
  }
  return std::ranges::any_of(places, [&](const std::string& place) {
    // Only a sidecar that is there becomes an input.
    const std::string sidecar = sidecar_path(place);
    return !is_outside(place) && project_.files.kind(sidecar) == FileKind::file &&
           recorder_.kind(sidecar) == FileKind::file;
  });
}

void SourceSearch::review(std::string_view authored_path, const std::string& folder,
                          const std::vector<std::string>& names, FoundFile& found) {
  const std::string key = to_utf8(authored_path);
  std::string path = stored_path(key);
  const bool is_stored = !path.empty();
  if (!is_stored) path = former_path(folder, names, found);
  const auto rename = project_.renames.find(path);
  if (rename != project_.renames.end()) path = rename->second;

  if (!path.empty() && lies_in(path, top_)) {
    const bool is_there = project_.files.kind(path) == FileKind::file;
    // A plain move needs none, once the image's sidecar has followed it.
    const bool leaves_sidecar = std::ranges::any_of(project_.orphans, [&](const Source& orphan) {
      return std::ranges::count(found.tried, orphan.path) != 0;
    });
    const bool needs_record =
        is_there ? is_stored || path != found.path || leaves_sidecar : found.path.empty();
    if (needs_record) renamed_[key] = from_top(path);
    if (is_there) {
      found.path = std::move(path);
      found.rivals.clear();
      return;
    }
    static_cast<void>(recorder_.kind(path));
  }
  if (found.path.empty()) return;
  if (extension_of(found.path) == ".mtl") {
    // A library has no sidecar to leave, so the model's has to tell when another takes its place.
    if (!lies_in(found.path, source_.path)) renamed_[key] = from_top(found.path);
  } else if (stands_in_for_deleted(folder, names, found)) {
    found.rivals = {std::exchange(found.path, {})};
  }
}

}  // namespace meshkiln
