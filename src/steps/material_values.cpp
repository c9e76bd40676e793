// What a `MaterialChange` can set. All names and ranges come from the material table.

#include <fmt/core.h>

#include <algorithm>

#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "scene/material_table.hpp"
#include "steps/set_materials.hpp"

namespace meshkiln::step {
namespace {

struct NamedValue {
  std::string name;
  option::Numbers numbers;
  /// Null for the strength of `slot`.
  const MaterialFactor* factor = nullptr;
  TextureSlot slot{};
};

std::string_view without_ending(std::string_view key, std::string_view ending) {
  return key.ends_with(ending) ? key.substr(0, key.size() - ending.size()) : key;
}

std::vector<NamedValue> list_named_values() {
  // The bound of a value that the specification leaves open below.
  constexpr float lowest = -1e6f;
  std::vector<NamedValue> values;
  const Material defaults;
  for (const MaterialFactor& factor : material_factors()) {
    const std::size_t count = components_of(defaults, factor).size();
    // Alpha may be left out.
    values.push_back({std::string(without_ending(factor.key, "Factor")),
                      {.each = {.range = {std::max(factor.min, lowest), factor.max}},
                       .fewest = std::min<std::size_t>(count, 3),
                       .most = count},
                      &factor});
  }
  for (const MaterialSlot& slot : material_textures()) {
    if (slot.strength_key.empty()) continue;
    const bool is_scale = slot.strength_key == "scale";
    values.push_back(
        {std::string(setting_name_of(slot.slot)).append(is_scale ? "Scale" : "Strength"),
         {.each = {.range = is_scale ? option::Range{lowest} : option::Range{0, 1}}},
         nullptr,
         slot.slot});
  }
  return values;
}

const std::vector<NamedValue>& named_values() {
  static const std::vector<NamedValue> values = list_named_values();
  return values;
}

const NamedValue* find_named_value(const std::string& name) {
  const auto found = std::ranges::find(named_values(), name, &NamedValue::name);
  return found != named_values().end() ? &*found : nullptr;
}

option::Rows texture_slot_rows(std::map<TextureSlot, std::string>& textures) {
  option::Rows rows;
  for (const MaterialSlot& each : material_textures()) {
    const auto set = [&textures, slot = each.slot](const std::string& path) {
      textures[slot] = path;
    };
    rows.push_back({setting_name_of(each.slot), option::Path{set}});
  }
  return rows;
}

option::Rows material_change_rows(MaterialChange& o) {
  const auto set_mode = [&o](std::size_t i) { o.alpha_mode = static_cast<AlphaMode>(i); };
  option::Rows rows{
      {"textures", option::object(o.textures, texture_slot_rows),
       "The image file of each slot; \"\" empties the slot"},
      {"alphaMode", option::Choice{.names = {"opaque", "mask", "blend"}, .set = set_mode}},
      {"doubleSided", &o.double_sided},
      {"unlit", &o.unlit}};
  for (const NamedValue& value : named_values()) {
    option::Numbers numbers = value.numbers;
    numbers.set = [&o, &value](const std::vector<float>& given) { o.values[value.name] = given; };
    numbers.each.set = [&o, &value](double given) {
      o.values[value.name] = {static_cast<float>(given)};
    };
    rows.push_back(numbers.most == 1 ? option::Row{value.name, numbers.each}
                                     : option::Row{value.name, numbers, "A linear colour"});
  }
  return rows;
}

Result<void> check_material_change(const std::string& material, const MaterialChange& change) {
  const auto refuse = [&](std::string_view field, std::string value, std::string allowed) {
    return fail(InvalidArgument{fmt::format("materials.{}.{}", material, field), std::move(value),
                                std::move(allowed)});
  };
  for (const auto& [name, given] : change.values) {
    const NamedValue* value = find_named_value(name);
    if (value == nullptr) return refuse(name, "unknown", "a value of a material, such as metallic");
    if (value->numbers.allows(given)) continue;
    std::string shown;
    for (const float each : given) shown += fmt::format("{}{}", shown.empty() ? "" : ",", each);
    return refuse(name, shown.empty() ? "empty" : shown, value->numbers.allowed());
  }
  if (change.alpha_mode > AlphaMode::blend) {
    return refuse("alpha_mode", "unknown", "one of its enumerators");
  }
  if (!change.textures.empty() && change.textures.rbegin()->first > material_textures().back().slot)
    return refuse("textures", "in an unknown slot", "in enumerators of TextureSlot");
  return {};
}

}  // namespace

option::Row material_change_row(MaterialChange& change) {
  return {.value = option::object(change, material_change_rows)};
}

Result<void> check_materials(const MaterialChanges& changes) {
  for (const auto& [name, change] : changes) MESHKILN_CHECK(check_material_change(name, change));
  return {};
}

std::string_view setting_name_of(TextureSlot slot) {
  return without_ending(material_textures()[static_cast<std::size_t>(slot)].key, "Texture");
}

void set_material_values(Material& material, const MaterialChange& change) {
  material.alpha_mode = change.alpha_mode.value_or(material.alpha_mode);
  material.double_sided = change.double_sided.value_or(material.double_sided);
  material.unlit = change.unlit.value_or(material.unlit);
  for (const auto& [name, given] : change.values) {
    const NamedValue& value = *find_named_value(name);
    if (value.factor != nullptr) {
      std::ranges::copy(given, components_of(material, *value.factor).begin());
      continue;
    }
    for (TextureBinding& binding : material.textures) {
      if (binding.slot == value.slot) binding.strength = given[0];
    }
  }
}

}  // namespace meshkiln::step
