#include "steps/replaced_textures.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "core/text.hpp"
#include "core/warnings.hpp"
#include "image/image_type.hpp"
#include "material/texture_table.hpp"
#include "meshkiln/details.hpp"
#include "scene/hazards.hpp"
#include "scene/missing_images.hpp"

namespace meshkiln::step {
namespace {

struct InUse {
  std::vector<bool> textures;
  std::vector<bool> images;
};

InUse used_by(const Scene& scene, std::span<const Material> materials) {
  InUse used{std::vector<bool>(scene.textures.size()), std::vector<bool>(scene.images.size())};
  const auto use = [&](ImageIndex image) {
    if (image) used.images[image.value] = true;
  };
  for (const Material& material : materials) {
    for (const TextureBinding& binding : material.textures) {
      used.textures[binding.texture.value] = true;
      const Texture& texture = scene[binding.texture];
      use(texture.image);
      std::ranges::for_each(texture.alternatives, use);
      if (texture.recipe)
        std::ranges::for_each(texture.recipe->channels, use, &ChannelSource::image);
    }
  }
  return used;
}

std::string refused_label(std::string_view path) {
  return "refused " + fold_name(path.substr(path.find_last_of("/\\") + 1));
}

/// What warnings call the image. `subject_of` gives one of these.
void add_image_labels(const Scene& scene, std::size_t index, std::set<std::string>& labels) {
  const Image& image = scene.images[index];
  labels.insert("/images/" + std::to_string(index));
  labels.insert(label_of(image));
  if (image.authored_path.empty()) return;
  labels.insert(image.authored_path);
  if (is_missing(image)) {
    labels.insert(refused_label(image.authored_path));
  } else if (!image.path.empty()) {
    labels.insert(image.path);
    labels.insert(substitution(image.authored_path, {image.path, {}}).detail_json);
  }
}

/// Empty for a warning that is not about one file or image.
std::string subject_of(const Diagnostic& warning) {
  if (warning.where.pointer.starts_with("/images/")) return warning.where.pointer;
  if (const auto* missing = warning.detail_as<TextureMissing>()) return missing->path;
  if (const auto* failed = warning.detail_as<TextureLoadFailed>()) return failed->image;
  if (const auto* unsupported = warning.detail_as<UnsupportedImageType>())
    return unsupported->image;
  if (warning.code == Code::texture_substituted) return warning.detail_json;
  const std::string_view text = warning.message;
  if (warning.code != Code::side_file_refused || !text.starts_with('\'')) return {};
  return refused_label(text.substr(1, text.find("' ", 1) - 1));
}

bool is_material_hazard(const Diagnostic& warning) {
  return warning.code == Code::missing_uv_set || warning.code == Code::transmission_with_blend;
}

}  // namespace

Replaced find_replaced(const Scene& scene, std::span<const Material> before) {
  InUse then = used_by(scene, before);
  const InUse now = used_by(scene, scene.materials);
  const auto without = [](std::vector<bool> all, const std::vector<bool>& kept) {
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = all[i] && !kept[i];
    return all;
  };
  return {without(std::move(then.textures), now.textures),
          without(std::move(then.images), now.images)};
}

std::vector<bool> find_unused_images(const Scene& scene) {
  std::vector<bool> images = used_by(scene, scene.materials).images;
  images.flip();
  return images;
}

void revise_warnings(std::vector<Diagnostic>& warnings, const Scene& scene,
                     const Replaced& replaced, const std::string& file) {
  std::set<std::string> gone;
  std::set<std::string> kept;
  for (std::size_t i = 0; i < scene.images.size(); ++i) {
    add_image_labels(scene, i, replaced.images[i] ? gone : kept);
  }
  const auto misses = [&] {
    return static_cast<std::size_t>(
        std::ranges::count(warnings, Code::texture_missing, &Diagnostic::code));
  };
  const std::size_t misses_before = misses();
  std::erase_if(warnings, [&](const Diagnostic& warning) {
    const std::string subject = subject_of(warning);
    return is_material_hazard(warning) || (gone.contains(subject) && !kept.contains(subject));
  });

  std::vector<Diagnostic> added = find_hazards(scene);
  std::erase_if(added, std::not_fn(is_material_hazard));
  if (misses_before >= Warnings::max_per_code && misses() < misses_before) {
    // The last warning stood for all further ones, and some of those still hold.
    std::set<std::string> named;
    for (Diagnostic& warning : warnings) {
      const auto* missing = warning.detail_as<TextureMissing>();
      if (missing != nullptr && named.insert(missing->path).second) warning.count = 1;
    }
    for (std::size_t i = 0; i < scene.images.size(); ++i) {
      const Image& image = scene.images[i];
      if (replaced.images[i] || !is_missing(image)) continue;
      if (named.insert(image.authored_path).second)
        added.push_back(diagnose(TextureMissing{.path = image.authored_path}));
    }
  }
  for (Diagnostic& warning : added) {
    warning.severity = Severity::warning;
    warning.where.file = file;
    warnings.push_back(std::move(warning));
  }
}

}  // namespace meshkiln::step
