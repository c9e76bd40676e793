#include "steps/set_materials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "material/slots.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/load.hpp"
#include "steps/replaced_textures.hpp"
#include "steps/step.hpp"

namespace meshkiln {
namespace {

/// Writers leave out what is blank, and no index changes.
void blank_replaced(Scene& scene, const step::Replaced& replaced) {
  for (std::size_t i = 0; i < scene.textures.size(); ++i) {
    if (replaced.textures[i]) scene.textures[i] = {};
  }
  for (std::size_t i = 0; i < scene.images.size(); ++i) {
    if (replaced.images[i]) scene.images[i] = {};
  }
}

}  // namespace

Diagnostic step::unknown_material(const Scene& scene, const std::string& name) {
  constexpr std::size_t most_named = 8;
  std::set<std::pair<std::size_t, std::string_view>> nearest;
  for (const Material& material : scene.materials) {
    if (!material.name.empty()) nearest.emplace(edit_distance(name, material.name), material.name);
    if (nearest.size() > most_named) nearest.erase(std::prev(nearest.end()));
  }
  Diagnostic error = diagnose(InvalidReference{"material", name});
  error.message = fmt::format("materials: the model has no material '{}'", name);
  error.hint = nearest.empty() ? "it has none with a name" : "name one that it has";
  for (const auto& each : nearest) {
    error.hint += fmt::format("{} '{}'", &each == &*nearest.begin() ? ":" : ",", each.second);
  }
  return error;
}

Result<void> step::change_material(Scene& scene, MaterialIndex index, const MaterialChange& change,
                                   const AddImage& add_image) {
  Material& material = scene[index];
  for (const auto& [slot, path] : change.textures) {
    const auto old = std::ranges::find(material.textures, slot, &TextureBinding::slot);
    const bool was_filled = old != material.textures.end();
    if (path.empty()) {
      if (was_filled) material.textures.erase(old);
      continue;
    }
    Result<ImageIndex> image = add_image(path);
    if (!image) {
      image.error().message.insert(
          0, fmt::format("materials.{}.textures.{}: ", material.name, setting_name_of(slot)));
      return fail(std::move(image.error()));
    }
    // The new picture lies on the surface as the old one did.
    TextureBinding binding = was_filled ? *old : TextureBinding{.slot = slot};
    const SamplerIndex sampler = was_filled ? scene[old->texture].sampler : SamplerIndex();
    binding.texture = scene.add(Texture{.image = *image, .sampler = sampler});
    binding.strength = 1;
    material.set(binding);
    reset_factor(material, slot);
  }
  set_material_values(material, change);
  return {};
}

Result<std::vector<std::string>> step::set_materials(Scene& scene,
                                                     std::vector<Diagnostic>& warnings,
                                                     const MaterialChanges& changes,
                                                     const SetMaterialsOptions& options) {
  std::vector<std::string> paths;
  if (changes.empty()) return paths;
  std::map<std::string, ImageIndex> images;
  const auto add_image = [&](const std::string& path) -> Result<ImageIndex> {
    if (images.contains(path)) return images[path];
    MESHKILN_TRY(Image image, read_image_file(path, options.file_system, options.limits));
    paths.push_back(path);
    return images[path] = scene.add(std::move(image));
  };
  const std::vector<Material> before = scene.materials;
  for (const auto& [name, change] : changes) {
    if (std::ranges::count(before, name, &Material::name) == 0)
      return fail(unknown_material(scene, name));
    for (std::size_t i = 0; i < before.size(); ++i) {
      if (before[i].name == name)
        MESHKILN_CHECK(change_material(scene, MaterialIndex(i), change, add_image));
    }
  }
  const Replaced replaced = find_replaced(scene, before);
  revise_warnings(warnings, scene, replaced, {});
  blank_replaced(scene, replaced);
  return paths;
}

Result<void> set_materials(Model& model, const MaterialChanges& changes,
                           const SetMaterialsOptions& options) {
  return step::atomically<void>(model, {.materials = changes}, [&](Model& copy) -> Result<void> {
    MESHKILN_TRY(const std::vector<std::string> paths,
                 step::set_materials(copy.scene, copy.warnings, changes, options));
    for (Diagnostic& warning : copy.warnings) {
      if (warning.where.file.empty() && !copy.files.empty()) warning.where.file = copy.files[0];
    }
    for (const std::string& path : paths) {
      if (std::ranges::count(copy.files, path) == 0) copy.files.push_back(path);
    }
    if (!copy.files.empty()) std::sort(copy.files.begin() + 1, copy.files.end());
    return {};
  });
}

}  // namespace meshkiln
