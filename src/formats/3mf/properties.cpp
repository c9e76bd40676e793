#include "formats/3mf/properties.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <tuple>

#include "core/budget.hpp"
#include "core/paths.hpp"
#include "core/srgb.hpp"
#include "core/text.hpp"
#include "core/words.hpp"
#include "input/vertex_colors.hpp"

namespace meshkiln::threemf {
namespace {

/// "#RRGGBB" or "#RRGGBBAA" as it is written, which is sRGB. White if absent or malformed.
Vec4 color_attribute(const Part& part, Element element, const char* name) {
  const std::string_view text = trim(element.attribute(name).value());
  const char* end = text.data() + text.size();
  std::uint32_t bits = 0;
  if (!text.starts_with('#') || (text.size() != 7 && text.size() != 9) ||
      std::from_chars(text.data() + 1, end, bits, 16).ptr != end) {
    if (!text.empty()) {
      part.warn(element, diagnose(Code::value_repaired, "a colour that is not #RRGGBB is white"));
    }
    return {1, 1, 1, 1};
  }
  if (text.size() == 7) bits = bits << 8 | 0xFF;
  const auto channel = [&](int shift) { return static_cast<float>(bits >> shift & 0xFF) / 255; };
  return {channel(24), channel(16), channel(8), channel(0)};
}

Vec4 linear_color(Vec4 srgb) {
  return {srgb_to_linear(srgb.x), srgb_to_linear(srgb.y), srgb_to_linear(srgb.z), srgb.w};
}

Vec4 weighted_sum(Vec4 a, float of_a, Vec4 b, float of_b) {
  return {a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b,
          a.w * of_a + b.w * of_b};
}

float share_attribute(Element element, const char* name, float fallback) {
  return std::clamp(number_from(element.attribute(name).value()).value_or(fallback), 0.0f, 1.0f);
}

Wrap wrap_of(std::string_view style) {
  if (style == "mirror") return Wrap::mirror;
  return style == "clamp" || style == "none" ? Wrap::clamp : Wrap::repeat;
}

std::vector<Element> entries_of(Element group, std::string_view kind) {
  std::vector<Element> entries;
  for (const Element entry : group.children()) {
    if (kind_of(entry) == kind) entries.push_back(entry);
  }
  checkpoint();
  return entries;
}

/// The surface that one entry of a group of display properties describes.
SourceMaterial displayed_as(Element entry) {
  SourceMaterial source;
  if (kind_of(entry) == "pbmetallic") {
    source.metallic = share_attribute(entry, "metallicness", 0);
    source.roughness = share_attribute(entry, "roughness", 1);
  } else if (kind_of(entry) == "pbspecular") {
    source.glossiness = share_attribute(entry, "glossiness", 0);
  } else if (kind_of(entry) == "translucent") {
    const std::vector<double> indices = numbers_from(entry.attribute("refractiveindex").value());
    source.values.transmission = 1;
    source.values.ior = indices.empty() ? 1 : std::max(static_cast<float>(indices.front()), 1.0f);
    source.roughness = share_attribute(entry, "roughness", 0);
  }
  return source;
}

std::vector<std::uint32_t> index_list(Element element, const char* name) {
  std::vector<std::uint32_t> indices;
  std::string_view text = element.attribute(name).value();
  for (std::string_view word = take_word(text); !word.empty(); word = take_word(text))
    indices.push_back(index_from(word).value_or(no_value));
  return indices;
}

}  // namespace

Properties::Properties(Package& package, ReadContext& context, Scene& scene)
    : package_(package), context_(context), scene_(scene), textures_(context, scene) {}

void Properties::add_groups(const Part& part) {
  // In this order, a group finds those that it is made of wherever the file has them.
  using Read = Group (Properties::*)(const Part&, Element);
  constexpr std::array<std::pair<std::string_view, Read>, 5> kinds{
      {{"basematerials", &Properties::read_base_materials},
       {"colorgroup", &Properties::read_colors},
       {"texture2dgroup", &Properties::read_texture_coordinates},
       {"compositematerials", &Properties::read_composites},
       {"multiproperties", &Properties::read_layers}}};
  const Element resources = part.child(part.root(), "resources");
  for (const Element element : resources.children()) {
    if (const auto id = index_from(element.attribute("id").value()))
      resources_.emplace(Key(&part, *id), element);
  }
  for (const auto& [kind, read] : kinds) {
    for (const Element element : entries_of(resources, kind)) {
      const auto id = index_from(element.attribute("id").value());
      if (id && group(part, *id) == nullptr)
        groups_.emplace(Key(&part, *id), (this->*read)(part, element));
    }
  }
}

const std::vector<Property>* Properties::group(const Part& part, std::uint32_t id) const {
  const auto found = groups_.find({&part, id});
  return found == groups_.end() ? nullptr : &found->second;
}

MaterialIndex Properties::or_plain(MaterialIndex material) {
  if (!material && !plain_) plain_ = add_material({});
  return material ? material : plain_;
}

Element Properties::resource(const Part& part, Element from, const char* attribute) const {
  std::string_view text = from.attribute(attribute).value();
  // On an element of the core, an attribute of the extension has a prefix.
  if (text.empty()) text = prefixed_attribute(from, attribute);
  const auto found = resources_.find({&part, index_from(text).value_or(no_value)});
  if (found != resources_.end()) return found->second;
  if (!text.empty()) part.warn(from, diagnose(InvalidReference{"resource", to_utf8(text)}));
  return {};
}

SourceMap Properties::texture(const Part& part, Element from, const char* attribute) {
  const Element element = resource(part, from, attribute);
  if (!element || !context_.options().materials) return {};
  const std::string name = to_utf8(element.attribute("path").value());
  const auto [image, is_new] = images_.try_emplace(name);
  if (is_new) {
    const ImageUse use{stem_of(name), "base_color", part.where(element)};
    const std::string path = package_.find(name, &part);
    const Result<Bytes> data = path.empty() ? Bytes() : package_.read(path);
    if (!data) context_.warn(diagnose(TextureLoadFailed{name, data.error().message}, use.where));
    image->second = path.empty() ? textures_.add_file(name, use)
                    : data       ? textures_.add_embedded(*data, name, use)
                                 : ImageIndex();
  }
  SourceMap map{image->second};
  map.sampler.wrap_u = wrap_of(element.attribute("tilestyleu").value());
  map.sampler.wrap_v = wrap_of(element.attribute("tilestylev").value());
  if (std::string_view(element.attribute("filter").value()) == "nearest")
    map.sampler.magnify = map.sampler.minify = Filter::nearest;
  return map;
}

MaterialIndex Properties::add_material(const SourceMaterial& source) {
  if (!context_.options().materials) return {};
  reserve_memory(2 * sizeof(Material));
  Material material = convert_material(source, textures_);
  // OpenSCAD and some CAD programs write an alpha of zero for opaque parts.
  if (material.base_color.w == 0) material.alpha_mode = AlphaMode::opaque;
  return scene_.add(std::move(material));
}

std::uint32_t Properties::add_color(Vec4 color) {
  colors_.insert(colors_.end(), {color.x, color.y, color.z, color.w});
  return static_cast<std::uint32_t>(colors_.size() / 4 - 1);
}

Vec4 Properties::color_of(const Property& property) const {
  if (property.color != no_value) {
    const float* values = &colors_[std::size_t{4} * property.color];
    return {values[0], values[1], values[2], values[3]};
  }
  return property.material ? scene_[property.material].base_color : Vec4{1, 1, 1, 1};
}

std::vector<Element> Properties::display_entries(const Part& part, Element group) const {
  std::vector<Element> entries;
  for (const Element entry : resource(part, group, "displaypropertiesid").children()) {
    if (entry.type() == pugi::node_element) entries.push_back(entry);
  }
  count_derived(entries.size() * sizeof(Element));
  return entries;
}

Properties::Group Properties::read_base_materials(const Part& part, Element group) {
  const std::vector<Element> display = display_entries(part, group);
  Group read;
  for (const Element base : entries_of(group, "base")) {
    SourceMaterial source =
        displayed_as(read.size() < display.size() ? display[read.size()] : Element());
    source.values.name = to_utf8(base.attribute("name").value());
    source.values.base_color = linear_color(color_attribute(part, base, "displaycolor"));
    read.push_back({add_material(source)});
  }
  return read;
}

Properties::Group Properties::read_colors(const Part& part, Element group) {
  const std::vector<Element> display = display_entries(part, group);
  // Thousands of colours may share a few surfaces.
  using Share = std::optional<float>;
  std::map<std::tuple<Share, Share, Share>, MaterialIndex> surfaces;
  Group read;
  for (const Element entry : entries_of(group, "color")) {
    const Vec4 color = color_attribute(part, entry, "color");
    Property property{
        .color = add_color(reads_srgb_colors(context_.options()) ? linear_color(color) : color)};
    if (read.size() < display.size()) {
      SourceMaterial source = displayed_as(display[read.size()]);
      source.values.name = to_utf8(display[read.size()].attribute("name").value());
      const auto [surface, is_new] =
          surfaces.try_emplace({source.metallic, source.roughness, source.glossiness});
      if (is_new) surface->second = add_material(source);
      property.material = surface->second;
    }
    read.push_back(property);
  }
  return read;
}

Properties::Group Properties::read_texture_coordinates(const Part& part, Element group) {
  SourceMaterial source{.base_color_map = texture(part, group, "texid")};
  if (source.base_color_map)
    source.values.name = stem_of(scene_[source.base_color_map.image].authored_path);
  const Element display = resource(part, group, "displaypropertiesid");
  if (kind_of(display) == "pbmetallictexturedisplayproperties") {
    source.values.base_color = linear_color(color_attribute(part, display, "basecolorfactor"));
    source.metallic = share_attribute(display, "metallicfactor", 1);
    source.roughness = share_attribute(display, "roughnessfactor", 1);
    source.metallic_map = texture(part, display, "metallictextureid");
    source.roughness_map = texture(part, display, "roughnesstextureid");
  } else if (kind_of(display) == "pbspeculartexturedisplayproperties") {
    source.values.base_color = linear_color(color_attribute(part, display, "diffusefactor"));
    source.glossiness = share_attribute(display, "glossinessfactor", 1);
    source.glossiness_map = texture(part, display, "glossinesstextureid");
  }
  const MaterialIndex material = add_material(source);
  Group read;
  for (const Element entry : entries_of(group, "tex2coord")) {
    read.push_back({.material = material, .uv = static_cast<std::uint32_t>(uvs_.size() / 2)});
    const std::optional<float> u = number_from(entry.attribute("u").value());
    const std::optional<float> v = number_from(entry.attribute("v").value());
    if (!u || !v) {
      part.warn(entry, diagnose(Code::value_repaired, "a UV that is no finite number is zero"));
    }
    uvs_.insert(uvs_.end(), {u.value_or(0), 1 - v.value_or(0)});
  }
  return read;
}

Properties::Group Properties::read_composites(const Part& part, Element group) {
  const std::string_view id = group.attribute("matid").value();
  const Group* bases = this->group(part, index_from(id).value_or(no_value));
  const std::vector<std::uint32_t> indices = index_list(group, "matindices");
  if (bases == nullptr || indices.empty() || std::ranges::max(indices) >= bases->size()) {
    part.warn(group, diagnose(InvalidReference{"base material", to_utf8(id)}));
    return {};
  }
  const std::vector<Element> display = display_entries(part, group);
  Group read;
  for (const Element entry : entries_of(group, "composite")) {
    count_derived(indices.size() * sizeof(double));
    std::vector<double> shares = numbers_from(entry.attribute("values").value());
    shares.resize(indices.size());
    double total = 0;
    for (double& share : shares) total += share = std::clamp(share, 0.0, 1.0);
    SourceMaterial source =
        displayed_as(read.size() < display.size() ? display[read.size()] : Element());
    source.values.name =
        fmt::format("Composite {}.{}", group.attribute("id").as_uint(), read.size());
    Vec4 color{};
    for (std::size_t i = 0; i < indices.size(); ++i) {
      const double share = total > 0 ? shares[i] / total : 1.0 / static_cast<double>(shares.size());
      color = weighted_sum(color, 1, color_of((*bases)[indices[i]]), static_cast<float>(share));
    }
    // Shares that add up to a hair under one must not make it see-through.
    source.values.base_color = {std::min(color.x, 1.0f), std::min(color.y, 1.0f),
                                std::min(color.z, 1.0f), color.w > 0.999f ? 1 : color.w};
    read.push_back({add_material(source)});
  }
  return read;
}

MaterialIndex Properties::uncolored(MaterialIndex material) {
  if (!material || !scene_[material].textures.empty()) return {};
  MaterialIndex& copy = uncolored_[material];
  if (!copy) {
    reserve_memory(2 * sizeof(Material));
    Material surface = scene_[material];
    surface.base_color = {1, 1, 1, 1};
    surface.alpha_mode = AlphaMode::opaque;
    copy = scene_.add(std::move(surface));
  }
  return copy;
}

/// A scene's surface is a texture times a vertex colour, so a texture that is mixed in hides all
/// below it. `multiplies` has an entry for each layer.
Property Properties::blend(std::span<const Property> layers, std::span<const char> multiplies) {
  Property result;
  Vec4 color{1, 1, 1, 1};
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const Vec4 top = color_of(layers[i]);
    // A base material is always mixed with what lies on it.
    const bool is_on_material = i == 1 && layers[0].color == no_value && layers[0].uv == no_value;
    const bool multiply = multiplies[i] != 0 && !is_on_material;
    if (layers[i].uv != no_value) {
      result = layers[i];
      if (!multiply) color = {1, 1, 1, 1};
    } else if (multiply) {
      color = {color.x * top.x, color.y * top.y, color.z * top.z, 1};
    } else {
      const float cover = i == 0 ? 1 : top.w;
      if (cover == 1) result = {};
      color = weighted_sum(color, 1 - cover, top, cover);
    }
  }
  if (!result.material && !layers.empty()) result.material = uncolored(layers[0].material);
  result.color = add_color({color.x, color.y, color.z, 1});
  return result;
}

