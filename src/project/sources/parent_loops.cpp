#include "project/sources/parent_loops.hpp"

#include <algorithm>

namespace meshkiln {
namespace {

constexpr std::string_view parent_setting = "standardMaterialGuid";

bool chooses_parent(const Source& model) {
  return model.has_ids() && find_member(model.sidecar.settings, parent_setting) != nullptr;
}

std::map<Guid, Guid> parents_of(const Project& project) {
  Aliases aliases;
  for (const Source& model : project.models) {
    aliases.insert(model.sidecar.aliases.begin(), model.sidecar.aliases.end());
  }
  std::map<Guid, Guid> parents;
  for (const Source& model : project.models) {
    const Json settings =
        chooses_parent(model) ? model.sidecar.settings : project.defaults.settings_of(model.path);
    const Json* setting = find_member(settings, parent_setting);
    if (setting == nullptr || !model.has_ids()) continue;
    const Guid parent =
        resolve_alias(aliases, parse_guid(string_or_empty(setting)).value_or(Guid{}));
    for (const Entry& entry : model.sidecar.assets) {
      if (entry.kind == AssetKind::material && entry.guid != parent) parents[entry.guid] = parent;
    }
  }
  return parents;
}

}  // namespace

std::vector<Guid> materials_in_loops(const std::map<Guid, Guid>& parents) {
  std::vector<Guid> looped;
  std::map<Guid, Guid> reached_from;
  for (const auto& start : parents) {
    Guid at = start.first;
    while (parents.contains(at) && reached_from.emplace(at, start.first).second) {
      at = parents.at(at);
    }
    // A walk that meets itself has gone round. One that meets an earlier walk finds nothing new.
    if (!parents.contains(at) || reached_from.at(at) != start.first) continue;
    looped.push_back(at);
    for (Guid next = parents.at(at); next != at; next = parents.at(next)) looped.push_back(next);
  }
  std::ranges::sort(looped);
  return looped;
}

Diagnostic parent_loop(const Guid& material, const std::string& source) {
  return diagnose(
      Code::invalid_hierarchy,
      Description{.message = "the material " + to_string(material) + " is its own ancestor",
                  .expected = "material parents that end at one without a parent",
                  .hint = "change standardMaterialGuid for one of the sources in the loop"},
      {.file = sidecar_path(source)});
}

void refuse_parent_loops(Project& project) {
  // One standard material for all makes no loop.
  if (std::ranges::none_of(project.models, chooses_parent)) return;
  const std::vector<Guid> looped = materials_in_loops(parents_of(project));
  for (Source& model : project.models) {
    for (const Entry& entry : model.sidecar.assets) {
      if (!model.error && std::ranges::binary_search(looped, entry.guid) && chooses_parent(model)) {
        model.error = parent_loop(entry.guid, model.path);
      }
    }
  }
}

}  // namespace meshkiln
