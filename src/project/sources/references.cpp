#include "project/sources/references.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/project/details.hpp"

namespace meshkiln {
namespace {

std::string folded_file_name(std::string_view path) {
  return lowercase(path.substr(path.find_last_of("/\\") + 1));
}

/// The project's remaps apply wherever they fit, but a sidecar's own are meant for its materials.
void find_idle_remaps(const Source& source, std::vector<Diagnostic>& found) {
  const Json* remaps = find_member(source.sidecar.settings, "materialRemaps");
  if (remaps == nullptr || !remaps->is_object()) return;
  std::set<std::string> names;
  for (const Entry& entry : source.sidecar.assets) {
    if (entry.kind == AssetKind::material)
      names.insert({entry.name, entry.key, to_string(entry.guid)});
  }
  for (const auto& [alias, id] : source.sidecar.aliases) {
    if (names.contains(to_string(id))) names.insert(to_string(alias));
  }
  for (const auto& [name, remap] : remaps->items()) {
    if (remap.is_null() || names.contains(name)) continue;
    found.push_back(
        diagnose(InvalidReference{"material", name},
                 {.file = sidecar_path(source.path), .pointer = "/settings/materialRemaps"}));
    found.back().hint = "remap one of the source's materials, by its name, key or GUID";
  }
}

}  // namespace

References::References(const Project& project) : project_(project) {
  for (const Source& model : project.models) {
    if (!model.has_ids()) continue;
    for (const Entry& entry : model.sidecar.assets) {
      if (entry.kind == AssetKind::material) materials_.insert(entry.guid);
    }
    for (const auto& [alias, id] : model.sidecar.aliases) {
      if (materials_.contains(id)) materials_.insert(alias);
    }
  }
  const auto note_lost = [&](const std::string& path, const Sidecar& sidecar) {
    if (sidecar.importer != image_importer || sidecar.assets.empty()) return;
    lost_images_.emplace(folded_file_name(path), sidecar.assets[0].guid);
  };
  for (const Source& orphan : project.orphans) note_lost(orphan.path, orphan.sidecar);
  for (const auto& item : project.images) {
    const Source& image = item.second;
    if (image.sidecar_state == SidecarState::adopted) note_lost(image.origin, image.sidecar);
  }
}

std::vector<Diagnostic> References::dangling(const Source& source,
                                             const std::vector<Diagnostic>& warnings) const {
  std::vector<Diagnostic> found;
  const Result<Settings> settings = read_settings(project_.settings_of(source), {});
  if (!settings || !source.has_ids()) return found;
  const auto check = [&](std::string from, const Guid& guid) {
    if (!guid || materials_.contains(guid)) return;
    found.push_back(diagnose(DanglingReference{std::move(from), guid}));
  };
  check("standardMaterialGuid", settings->standard_material);
  for (const auto& [name, guid] : settings->material_remaps) {
    check(fmt::format("the remap of '{}'", name), guid);
  }
  find_idle_remaps(source, found);

  for (const Diagnostic& warning : warnings) {
    const auto* missing = warning.detail_as<TextureMissing>();
    if (missing == nullptr) continue;
    const auto lost = lost_images_.find(folded_file_name(missing->path));
    if (lost == lost_images_.end()) continue;
    found.push_back(
        diagnose(DanglingReference{fmt::format("material '{}'", missing->material), lost->second}));
    found.back().hint = "restore the image, or export the model without it";
  }
  return found;
}

std::optional<Diagnostic> misdirected(AssetKind from, const std::string& key, const Guid& ref,
                                      AssetKind to) {
  using enum AssetKind;
  const bool wants_material = from == mesh || (from == material && to != texture);
  if (!wants_material || to == material) return std::nullopt;
  Diagnostic problem = diagnose(DanglingReference{key, ref});
  problem.message = fmt::format("{} refers to {}, which is a {} and not a material", key,
                                to_string(ref), name_of(to));
  problem.hint = "put a material's GUID in standardMaterialGuid or materialRemaps";
  return problem;
}

}  // namespace meshkiln
