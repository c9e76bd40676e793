#include <algorithm>
#include <map>
#include <set>

#include "formats/gltf/schema.hpp"
#include "save/gltf/repair/passes.hpp"
#include "scene/stream_key.hpp"

namespace meshkiln::gltf {
namespace {

using SetNumbers = std::map<std::uint32_t, std::uint32_t>;

/// UV sets below this keep their numbers, and the gaps between them are filled.
constexpr std::uint32_t stable_uv_sets = 8;

/// A new number for each UV set of the scene. High ones close ranks, so that a stray
/// "set 1000000" does not call for a million attributes.
SetNumbers uv_set_numbers(const Scene& scene) {
  SetNumbers numbers;
  for (const Material& material : scene.materials) {
    for (const TextureBinding& binding : material.textures) numbers[binding.uv_set];
  }
  for (const Mesh& mesh : scene.meshes) {
    for (const Primitive& primitive : mesh.primitives) {
      for (const Attribute& attribute : primitive.attributes) {
        if (attribute.semantic == Semantic::uv) numbers[attribute.set];
      }
    }
  }
  std::uint32_t next = 0;
  for (auto& [set, number] : numbers) {
    number = set < stable_uv_sets ? set : next;
    next = number + 1;
  }
  return numbers;
}

/// Returns whether any number changed.
bool renumber(Primitive& primitive, Semantic semantic, const SetNumbers& numbers) {
  bool changed = false;
  const auto renumber_all = [&](std::vector<Attribute>& attributes) {
    for (Attribute& attribute : attributes) {
      if (attribute.semantic != semantic) continue;
      const std::uint32_t number = numbers.at(attribute.set);
      changed |= std::exchange(attribute.set, number) != number;
    }
  };
  renumber_all(primitive.attributes);
  for (MorphTarget& target : primitive.targets) renumber_all(target.attributes);
  return changed;
}

std::set<std::uint32_t> sets_of(const Primitive& primitive, Semantic semantic) {
  std::set<std::uint32_t> sets;
  for (const Attribute& attribute : primitive.attributes) {
    if (attribute.semantic == semantic) sets.insert(attribute.set);
  }
  return sets;
}

bool has_sets(Semantic semantic) {
  return semantic == Semantic::uv || semantic == Semantic::color || semantic == Semantic::joints ||
         semantic == Semantic::weights;
}

/// An attribute that an extension of its `owner` defines is named "EXTENSION:NAME".
std::string name_to_write(const Attribute& attribute, const Metadata& owner) {
  const std::size_t colon = attribute.name.find(':');
  const bool is_defined = attribute.semantic == Semantic::custom && colon != std::string::npos &&
                          std::ranges::count(owner.extensions, attribute.name.substr(0, colon),
                                             &UnknownExtension::name) != 0;
  return is_defined ? attribute.name : attribute_name(attribute);
}

/// Gives custom attributes, which need a leading underscore, distinct names. Splits those that
/// are no vector or matrix into vectors, and turns a second position, normal or tangent into one.
void name_custom_attributes(std::vector<Attribute>& attributes, const Metadata& owner, Place place,
                            WriteLog& log) {
  std::set<std::string> taken;
  const auto add = [&](Attribute attribute, const std::string& name) {
    attribute.semantic = Semantic::custom;
    attribute.name = name;
    for (int number = 2; !taken.insert(attribute.name).second; ++number) {
      attribute.name = name + "_" + std::to_string(number);
    }
    attributes.push_back(std::move(attribute));
  };
  for (Attribute& attribute : std::exchange(attributes, {})) {
    std::string name = name_to_write(attribute, owner);
    if (attribute.semantic != Semantic::custom) {
      if (attribute.set == 0 || has_sets(attribute.semantic)) {
        attributes.push_back(std::move(attribute));
        continue;
      }
      name = "_" + name.append("_").append(std::to_string(attribute.set));
    }
    if (name != attribute.name) log.repaired("a custom attribute was renamed to " + name, place);
    const Stream whole = attribute.stream;
    const std::size_t width = whole.format.components;
    if (!to_gltf(accessor_types, width).empty()) {
      add(std::move(attribute), name);
      continue;
    }
    log.repaired("the custom attribute " + name + " was split into vectors of up to four", place);
    for (std::size_t first = 0; first < width; first += 4) {
      const std::size_t offset = first * size_of(whole.format.type);
      attribute.stream.bytes = whole.bytes.slice(offset, whole.bytes.size() - offset);
      attribute.stream.format.components =
          static_cast<std::uint8_t>(std::min<std::size_t>(4, width - first));
      add(attribute, name + "_" + std::to_string(first / 4));
    }
  }
}

/// glTF has no attributes of 32-bit integers, so they become floats. Where that rounds them, a
/// second attribute holds their bytes as 16-bit words. `is_wide` spares shared streams a second
/// look.
void add_exact_integers(std::vector<Attribute>& attributes, const Metadata& owner,
                        std::map<StreamKey, bool>& is_wide, Place place, WriteLog& log) {
  const std::size_t count = attributes.size();
  for (std::size_t i = 0; i < count; ++i) {
    const Stream& stream = attributes[i].stream;
    if (attributes[i].semantic != Semantic::custom || stream.format.type != ComponentType::u32) {
      continue;
    }
    const auto [known, is_new] = is_wide.try_emplace(key_of(stream));
    if (is_new) known->second = has_wide_integers(stream);
    if (!known->second) continue;
    Attribute exact = attributes[i];
    StreamFormat& format = exact.stream.format;
    format = {ComponentType::u16, static_cast<std::uint8_t>(2 * format.components)};
    exact.name += "_uint32";
    attributes.push_back(std::move(exact));
  }
  if (attributes.size() > count) name_custom_attributes(attributes, owner, place, log);
}

/// Repairs which attributes one primitive has.
struct AttributeRepair {
  Primitive& primitive;
  Place place;
  WriteLog& log;

