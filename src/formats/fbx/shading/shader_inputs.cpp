#include "formats/fbx/shading/shader_inputs.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::fbx {
namespace {

std::string fold(std::string_view name) {
  const std::size_t bar = name.rfind('|');
  std::string folded = lowercase(bar == std::string_view::npos ? name : name.substr(bar));
  std::erase(folded, '_');
  return folded;
}

}  // namespace

ShaderInputs::ShaderInputs(const Graph& graph, ObjectId material, std::span<const Link> textures,
                           std::span<const Attribute> attributes, TextureReader& reader)
    : graph_(graph),
      record_(graph[material].record),
      name_(graph.name(material)),
      properties_(graph.properties(material)),
      links_(textures),
      attributes_(attributes),
      reader_(reader) {
  for (const Property& property : properties_.own()) values_[fold(property.name)] = &property;
  for (const Link& link : textures) textures_[fold(link.property)].push_back(link.object);
}

Vec3 ShaderInputs::color(std::string_view input, Vec3 fallback) const {
  const auto found = values_.find(input);
  const std::optional<Triple> value =
      found == values_.end() ? std::nullopt : found->second->triple();
  return value ? Vec3{to_float((*value)[0]), to_float((*value)[1]), to_float((*value)[2])}
               : fallback;
}

float ShaderInputs::number(std::string_view input, float fallback) const {
  const auto found = values_.find(input);
  if (found == values_.end()) return fallback;
  // A plain number may be followed by its slider's range, which is no colour.
  const std::string type = lowercase(found->second->type);
  if (!type.starts_with("color") && !type.starts_with("vector")) {
    return to_float(found->second->number().value_or(fallback));
  }
  const Vec3 value = color(input, {fallback, fallback, fallback});
  return to_float((double{value.x} + value.y + value.z) / 3);
}

float ShaderInputs::share(std::string_view input, float fallback) const {
  return std::clamp(number(input, fallback), 0.0f, 1.0f);
}

SourceMap ShaderInputs::map(std::initializer_list<std::string_view> inputs,
                            std::string_view slot) const {
  for (const std::string_view input : inputs) {
    // Maya connects a texture to the input itself, and 3ds Max to a twin with a switch.
    const std::string twin = std::string(input) + "map";
    auto found = textures_.find(input);
    if (found == textures_.end() && number(twin + "on", 1) != 0) found = textures_.find(twin);
    if (found == textures_.end()) continue;
    const Location where =
        record_.document().syntax() == Syntax::text ? Location() : record_.where();
    const ImageUse use{.material = name_, .slot = slot, .where = where};
    const ObjectId texture = reader_.first_layer(found->second);
    settled_.insert(texture);
    if (SourceMap map = reader_.read(texture, use, attributes_)) return map;
  }
  return {};
}

void ShaderInputs::pass_over(std::string_view input) const {
  const auto found = textures_.find(input);
  if (found != textures_.end()) settled_.insert(found->second.begin(), found->second.end());
}

void ShaderInputs::report_unused_maps() const {
  for (const auto& entry : textures_) {
    if (number(entry.first + "on", 1) == 0) pass_over(entry.first);
  }
  // Exporters connect a vendor's map to Phong's input too, at times through a second texture.
  std::set<std::string_view> paths;
  for (const ObjectId texture : settled_) paths.insert(reader_.image_path(texture));
  paths.erase("");
  for (const Link& link : links_) {
    if (!settled_.insert(link.object).second) continue;
    if (paths.contains(reader_.image_path(link.object))) continue;
    graph_[link.object].record.warn(FeatureDropped{
        .feature = "a texture on " + printable(record_.document().decode(link.property))});
  }
}

std::string_view ShaderInputs::map_input_for(std::initializer_list<std::string_view> roles) const {
  for (const auto& entry : textures_) {
    if (!entry.first.starts_with('|')) continue;
    std::string_view name = std::string_view(entry.first).substr(1);
    for (const std::string_view word : {"sampler", "texture", "tex", "map"}) {
      if (name.ends_with(word)) name.remove_suffix(word.size());
    }
    if (name.starts_with('g')) name.remove_prefix(1);
    if (std::ranges::count(roles, name) != 0) return entry.first;
  }
  return {};
}

bool ShaderInputs::is_any_on(std::string_view ending) const {
  return std::ranges::any_of(values_, [&](const auto& entry) {
    return entry.first.starts_with('|') && entry.first.ends_with(ending) &&
           number(entry.first, 0) != 0;
  });
}

}  // namespace meshkiln::fbx
