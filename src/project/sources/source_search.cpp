#include "project/sources/source_search.hpp"

#include <algorithm>
#include <utility>

#include "core/paths.hpp"
#include "core/text.hpp"
#include "input/allowed_roots.hpp"
#include "input/file_search.hpp"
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

SourceSearch::SourceSearch(const Project& project, const Source& source, const Recorder& recorder)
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

/// The old path of a renamed image, if the search would have ended there.
std::string SourceSearch::former_path(const std::string& folder, const FoundFile& found) const {
  if (project_.renames.empty() || found.tried.empty()) return {};
  for (const std::string& place : found.tried) {
    if (project_.renames.contains(place)) return place;
  }
  NameIndex before;
  for (const auto& rename : project_.renames) before.add(rename.first);
  for (const std::string& path : found.rivals) before.add(path);
  before.add(found.path);
  // The first place has the name as it is written, and the last with its escapes decoded.
  for (const std::string* place : {&found.tried.front(), &found.tried.back()}) {
    std::vector<std::string> paths = before.nearest(start_for(folder), file_name_of(*place), top_);
    keep_likeliest(paths, found.tried.front());
    if (paths.size() == 1 && project_.renames.contains(paths[0])) return paths[0];
  }
  return {};
}

/// Empty if there is none.
std::string SourceSearch::sidecar_left_at(const std::vector<std::string>& places) const {
  for (const std::string& place : places) {
    std::string sidecar = sidecar_path(place);
    if (!is_outside(place) && project_.files.kind(sidecar) == FileKind::file) return sidecar;
  }
  return {};
}

void SourceSearch::review(std::string_view authored_path, const std::string& folder,
                          FoundFile& found) {
  const std::string key = to_utf8(authored_path);
  const auto& stored = source_.sidecar.side_files.renamed;
  const auto known = stored.find(key);
  std::string path = known != stored.end() ? normalize_path(join_paths(top_, known->second))
                                           : former_path(folder, found);
  const auto rename = project_.renames.find(path);
  if (rename != project_.renames.end()) path = rename->second;

  if (!path.empty() && lies_in(path, top_)) {
    const bool is_there = project_.files.kind(path) == FileKind::file;
    // A plain move needs none, once the image's sidecar has followed it.
    const bool leaves_sidecar = std::ranges::any_of(project_.orphans, [&](const Source& orphan) {
      return std::ranges::count(found.tried, orphan.path) != 0;
    });
    const bool needs_record = is_there
                                  ? known != stored.end() || path != found.path || leaves_sidecar
                                  : found.path.empty();
    if (needs_record) renamed_[key] = path.substr(top_.empty() ? 0 : top_.size() + 1);
    if (is_there) {
      found.path = std::move(path);
      found.rivals.clear();
      return;
    }
    static_cast<void>(recorder_.kind(path));
  }
  // The model's own file was deleted, and this is some other model's.
  const std::string left = found.path.empty() ? "" : sidecar_left_at(found.tried);
  if (!left.empty() && recorder_.kind(left) == FileKind::file) {
    found.rivals = {std::exchange(found.path, {})};
  }
}

}  // namespace meshkiln