  void drop_stray_offsets() const {
    const auto is_stray = [&](const Attribute& offsets) {
      if (offsets.semantic == Semantic::custom) return primitive.find(offsets.name) == nullptr;
      return offsets.semantic == Semantic::joints || offsets.semantic == Semantic::weights ||
             primitive.find(offsets.semantic, offsets.set) == nullptr;
    };
    for (MorphTarget& target : primitive.targets) {
      if (std::erase_if(target.attributes, is_stray) == 0) continue;
      log.dropped("morph offsets for an attribute that is absent or cannot morph", place);
    }
  }

  void drop_repeated_variants() const {
    std::set<VariantIndex> seen;
    const auto is_repeat = [&](const VariantMaterial& entry) {
      return !seen.insert(entry.variant).second;
    };
    if (std::erase_if(primitive.variants, is_repeat) == 0) return;
    log.dropped("a material variant that a primitive names twice", place);
  }

  /// Set 0 tints the surface, so another set must not take its place.
  void close_color_gaps() const {
    SetNumbers numbers{{0, 0}};
    for (const std::uint32_t set : sets_of(primitive, Semantic::color)) {
      numbers.emplace(set, static_cast<std::uint32_t>(numbers.size()));
    }
    bool changed = renumber(primitive, Semantic::color, numbers);
    if (numbers.size() > 1 && primitive.find(Semantic::color) == nullptr) {
      primitive.set({.semantic = Semantic::color, .stream = constant(primitive, Vec3{1, 1, 1})});
      changed = true;
    }
    if (changed) log.repaired("colour sets were numbered from 0 without gaps", place);
  }

  void fill_uv_sets(std::uint32_t needed) const {
    const std::set<std::uint32_t> sets = sets_of(primitive, Semantic::uv);
    const std::uint32_t count = std::max(needed, sets.empty() ? 0 : *sets.rbegin() + 1);
    if (sets.size() == count) return;
    const Stream filler = sets.empty() ? constant(primitive, Vec2{})
                                       : primitive.find(Semantic::uv, *sets.begin())->stream;
    for (std::uint32_t set = 0; set < count; ++set) {
      if (sets.contains(set)) continue;
      primitive.attributes.push_back({.semantic = Semantic::uv, .set = set, .stream = filler});
    }
    log.repaired(sets.empty() ? "a textured primitive without UVs was given zeros"
                              : "a missing UV set was filled with the primitive's first",
                 place);
  }
};

std::uint32_t uv_sets_needed(const Scene& scene, const Primitive& primitive) {
  std::uint32_t count = 0;
  for (const Material* material : materials_on(scene, primitive)) {
    for (const TextureBinding& binding : material->textures) {
      count = std::max(count, binding.uv_set + 1);
    }
  }
  return count;
}

}  // namespace

std::vector<const Material*> materials_on(const Scene& scene, const Primitive& primitive) {
  std::vector<const Material*> materials;
  if (primitive.material) materials.push_back(&scene[primitive.material]);
  for (const VariantMaterial& entry : primitive.variants)
    materials.push_back(&scene[entry.material]);
  return materials;
}

void repair_attributes(Scene& scene, WriteLog& log) {
  const SetNumbers uv_numbers = uv_set_numbers(scene);
  for (Material& material : scene.materials) {
    for (TextureBinding& binding : material.textures) {
      binding.uv_set = uv_numbers.at(binding.uv_set);
    }
  }
  std::map<StreamKey, bool> is_wide;
  for (std::size_t i = 0; i < scene.meshes.size(); ++i) {
    const Place place{"meshes", i};
    for (Primitive& primitive : scene.meshes[i].primitives) {
      const AttributeRepair repair{primitive, place, log};
      repair.drop_stray_offsets();
      repair.drop_repeated_variants();
      repair.close_color_gaps();
      if (renumber(primitive, Semantic::uv, uv_numbers)) {
        log.repaired("UV sets were numbered without gaps", place);
      }
      repair.fill_uv_sets(uv_sets_needed(scene, primitive));
      name_custom_attributes(primitive.attributes, primitive.metadata, place, log);
      add_exact_integers(primitive.attributes, primitive.metadata, is_wide, place, log);
      for (MorphTarget& target : primitive.targets) {
        name_custom_attributes(target.attributes, primitive.metadata, place, log);
      }
    }
  }
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    name_custom_attributes(scene.nodes[i].instances.attributes, {}, {"nodes", i}, log);
    add_exact_integers(scene.nodes[i].instances.attributes, {}, is_wide, {"nodes", i}, log);
  }
}

}  // namespace meshkiln::gltf
