#include "project/sources/material_settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>

#include "core/paths.hpp"
#include "core/try.hpp"
#include "material/texture_table.hpp"
#include "meshkiln/details.hpp"
#include "steps/replaced_textures.hpp"
#include "steps/set_materials.hpp"

namespace meshkiln {
namespace {

/// Finds and reads the images that settings name, by the rules for those that the model names.
class GivenImages {
 public:
  GivenImages(Project& project, const Source& source, const Recorder& recorder,
              LoadedSource& loaded)
      : project_(project),
        recorder_(recorder),
        model_(loaded.model),
        options_(loaded.settings.load),
        search_(project, source, recorder) {
    // The load has warned of the search paths that are refused.
    static_cast<void>(confine_to_project(project, source.path, options_, recorder));
    const std::string& top = project.defaults.of(source.path).folder;
    options_.search_paths.insert(options_.search_paths.begin(), top.empty() ? "." : top);
    context_.emplace(Bytes(), source.path, options_);
    table_.emplace(*context_, model_.scene);
  }

  Result<ImageIndex> add(const std::string& path) {
    if (const auto known = added_.find(path); known != added_.end()) return known->second;
    Image image = table_->read_image(path, {});
    for (Diagnostic& warning : context_->take_warnings()) {
      if (warning.code != Code::texture_substituted) return refuse(std::move(warning));
      // A bare name asks for the search.
      if (file_name_of(image.path) != path) model_.warnings.push_back(std::move(warning));
    }
    if (shared_path(project_, recorder_, image).empty()) {
      Diagnostic error =
          diagnose(Code::side_file_refused,
                   fmt::format("'{}' lies outside the project, and has no sidecar", path));
      error.hint = "copy it into the project, or give it a sidecar with meshkiln import";
      return fail(std::move(error));
    }
    return added_[path] = model_.scene.add(std::move(image));
  }

  [[nodiscard]] const SourceSearch& search() const { return search_; }

 private:
  static Failure refuse(Diagnostic warning) {
    warning.severity = Severity::error;
    if (warning.code == Code::texture_missing) {
      warning.hint = "give its path from the model's folder or from that of meshkiln.json";
    }
    return fail(std::move(warning));
  }

  Project& project_;
  const Recorder& recorder_;
  Model& model_;
  LoadOptions options_;
  SourceSearch search_;
  std::optional<ReadContext> context_;
  std::optional<TextureTable> table_;
  std::map<std::string, ImageIndex> added_;
};

/// From the least to the most specific.
std::vector<std::string> names_of_material(const Material& material, const AssetId& id,
                                           const Aliases& aliases) {
  std::vector<std::string> names{material.name, id.key};
  for (const auto& [alias, guid] : aliases) {
    if (guid == id.guid) names.push_back(to_string(alias));
  }
  names.push_back(to_string(id.guid));
  return names;
}

void overlay_change(MaterialChange& change, const MaterialChange& top) {
  for (const auto& [name, value] : top.values) change.values[name] = value;
  for (const auto& [slot, path] : top.textures) change.textures[slot] = path;
  if (top.alpha_mode) change.alpha_mode = top.alpha_mode;
  if (top.double_sided) change.double_sided = top.double_sided;
  if (top.unlit) change.unlit = top.unlit;
}

/// Where settings that are meant for this very source name the material. The project's others apply
/// wherever they fit.
std::optional<Location> find_own_mention(const Defaults& defaults, const std::string& path,
                                         const Sidecar& sidecar, const std::string& name) {
  const auto mentions = [&](const Json& settings) {
    const Json* materials = find_member(settings, "materials");
    return materials != nullptr && materials->contains(name);
  };
  if (mentions(sidecar.settings))
    return Location{.file = sidecar_path(path), .pointer = "/settings/materials"};
  const Defaults::File& file = defaults.of(path);
  for (const std::size_t i : defaults.overrides_naming(path)) {
    if (!mentions(file.contents.overrides[i].settings)) continue;
    return Location{.file = join_paths(file.folder, project_file_name),
                    .pointer = fmt::format("/overrides/{}/settings/materials", i)};
  }
  return std::nullopt;
}

/// One for each material.
Result<std::vector<MaterialChange>> changes_for(const Defaults& defaults, const Source& source,
                                                const Scene& scene, const Identity& identity) {
  const Sidecar& sidecar = identity.reconciled.sidecar;
  std::vector<MaterialChange> changes(scene.materials.size());
  std::set<std::string> matched;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const AssetId& id = identity.ids.of(AssetKind::material)[i];
    for (const std::string& name : names_of_material(scene.materials[i], id, sidecar.aliases)) {
      const auto found = identity.materials.find(name);
      if (found == identity.materials.end()) continue;
      overlay_change(changes[i], found->second);
      matched.insert(name);
    }
  }
  for (const auto& [name, change] : identity.materials) {
    if (matched.contains(name)) continue;
    const std::optional<Location> where = find_own_mention(defaults, source.path, sidecar, name);
    if (!where) continue;
    Diagnostic error = step::unknown_material(scene, name);
    error.where = *where;
    return fail(std::move(error));
  }
  return changes;
}

/// Brings the list of assets up to date for a material that was `before`.
void list_given_textures(Project& project, LoadedSource& loaded, std::size_t index,
                         const Material& before) {
  const Scene& scene = loaded.model.scene;
  AssetList& assets = loaded.assets;
  const std::vector<std::uint32_t> listed = std::exchange(assets.bindings[index], {});
  for (const TextureBinding& binding : scene.materials[index].textures) {
    const auto old = std::ranges::find(before.textures, binding.slot, &TextureBinding::slot);
    if (old != before.textures.end() && old->texture == binding.texture) {
      assets.bindings[index].push_back(
          listed[static_cast<std::size_t>(old - before.textures.begin())]);
      continue;
    }
    assets.bindings[index].push_back(static_cast<std::uint32_t>(assets.textures.size()));
    assets.textures.push_back({binding.texture, use_of(binding.slot), true});
    loaded.image_paths.push_back(project.files.real_path(scene[scene[binding.texture].image].path));
  }
}

Result<void> change_materials(Project& project, const Source& source, const Recorder& recorder,
                              LoadedSource& loaded, Identity& identity) {
  Scene& scene = loaded.model.scene;
  MESHKILN_TRY(const std::vector<MaterialChange> changes,
               changes_for(project.defaults, source, scene, identity));
  GivenImages images(project, source, recorder, loaded);
  const auto add_image = [&](const std::string& path) { return images.add(path); };
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const Material before = scene.materials[i];
    MESHKILN_CHECK(step::change_material(scene, MaterialIndex(i), changes[i], add_image));
    list_given_textures(project, loaded, i, before);
    // Where the steps have run already, their minimum still holds.
    float& roughness = scene.materials[i].roughness;
    if (loaded.processed) roughness = std::max(roughness, loaded.settings.process.min_roughness);
  }
  identity.ids.of(AssetKind::texture).resize(loaded.assets.textures.size());
  const auto& renamed = images.search().renamed();
  identity.reconciled.sidecar.side_files.renamed.insert(renamed.begin(), renamed.end());
  return {};
}

