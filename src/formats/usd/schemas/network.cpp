#include "formats/usd/schemas/network.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/number.hpp"
#include "core/portable_math.hpp"
#include "core/text.hpp"

namespace meshkiln::usd {
namespace {

constexpr int longest_chain = 32;

bool mentions(std::string_view id, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts,
                             [&](std::string_view part) { return id.find(part) != id.npos; });
}

/// Of an output such as "g" or "outy".
std::optional<ImageChannel> channel_named(std::string_view name) {
  if (name.starts_with("out")) name.remove_prefix(3);
  const std::size_t place = name.size() == 1 ? std::string_view("rgbaxyzw").find(name) : name.npos;
  return place == name.npos ? std::nullopt : std::optional(static_cast<ImageChannel>(place % 4));
}

Vec2 pair_of(const Color& numbers) { return {to_float(numbers[0]), to_float(numbers[1])}; }

}  // namespace

Network::End Network::follow(const Prim& prim, Name property) {
  End end;
  const Prim* holder = &prim;
  Token name = import_.token(property);
  for (int i = 0; i < longest_chain && holder != nullptr; ++i) {
    if (const Value value = attribute_of(*holder, name)) end.value = value;
    const std::vector<Path> sources = targets_of(*holder, name, "connectionPaths"_t);
    if (sources.empty()) break;
    const Paths::Entry source = import_.paths[sources.front()];
    const bool is_property = source.kind == PathKind::property;
    holder = import_.stage.find(is_property ? source.parent : sources.front());
    name = source.name;
    const std::string_view text = import_.text(name);
    if (holder != nullptr && holder->type == "Shader"_t && !text.starts_with("inputs:"))
      return {end.value, holder, is_property ? text.substr(text.find(':') + 1) : ""};
  }
  return end;
}

Network::End Network::input_of(const Prim& shader, std::string_view input) {
  return follow(shader, "inputs:" + std::string(input));
}

std::optional<Color> Network::constant_of(const Value& value) {
  const std::size_t width =
      value.is_sampled() ? Track(value, import_.clock).size(0) : value.rep.width();
  Color numbers{0, 0, 0, 1};
  if (width == 0 || width > 4 || !import_.read(value, {numbers.data(), width})) return std::nullopt;
  if (width == 1) numbers.fill(numbers[0]);
  return numbers;
}

Color Network::constant(const Prim& shader, std::string_view input, Color otherwise) {
  End end = input_of(shader, input);
  if (end.shader != nullptr && id_of(*end.shader).starts_with("ND_constant"))
    end = input_of(*end.shader, "value");
  return constant_of(end.value).value_or(otherwise);
}

std::string_view Network::primvar_name(const Prim& reader) {
  const bool is_materialx = mentions(id_of(reader), {"geompropvalue"});
  return import_.text(
      import_.at_start(input_of(reader, is_materialx ? "geomprop" : "varname").value).word());
}

void Network::add_map(const Value& file, std::string_view slot, std::string_view uv_name,
                      Feed& feed) {
  const Value now = import_.at_start(file);
  if (now.word() == Token::empty) return;
  feed.map.image = import_.files.add_image(now.layer(), now.word(), {material_, slot, now.where()});
  const auto known = std::ranges::find(uv_names_, uv_name);
  feed.map.uv_set = static_cast<std::uint32_t>(known - uv_names_.begin());
  if (known == uv_names_.end()) uv_names_.emplace_back(uv_name);
}

Wrap Network::wrap_of(const Prim& texture, std::initializer_list<std::string_view> inputs) {
  for (const std::string_view input : inputs) {
    const std::string_view mode =
        import_.text(import_.at_start(input_of(texture, input).value).word());
    if (mode.starts_with("mirror")) return Wrap::mirror;
    // No sampler has a border, and its edge is the nearest thing.
    if (mode.starts_with("clamp") || mode == "black" || mode == "constant") return Wrap::clamp;
  }
  return Wrap::repeat;
}

