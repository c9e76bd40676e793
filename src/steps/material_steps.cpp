#include "meshkiln/material_steps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "codecs/pixels.hpp"
#include "codecs/recipes.hpp"
#include "core/budget.hpp"
#include "core/guard.hpp"
#include "core/native_path.hpp"
#include "core/paths.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "image/image_size.hpp"
#include "image/image_type.hpp"
#include "material/slots.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/file_system.hpp"
#include "steps/set_materials.hpp"

namespace meshkiln {
namespace {

Result<void> check_arguments(const Scene& scene, MaterialIndex material,
                             const AssignTextureOptions& options) {
  if (material.value >= scene.materials.size()) {
    return fail(InvalidArgument{
        .name = "material",
        .value = material ? std::to_string(material.value) : "none",
        .allowed = fmt::format("one of the scene's {} materials", scene.materials.size())});
  }
  const UvTransform& uv = options.transform;
  for (const float value : {uv.offset.x, uv.offset.y, uv.rotation, uv.scale.x, uv.scale.y}) {
    if (std::isfinite(value)) continue;
    return fail(InvalidArgument{
        .name = "transform", .value = fmt::format("{}", value), .allowed = "finite"});
  }
  return {};
}

/// `texture` with no green below `floor`. Empty if that is so already, or cannot be arranged.
std::optional<Texture> with_green_floor(const Scene& scene, Texture texture, float floor) {
  if (!texture.recipe) {
    if (!texture.image || !can_decode(scene[texture.image])) return std::nullopt;
    texture.recipe = copy_recipe(std::exchange(texture.image, {}));
    texture.alternatives.clear();
  }
  ChannelSource& green = texture.recipe->channels[1];
  const float lowest = std::max(green.minimum, green.image ? 0 : green.offset + green.scale);
  if (texture.recipe->kind != TextureRecipe::Kind::pack || lowest >= floor) return std::nullopt;
  green.minimum = floor;
  return texture;
}

std::size_t raise_roughness(Scene& scene, float minimum) {
  std::map<std::pair<TextureIndex, float>, TextureIndex> replacements;
  std::size_t changed = 0;
  for (Material& material : scene.materials) {
    const bool factor_raised = !(material.roughness >= minimum);
    if (factor_raised) material.roughness = minimum;

    bool texture_raised = false;
    const TextureBinding* bound = material.texture(TextureSlot::metallic_roughness);
    if (bound != nullptr && minimum > 0) {
      TextureBinding binding = *bound;
      const float floor = minimum / material.roughness;
      TextureIndex& replacement = replacements[{binding.texture, floor}];
      if (!replacement) {
        std::optional<Texture> raised = with_green_floor(scene, scene[binding.texture], floor);
        replacement = raised ? scene.add(std::move(*raised)) : binding.texture;
      }
      texture_raised = std::exchange(binding.texture, replacement) != replacement;
      material.set(binding);
    }
    if (factor_raised || texture_raised) ++changed;
  }
  return changed;
}

}  // namespace

Result<Image> step::read_image_file(const std::string& path, const FileSystem* files,
                                    const Limits& limits) {
  if (path.empty()) return fail(Code::empty_path, "the texture's path is empty");
  const DiskFileSystem disk;
  if (files == nullptr) files = &disk;
  Image image{.name = to_utf8(stem_of(from_native(to_native(path)))),
              .authored_path = to_utf8(path),
              .path = path};
  MESHKILN_CHECK(check_limit("file_bytes", files->size(path).value_or(0), limits.file_bytes));
  MESHKILN_TRY(image.data, files->read(path));
  MESHKILN_CHECK(check_limit("file_bytes", image.data.size(), limits.file_bytes));
  image.type = image_type_of(image.data.span(), path);
  MESHKILN_CHECK(image_size(image));
  return image;
}

Result<TextureIndex> assign_texture(Scene& scene, MaterialIndex material, const std::string& path,
                                    const AssignTextureOptions& options) {
  return guarded([&]() -> Result<TextureIndex> {
    MESHKILN_CHECK(check_arguments(scene, material, options));
    MESHKILN_TRY(Image image, step::read_image_file(path, options.file_system, options.limits));

    Texture texture{.image = scene.add(std::move(image))};
    if (options.sampler != Sampler{}) texture.sampler = scene.add(options.sampler);
    const TextureIndex index = scene.add(std::move(texture));
    scene[material].set({.slot = options.slot,
                         .texture = index,
                         .uv_set = options.uv_set,
                         .transform = options.transform});
    if (!options.keep_factor) reset_factor(scene[material], options.slot);
    return index;
  });
}

Result<std::size_t> apply_minimum_roughness(Scene& scene, const MinimumRoughnessOptions& options) {
  return guarded([&]() -> Result<std::size_t> {
    if (!(options.minimum >= 0 && options.minimum <= 1)) {
      return fail(InvalidArgument{.name = "minimum roughness",
                                  .value = fmt::format("{}", options.minimum),
                                  .allowed = "from 0 to 1"});
    }
    return raise_roughness(scene, options.minimum);
  });
}

}  // namespace meshkiln
