#include "project/sources/missing_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/paths.hpp"
#include "core/warnings.hpp"
#include "input/file_search.hpp"
#include "material/tile_paths.hpp"
#include "meshkiln/details.hpp"
#include "project/identity/respell.hpp"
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

bool names_a_library(std::string_view path) { return extension_of(without_quotes(path)) == ".mtl"; }

bool has_library_turned_up(const AuthoredPaths& missed_before, const AuthoredPaths& missed_now) {
  return std::ranges::count_if(missed_now, names_a_library) <
         std::ranges::count_if(missed_before, names_a_library);
}

bool has_left_a_sidecar(const Project& project, std::string_view authored_path) {
  const std::string name = folded_name_of(authored_path);
  return std::ranges::any_of(
      project.orphans, [&](const Source& orphan) { return folded_name_of(orphan.path) == name; });
}

/// A recorded file may be named otherwise by now: in another folder after a re-export on another
/// machine, in another code page, or tile by tile once a part of its set is there.
AuthoredPaths still_missed(const AuthoredPaths& recorded, AuthoredPaths missed) {
  std::set<std::string> names;
  for (const std::string& path : recorded) {
    if (missed.contains(path)) continue;
    names.insert(folded_name_of(path));
    if (!names_tiles(path)) continue;
    for (UvTile tile = first_uv_tile; tile <= last_uv_tile; ++tile) {
      names.insert(folded_name_of(path_of_tile(path, tile)));
    }
  }
  const auto respelled = former_spellings(recorded, missed);
  std::erase_if(missed, [&](const std::string& path) {
    return !recorded.contains(path) && !respelled.contains(path) &&
           !names.contains(folded_name_of(path));
  });
  return missed;
}

/// Whether a source whose sidecar has no record has been failing for want of textures that it never
/// had. The sidecar of any other stays as it is.
bool has_always_failed(const Project& project, const Source& source, const LoadedSource& loaded,
                       const AuthoredPaths& textures) {
  if (textures.empty() || loaded.settings.allows(Code::texture_missing)) return false;
  if (project.published.contains(source.sidecar.guid)) return false;
  return std::ranges::none_of(
      textures, [&](const std::string& path) { return has_left_a_sidecar(project, path); });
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
    if (has_library_turned_up(*stored, *record)) {
      // This is the first import of what it names.
      for (const std::string& path : textures) {
        if (!has_left_a_sidecar(project, path)) record->insert(path);
      }
    }
    expose_merged_miss(model, textures, *record);
  } else if (!source.has_ids() || has_always_failed(project, source, loaded, textures)) {
    record = std::move(missed);
  } else {
    // A sidecar of 0.1.0 stays up to date without its libraries.
    std::erase_if(loaded.side_files.renamed,
                  [](const auto& entry) { return names_a_library(entry.second); });
  }
}

std::optional<Diagnostic> find_replaced_library(const SideFileRecord& stored,
                                                const SideFileRecord& next) {
  if (!stored.missing || !next.missing) return std::nullopt;
  if (has_library_turned_up(*stored.missing, *next.missing)) return std::nullopt;
  std::set<std::string_view> known;
  for (const auto& entry : stored.renamed) known.insert(entry.second);
  for (const auto& [authored, path] : next.renamed) {
    if (!names_a_library(path) || known.contains(path)) continue;
    Diagnostic error = diagnose(MaterialLibraryMissing{.path = authored});
    error.message += fmt::format("; '{}' has its name, but other materials", path);
    error.hint = "restore it, or copy the other beside the model if that is the right one";
    return error;
  }
  return std::nullopt;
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