/// Returns the name of the primvar.
std::string_view Network::read_placement(const Prim& texture, UvTransform& transform) {
  Vec2 offset = Vec2{} - pair_of(constant(texture, "uvoffset", {}));
  Vec2 scale = pair_of(constant(texture, "uvtiling", {1, 1}));
  float rotation = 0;
  const Prim* source = input_of(texture, "st").shader;
  if (source == nullptr) source = input_of(texture, "texcoord").shader;
  // From the texture back to the primvar, so each step applies before those found so far.
  for (int i = 0;
       i < longest_chain && source != nullptr && mentions(id_of(*source), {"UsdTransform2d"});
       ++i) {
    const Vec2 shift = pair_of(constant(*source, "translation", {}));
    const Vec2 factor = pair_of(constant(*source, "scale", {1, 1}));
    const Vec2 scaled{shift.x * scale.x, shift.y * scale.y};
    offset = offset + Vec2{scaled.x * portable::cos(rotation) - scaled.y * portable::sin(rotation),
                           scaled.x * portable::sin(rotation) + scaled.y * portable::cos(rotation)};
    const auto turn = static_cast<float>(std::remainder(constant(*source, "rotation", {})[0], 360) *
                                         radians_per_degree);
    rotation += scale.x * scale.y < 0 ? -turn : turn;
    scale = {scale.x * factor.x, scale.y * factor.y};
    source = input_of(*source, "in").shader;
  }
  const UvTransform result = from_bottom_left(offset, rotation, scale);
  if (std::isfinite(result.offset.x + result.offset.y + scale.x + scale.y)) transform = result;
  if (source == nullptr) return "st";
  if (!mentions(id_of(*source), {"PrimvarReader", "geompropvalue", "ND_texcoord"}))
    import_.dropped(*source, fmt::format("the UV node '{}'", to_utf8(id_of(*source))));
  return primvar_name(*source);
}

void Network::read_texture(const End& end, std::string_view slot, Feed& feed) {
  const Prim& texture = *end.shader;
  Value file = input_of(texture, "file").value;
  if (!file) file = input_of(texture, "filename").value;
  add_map(file, slot, read_placement(texture, feed.map.transform), feed);
  feed.map.sampler = {.wrap_u = wrap_of(texture, {"wrapS", "uaddressmode", "u_wrap_mode"}),
                      .wrap_v = wrap_of(texture, {"wrapT", "vaddressmode", "v_wrap_mode"})};
  feed.map.channel = channel_named(end.output);
  if (id_of(texture).ends_with("image_float")) feed.map.channel = ImageChannel::red;
  feed.scale = constant(texture, "scale", feed.scale);
  feed.bias = constant(texture, "bias", feed.bias);
  if (import_.files.textures().is_usable(feed.map.image)) return;
  if (std::optional<Color> fallback = constant_of(input_of(texture, "fallback").value)) {
    if (feed.map.channel) fallback->fill((*fallback)[static_cast<std::size_t>(*feed.map.channel)]);
    feed.constant = fallback;
  }
}

/// For the nodes of MaterialX that only pass on their input, or a part of it.
Feed Network::pass_through(const End& end, std::string_view slot, int depth) {
  const Prim& node = *end.shader;
  const std::string_view id = id_of(node);
  Feed result = feed(node, id.starts_with("ND_constant") ? "value" : "in", slot, depth + 1);
  std::optional<ImageChannel> channel = channel_named(end.output);
  if (id.starts_with("ND_swizzle"))
    channel =
        channel_named(import_.text(import_.at_start(input_of(node, "channels").value).word()));
  if (id.starts_with("ND_extract"))
    channel = static_cast<ImageChannel>(
        static_cast<int>(std::clamp(constant(node, "index", {})[0], 0.0, 3.0)));
  if (!channel) return result;
  result.map.channel = channel;
  if (result.constant)
    result.constant->fill((*result.constant)[static_cast<std::size_t>(*channel)]);
  return result;
}

Feed Network::feed(const Prim& shader, std::string_view input, std::string_view slot, int depth) {
  const End end = input_of(shader, input);
  Feed result{.constant = constant_of(end.value)};
  if (end.shader == nullptr) {
    // MDL names its maps in place.
    if (end.value.rep.type() == Type::asset) add_map(end.value, slot, "st", result);
    return result;
  }
  const std::string_view id = id_of(*end.shader);
  if (mentions(id, {"UVTexture", "ND_image", "ND_tiledimage", "ND_gltf_image", "ND_gltf_colorimage",
                    "ND_gltf_normalmap", "Texture2D", "arnold:image"})) {
    read_texture(end, slot, result);
  } else if (mentions(id, {"PrimvarReader", "geompropvalue"})) {
    result.primvar =
        import_.paths.tokens.intern("primvars:" + std::string(primvar_name(*end.shader)));
    if (const auto fallback = constant_of(input_of(*end.shader, "fallback").value))
      result.constant = fallback;
  } else if (depth < longest_chain &&
             mentions(id, {"ND_constant", "ND_convert", "ND_dot_", "ND_normalmap",
                           "ND_normal_map_decode", "ND_separate", "ND_extract", "ND_swizzle"})) {
    return pass_through(end, slot, depth);
  } else {
    import_.dropped(*end.shader, fmt::format("the shader node '{}'", to_utf8(id)));
  }
  return result;
}

}  // namespace meshkiln::usd