Properties::Group Properties::read_layers(const Part& part, Element group) {
  std::vector<const Group*> sources;
  std::vector<char> multiplies;
  std::string_view methods = group.attribute("blendmethods").value();
  std::size_t textured = 0;
  bool is_exact = true;
  for (const std::uint32_t id : index_list(group, "pids")) {
    const Group* source = this->group(part, id);
    if (source == nullptr || source->empty()) {
      part.warn(group, diagnose(InvalidReference{"property group", fmt::format("{}", id)}));
      return {};
    }
    const bool multiply = !sources.empty() && take_word(methods) == "multiply";
    if (source->front().uv != no_value) ++textured;
    is_exact = is_exact && (sources.empty() || textured == 0 || (textured == 1 && multiply));
    multiplies.push_back(multiply ? 1 : 0);
    sources.push_back(source);
  }
  if (!is_exact) {
    part.warn(group, diagnose(FeatureApproximated{"a texture that is mixed with other layers",
                                                  "the topmost texture"}));
  }
  Group read;
  for (const Element entry : entries_of(group, "multi")) {
    count_derived(sources.size() * sizeof(Property));
    std::vector<std::uint32_t> indices = index_list(entry, "pindices");
    indices.resize(sources.size());
    std::vector<Property> layers;
    for (std::size_t i = 0; i < sources.size(); ++i) {
      if (indices[i] >= sources[i]->size()) {
        part.warn(entry,
                  diagnose(AttributeIndexOutOfRange{"property", indices[i], sources[i]->size()}));
        indices[i] = 0;
      }
      layers.push_back((*sources[i])[indices[i]]);
    }
    read.push_back(blend(layers, multiplies));
  }
  return read;
}

}  // namespace meshkiln::threemf
