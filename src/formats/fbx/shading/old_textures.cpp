#include "formats/fbx/shading/old_textures.hpp"

#include <algorithm>
#include <array>

#include "core/budget.hpp"
#include "core/try.hpp"
#include "formats/fbx/geometry/layer_elements.hpp"

namespace meshkiln::fbx {
namespace {

/// Each kind of layer element, and the property that version 7 would connect its textures to.
constexpr std::array<std::pair<std::string_view, std::string_view>, 15> layer_properties{{
    {"LayerElementTexture", "DiffuseColor"},
    {"LayerElementEmissive_Textures", "EmissiveColor"},
    {"LayerElementSpecularTextures", "SpecularColor"},
    {"LayerElementSpecularFactorTextures", "SpecularFactor"},
    {"LayerElementShininessTextures", "ShininessExponent"},
    {"LayerElementShininessExponentTextures", "ShininessExponent"},
    {"LayerElementTransparentTextures", "TransparentColor"},
    {"LayerElementTransparencyFactorTextures", "TransparencyFactor"},
    {"LayerElementBumpTextures", "Bump"},
    {"LayerElementNormalMapTextures", "NormalMap"},
    {"LayerElementEmissiveFactorTextures", "EmissiveFactor"},
    {"LayerElementDiffuseFactorTextures", "DiffuseFactor"},
    {"LayerElementAmbientTextures", "AmbientColor"},
    {"LayerElementReflectionTextures", "ReflectionColor"},
    {"LayerElementDisplacementTextures", "DisplacementColor"},
}};

/// The texture of each material slot, or `no_value`. A list that is too short repeats its last.
std::vector<std::uint32_t> textures_by_slot(const Buffer<std::uint32_t>& slots,
                                            const Buffer<std::uint32_t>& ids, std::size_t count) {
  std::vector<std::uint32_t> by_slot(count, no_value);
  if (ids.empty()) return by_slot;
  for (std::size_t polygon = 0; polygon < std::max(slots.size(), ids.size()); ++polygon) {
    const std::uint32_t slot = slots.empty() ? 0 : slots[std::min(polygon, slots.size() - 1)];
    if (slot < count && by_slot[slot] == no_value) {
      by_slot[slot] = ids[std::min(polygon, ids.size() - 1)];
    }
  }
  return by_slot;
}

}  // namespace

Result<void> find_polygon_textures(const Graph& graph, const Settings& settings,
                                   const Instance& instance,
                                   std::map<ObjectId, std::vector<Link>>& textures) {
  const std::vector<ObjectId> listed = graph.sources(instance.model, Kind::texture);
  if (listed.empty()) return {};
  const Record model = graph[instance.model].record;
  MESHKILN_TRY(const auto slots,
               read_array<std::uint32_t>(model["LayerElementMaterial"]["Materials"]));
  for (const auto& [name, property] : layer_properties) {
    for (const Record layer : layer_elements(model, name)) {
      MESHKILN_TRY(const auto ids, read_array<std::uint32_t>(layer["TextureId"]));
      // Each layer takes a pass over the polygons and the slots.
      count_decoded(slots.size() + instance.materials.size());
      const std::vector<std::uint32_t> by_slot =
          textures_by_slot(slots, ids, instance.materials.size());
      for (std::size_t slot = 0; slot < by_slot.size(); ++slot) {
        if (by_slot[slot] >= listed.size()) continue;
        reserve_memory(sizeof(Link));
        textures[instance.materials[slot]].push_back({listed[by_slot[slot]], property});
      }
      if (settings.materials_as_0_1) break;
    }
  }
  return {};
}

}  // namespace meshkiln::fbx
