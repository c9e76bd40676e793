#include "project/sources/missing_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/paths.hpp"
#include "core/warnings.hpp"
#include "meshkiln/details.hpp"
#include "scene/missing_images.hpp"

namespace meshkiln {
namespace {

using AuthoredPaths = std::set<std::string>;

std::string folded_name_of(std::string_view authored_path) {
  return fold_name(authored_path.substr(authored_path.find_last_of("/\\") + 1));
}

/// The scene has those whose warnings were merged, and those that were refused on this machine and
/// will be missing on the next.
AuthoredPaths missed_textures(const Model& model) {
  AuthoredPaths paths;
  for (const Image& image : model.scene.images) {
    if (is_missing(image)) paths.insert(image.authored_path);
  }
  for (const Diagnostic& warning : model.warnings) {
    if (const auto* texture = warning.detail_as<TextureMissing>()) paths.insert(texture->path);
  }
  return paths;
}

/// A re-export on another machine names the same files in other folders.
AuthoredPaths still_missed(const AuthoredPaths& recorded, AuthoredPaths missed) {
  std::set<std::string> moved;
  for (const std::string& path : recorded) {
    if (!missed.contains(path)) moved.insert(folded_name_of(path));
  }
  std::erase_if(missed, [&](const std::string& path) {
    return !recorded.contains(path) && !moved.contains(folded_name_of(path));
  });
  return missed;
}

/// Whether a source whose sidecar has no record has been failing for want of textures that it never
/// had. The sidecar of any other stays as it is.
bool has_always_failed(const Project& project, const Source& source, const LoadedSource& loaded,
                       const AuthoredPaths& textures) {
  if (textures.empty() || loaded.settings.allows(Code::texture_missing)) return false;
  if (project.published.contains(source.sidecar.guid)) return false;
  std::set<std::string> names;
  for (const std::string& path : textures) names.insert(folded_name_of(path));
  return std::ranges::none_of(project.orphans, [&](const Source& orphan) {
    return names.contains(folded_name_of(orphan.path));
  });
}

/// Gives a warning of its own to the first texture that is not excused, if it may have been merged.
void expose_merged_miss(Model& model, const AuthoredPaths& textures, const AuthoredPaths& excused) {
  const auto listed = std::ranges::count(model.warnings, Code::texture_missing, &Diagnostic::code);
  if (static_cast<std::size_t>(listed) < Warnings::max_per_code) return;
  for (const std::string& path : textures) {
    if (excused.contains(path)) continue;
    model.warnings.push_back(diagnose(TextureMissing{.path = path}));
    model.warnings.back().severity = Severity::warning;
    return;
  }
}

}  // namespace

void record_missing_files(const Project& project, const Source& source, LoadedSource& loaded) {
  Model& model = loaded.model;
  // A glTF's paths are made for the place that it is in, and an STL has none.
  if (model.format == "gltf" || model.format == "stl") return;
  const AuthoredPaths textures = missed_textures(model);
  AuthoredPaths missed = textures;
  for (const Diagnostic& warning : model.warnings) {
    if (const auto* library = warning.detail_as<MaterialLibraryMissing>())
      missed.insert(library->path);
  }
  std::optional<AuthoredPaths>& record = loaded.side_files.missing;
  const std::optional<AuthoredPaths>& stored = source.sidecar.side_files.missing;
  if (source.has_ids() && stored) {
    record = still_missed(*stored, std::move(missed));
    expose_merged_miss(model, textures, *record);
  } else if (!source.has_ids() || has_always_failed(project, source, loaded, textures)) {
    record = std::move(missed);
  }
}

bool is_recorded(const Diagnostic& warning, const SideFileRecord& record) {
  const auto* texture = warning.detail_as<TextureMissing>();
  return texture != nullptr && record.missing && record.missing->contains(texture->path);
}

std::string news_of(const SideFileRecord& stored, const SideFileRecord& next) {
  for (const auto& [authored, path] : next.renamed) {
    const auto known = stored.renamed.find(authored);
    if (known == stored.renamed.end() || known->second != path) {
      return fmt::format("'{}' is now '{}'", authored, path);
    }
  }
  if (stored.missing || !next.missing || next.missing->empty()) return {};
  return fmt::format("it does not record that '{}' is missing", *next.missing->begin());
}

}  // namespace meshkiln
