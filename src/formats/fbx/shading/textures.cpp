#include "formats/fbx/shading/textures.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base64.hpp"
#include "core/portable_math.hpp"
#include "core/text.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::fbx {
namespace {

/// Bounds the search through a shader graph, which may have cycles.
constexpr std::size_t most_visited = 256;

std::vector<ObjectId> input_textures(const Graph& graph, ObjectId texture) {
  std::vector<ObjectId> inputs;
  for (const Link& link : graph.sources(texture)) {
    const Kind kind = graph[link.object].kind;
    if (kind == Kind::texture || kind == Kind::layered_texture) inputs.push_back(link.object);
    if (inputs.size() == most_visited) break;
  }
  return inputs;
}

/// The relative path comes first, since it is the one that survives a move.
std::array<std::string_view, 2> stated_paths(Record record) {
  const Record absolute = record["FileName"] ? record["FileName"] : record["Filename"];
  return {record["RelativeFilename"].value().text, absolute.value().text};
}

bool has_content(Record content) {
  Values values = content.values();
  return !values.next().text.empty() || !values.next().text.empty();
}

bool append_base64(std::string_view text, std::string& bytes) {
  text = text.substr(0, text.find_last_not_of('=') + 1);
  const std::size_t start = bytes.size();
  bytes.resize(start + base64_size(text.size()));
  return decode_base64(text, reinterpret_cast<std::byte*>(bytes.data() + start));
}

/// Empty if it is damaged. Text files hold Base64, in pieces that are each complete.
Bytes decode_content(Record content) {
  const Document& document = content.document();
  Values values = content.values();
  if (Values rest = values; document.syntax() != Syntax::text) {
    const std::string_view first = rest.next().text;
    if (!rest.next()) return document.share(first);
  }
  std::string joined;
  while (const Value piece = values.next()) {
    if (document.syntax() != Syntax::text) {
      joined += piece.text;
    } else if (!append_base64(piece.text, joined)) {
      content.warn(Code::corrupt_data, "an embedded image is not Base64, and was dropped");
      return {};
    }
  }
  return to_bytes(std::move(joined));
}

UvTransform read_uv_transform(Record record, const Properties& properties, bool from_blender) {
  const Triple move = properties.triple("Translation", {0, 0, 0});
  Triple scale = properties.triple("Scaling", {1, 1, 1});
  const Triple turn_pivot = properties.triple("TextureRotationPivot", {0, 0, 0});
  const Triple scale_pivot = properties.triple("TextureScalingPivot", {0, 0, 0});
  // Blender writes its Mapping node's angle in radians and negated, and the inverse of its scale.
  const double angle =
      properties.triple("Rotation", {0, 0, 0})[2] * (from_blender ? -1 : std::numbers::pi / 180);
  for (double& factor : scale) {
    if (from_blender && factor != 0) factor = 1 / factor;
  }
  // The pivots fold into the offset, as they do for a model.
  const double u = scale_pivot[0] * (1 - scale[0]) - turn_pivot[0];
  const double v = scale_pivot[1] * (1 - scale[1]) - turn_pivot[1];
  const Vec2 offset{
      to_float(move[0] + turn_pivot[0] + u * portable::cos(angle) - v * portable::sin(angle)),
      to_float(move[1] + turn_pivot[1] + u * portable::sin(angle) + v * portable::cos(angle))};
  const Vec2 size{to_float(scale[0]), to_float(scale[1])};
  if (!std::isfinite(2 * (std::abs(offset.y) + std::abs(offset.x) + std::abs(size.y)))) {
    record.warn(Code::value_repaired, "a texture's UV transform is too large, and was dropped");
    return {};
  }
  if (properties.integer("UVSwap", 0) == 0) return from_bottom_left(offset, to_float(angle), size);
  // Swapping U and V first is a quarter turn and a mirror.
  return from_bottom_left(offset, to_float(angle + std::numbers::pi / 2), {size.y, -size.x});
}

std::uint32_t find_uv_set(const std::string& name, std::span<const Attribute> attributes) {
  for (const Attribute& attribute : attributes) {
    if (attribute.semantic == Semantic::uv && attribute.name == name) return attribute.set;
  }
  return 0;
}

}  // namespace

TextureReader::TextureReader(const Graph& graph, const Settings& settings, TextureTable& table)
    : graph_(graph), settings_(settings), table_(table) {
  for (const ObjectId video : graph.all(Kind::video)) {
    const Record content = graph[video].record["Content"];
    if (!has_content(content)) continue;
    own_contents_.emplace(video, content);
    for (const std::string_view path : stated_paths(graph[video].record)) {
      if (!path.empty()) contents_.emplace(path, content);
    }
  }
}