/// A model's own textures keep their IDs, and so are still packed. So are all of a remapped
/// material, but none of them can fail the model.
void mark_replaced_textures(LoadedSource& loaded, const std::vector<bool>& is_remapped) {
  std::vector<TextureAsset>& textures = loaded.assets.textures;
  std::vector<bool> is_bound(textures.size());
  for (TextureAsset& texture : textures) texture.replaced = true;
  for (std::size_t i = 0; i < is_remapped.size(); ++i) {
    for (const std::uint32_t texture : loaded.assets.bindings[i]) {
      if (texture == AssetList::none) continue;
      is_bound[texture] = true;
      if (!is_remapped[i]) textures[texture].replaced = false;
    }
  }
  for (std::size_t i = 0; i < textures.size(); ++i) {
    if (!is_bound[i]) loaded.image_paths[i].clear();
  }
}

/// A map that a reader could not use at all, such as a missing opacity map, is in no slot.
void withdraw_unbound_misses(Model& model, const std::set<std::string>& remapped) {
  const std::vector<bool> unused = step::find_unused_images(model.scene);
  std::set<std::string_view> paths;
  for (std::size_t i = 0; i < unused.size(); ++i) {
    if (unused[i]) paths.insert(model.scene.images[i].authored_path);
  }
  std::erase_if(model.warnings, [&](const Diagnostic& warning) {
    const auto* missing = warning.detail_as<TextureMissing>();
    return missing != nullptr && remapped.contains(missing->material) &&
           paths.contains(missing->path);
  });
}

}  // namespace

bool replaces_materials(const Settings& settings) {
  return !settings.process.materials.empty() || !settings.material_remaps.empty();
}

Result<void> apply_material_settings(Project& project, const Source& source,
                                     const Recorder& recorder, LoadedSource& loaded,
                                     Identity& identity) {
  if (!replaces_materials(loaded.settings)) return {};
  Scene& scene = loaded.model.scene;
  const std::vector<Material> before = scene.materials;
  if (!identity.materials.empty())
    MESHKILN_CHECK(change_materials(project, source, recorder, loaded, identity));

  // Warnings go by what is drawn, so remapped materials are blank meanwhile.
  std::vector<Material> changed = scene.materials;
  std::vector<bool> is_remapped(changed.size());
  std::set<std::string> remapped;
  const std::vector<Guid>& remaps = identity.ids.material_remaps;
  for (std::size_t i = 0; i < remaps.size(); ++i) {
    if (!remaps[i] || remaps[i] == identity.ids.of(AssetKind::material)[i].guid) continue;
    is_remapped[i] = true;
    remapped.insert(std::exchange(scene.materials[i], {}).name);
  }
  step::revise_warnings(loaded.model.warnings, scene, step::find_replaced(scene, before),
                        source.path);
  withdraw_unbound_misses(loaded.model, remapped);
  scene.materials = std::move(changed);
  mark_replaced_textures(loaded, is_remapped);
  return {};
}

}  // namespace meshkiln
