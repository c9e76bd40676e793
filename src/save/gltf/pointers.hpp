#pragma once

// Where a material's parts lie, as KHR_animation_pointer names them. Each ends in a slash.

#include <cstddef>
#include <string>
#include <string_view>

#include "formats/gltf/schema.hpp"

namespace meshkiln::gltf {

[[nodiscard]] inline bool is_extension(std::string_view group) {
  return group != material_root && group != metallic_roughness;
}

[[nodiscard]] inline std::string group_pointer(std::size_t material, std::string_view group) {
  std::string pointer = "/materials/" + std::to_string(material) + "/";
  if (is_extension(group)) pointer += "extensions/";
  if (group != material_root) pointer.append(group).append("/");
  return pointer;
}

[[nodiscard]] inline std::string slot_pointer(std::size_t material, const MaterialSlot& slot) {
  return group_pointer(material, slot.group).append(slot.key).append("/");
}

}  // namespace meshkiln::gltf