std::string TextureReader::path_of(ObjectId texture) const {
  for (const ObjectId id : {texture, graph_.first_source(texture, Kind::video)}) {
    if (!id) continue;
    const auto [relative, absolute] = stated_paths(graph_[id].record);
    if (absolute.empty() && relative.empty()) continue;
    std::string path = graph_.document().decode(relative.empty() ? absolute : relative);
    if (absolute.empty() || !table_.find_file(path).path.empty()) return path;
    std::string whole = graph_.document().decode(absolute);
    return table_.find_file(whole).path.empty() ? path : whole;
  }
  // 3ds Max's OSL and Arnold bitmaps keep the path in a parameter.
  const Properties properties(graph_[texture].record);
  for (const Property& property : properties.own()) {
    if (lowercase(property.name).ends_with("|filename")) return property.text();
  }
  return {};
}

Record TextureReader::content_of(ObjectId texture) const {
  const ObjectId video = graph_.first_source(texture, Kind::video);
  if (const auto own = own_contents_.find(video); own != own_contents_.end()) return own->second;
  for (const ObjectId id : {video, texture}) {
    if (!id) continue;
    const auto [relative, absolute] = stated_paths(graph_[id].record);
    const auto found = contents_.find(absolute.empty() ? relative : absolute);
    if (found != contents_.end()) return found->second;
  }
  return {};
}

bool TextureReader::has_image(ObjectId texture) const {
  return content_of(texture) || !table_.find_anywhere(path_of(texture)).path.empty();
}

TextureReader::Found TextureReader::find_image_texture(ObjectId start) const {
  Found first_named;
  std::vector<Found> waiting{{start}};
  for (std::size_t visited = 0; !waiting.empty() && visited < most_visited; ++visited) {
    Found current = waiting.back();
    waiting.pop_back();
    const ObjectId id = current.texture;
    const bool is_layered = graph_[id].kind == Kind::layered_texture;
    if (!is_layered && (content_of(id) || !path_of(id).empty())) {
      if (!current.is_layered || settings_.materials_as_0_1 || has_image(id)) return current;
      if (!first_named.texture) first_named = current;
      continue;
    }

    std::vector<ObjectId> inputs = input_textures(graph_, id);
    if (inputs.size() > 1) (is_layered ? current.is_layered : current.is_processed) = true;
    for (; !inputs.empty(); inputs.pop_back()) {
      current.texture = inputs.back();
      waiting.push_back(current);
    }
  }
  return first_named;
}

ImageIndex TextureReader::image_of(const Resolved& texture, const ImageUse& use) {
  const std::string& path = texture.path;
  if (const Record content = texture.content) {
    const auto [entry, is_new] = embedded_.try_emplace(content.name().data());
    if (Bytes data = is_new ? decode_content(content) : Bytes(); !data.empty()) {
      entry->second = table_.add_embedded(std::move(data), path, use);
    }
    if (entry->second) return entry->second;
  }
  return path.empty() ? ImageIndex() : table_.add_file(path, use);
}

TextureReader::Resolved TextureReader::resolve(ObjectId texture) const {
  const Found found = find_image_texture(texture);
  if (!found.texture) return {};
  const Properties properties = graph_.properties(found.texture);
  const auto wrap = [&](std::string_view name) {
    return properties.integer(name, 0) == 1 ? Wrap::clamp : Wrap::repeat;
  };
  return {.found = found,
          .path = path_of(found.texture),
          .content = content_of(found.texture),
          .uv_set = properties.text("UVSet"),
          .map = {.sampler = {.wrap_u = wrap("WrapModeU"), .wrap_v = wrap("WrapModeV")},
                  .transform = read_uv_transform(
                      graph_[texture].record, properties,
                      settings_.blender_version > 0 && !settings_.materials_as_0_1)}};
}

const TextureReader::Resolved& TextureReader::resolved(ObjectId texture) {
  const auto [entry, is_new] = resolved_.try_emplace(texture);
  if (is_new) entry->second = resolve(texture);
  return entry->second;
}

ObjectId TextureReader::first_layer(std::span<const ObjectId> layers) {
  if (layers.size() == 1 || settings_.materials_as_0_1) return layers.front();
  const auto found = std::ranges::find_if(layers, [&](ObjectId layer) {
    const ObjectId texture = resolved(layer).found.texture;
    return texture && has_image(texture);
  });
  return found == layers.end() ? layers.front() : *found;
}

const std::string& TextureReader::image_path(ObjectId texture) { return resolved(texture).path; }

SourceMap TextureReader::read(ObjectId texture, const ImageUse& use,
                              std::span<const Attribute> attributes) {
  const Resolved& known = resolved(texture);
  const Found& found = known.found;
  const Record record = graph_[texture].record;
  if (!found.texture) {
    record.warn(FeatureDropped{.feature = "a texture without an image, such as a procedural one"});
    return {};
  }
  if (found.is_layered) {
    record.warn(
        FeatureApproximated{.feature = "a layered texture", .replacement = "one of its layers"});
  }
  if (found.is_processed) {
    record.warn(FeatureApproximated{.feature = "a shader graph", .replacement = "its first image"});
  }

  SourceMap map = known.map;
  map.image = image_of(known, use);
  map.uv_set = find_uv_set(known.uv_set, attributes);
  return map;
}

}  // namespace meshkiln::fbx
