#include "scene/extensions.hpp"

#include <cmath>
#include <cstdint>

#include "core/number.hpp"
#include "core/text.hpp"

namespace meshkiln {

void for_each_metadata(Scene& scene,
                       const std::function<void(Metadata&, std::string_view, std::size_t)>& visit) {
  const auto visit_list = [&](auto& objects, std::string_view list) {
    for (std::size_t i = 0; i < objects.size(); ++i) visit(objects[i].metadata, list, i);
  };
  visit(scene.metadata, {}, 0);
  visit(scene.source.metadata, {}, 0);
  visit_list(scene.root_lists, "scenes");
  visit_list(scene.nodes, "nodes");
  visit_list(scene.meshes, "meshes");
  visit_list(scene.materials, "materials");
  visit_list(scene.textures, "textures");
  visit_list(scene.samplers, "samplers");
  visit_list(scene.images, "images");
  visit_list(scene.skins, "skins");
  visit_list(scene.clips, "animations");
  visit_list(scene.cameras, "cameras");
  visit_list(scene.lights, "extensions/KHR_lights_punctual/lights");
  for (std::size_t i = 0; i < scene.meshes.size(); ++i) {
    for (Primitive& primitive : scene.meshes[i].primitives) visit(primitive.metadata, "meshes", i);
  }
}

bool may_hold_index(const UnknownExtension& extension,
                    const std::function<bool(std::size_t)>& test) {
  const std::string& json = extension.json;
  bool in_string = false;
  for (std::size_t i = 0; i < json.size(); ++i) {
    if (json[i] == '"') in_string = !in_string;
    if (json[i] == '\\') {
      ++i;
    } else if (!in_string && (is_digit(json[i]) || json[i] == '-')) {
      double number = 0;
      const char* const end =
          parse_number(&json[i], json.data() + json.size(), number, DecimalComma::no);
      if (end == nullptr) continue;
      i += static_cast<std::size_t>(end - &json[i]) - 1;
      const bool is_index = number >= 0 && number <= INT32_MAX && std::floor(number) == number;
      if (is_index && test(static_cast<std::size_t>(number))) return true;
    }
  }
  return false;
}

void outdate_extensions_if(Scene& scene, const std::function<bool(const UnknownExtension&)>& test) {
  for_each_metadata(scene, [&](Metadata& metadata, std::string_view, std::size_t) {
    for (UnknownExtension& extension : metadata.extensions) {
      extension.outdated = extension.outdated || test(extension);
    }
  });
}

}  // namespace meshkiln
