#include "save/gltf/encode.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <tuple>
#include <utility>

#include "formats/gltf/schema.hpp"
#include "meshkiln/version.hpp"
#include "scene/far_origin.hpp"

namespace meshkiln::gltf {
namespace {

void write_index(Document& document, NodeIndex node) { document.json.value(node.value); }

/// The start of the document, up to the end of `asset`. It lists the side files, so it is spelled
/// after all that adds one.
std::string opening_with_asset(Document& document) {
  const SourceInfo& source = document.scene.source;
  Metadata metadata = source.metadata;
  if (document.side_files != nullptr) {
    metadata.extras = with_side_file_list(metadata.extras, document.side_files->close());
  }
  JsonWriter rest = std::exchange(
      document.json, JsonWriter(document.side_files != nullptr && !document.is_compressed()));
  document.json.begin_object().key("asset");
  Object asset(document);
  document.json.field("version", "2.0").field("generator", fmt::format("meshkiln {}", version()));
  if (!source.copyright.empty()) document.json.field("copyright", source.copyright);
  asset.end(metadata);
  return std::exchange(document.json, std::move(rest)).take();
}

void write_root_list(Document& document, const RootList& roots) {
  Object object(document, roots.name);
  document.list("nodes", roots.nodes, write_index);
  object.end(roots.metadata);
}

/// Writes one part of all transforms, unless none has it and it is not `needed`.
template <class T>
void write_instance_part(Document& document, std::string_view key,
                         const Array<Transform>& transforms, T Transform::*part, bool needed) {
  const auto is_set = [&](const Transform& one) { return one.*part != Transform{}.*part; };
  if (!needed && std::ranges::none_of(transforms, is_set)) return;
  const Bytes all = transforms.bytes();
  const auto offset = static_cast<std::size_t>(
      reinterpret_cast<const std::byte*>(&(transforms.front().*part)) - all.data());
  const Stream stream{all.slice(offset, all.size() - offset), format_of<T>, transforms.size(),
                      sizeof(Transform)};
  document.json.field(key, document.binary.add(stream, Use::instances));
}

void write_instances(Document& document, const Instances& instances) {
  document.json.key("attributes").begin_object();
  write_instance_part(document, "TRANSLATION", instances.transforms, &Transform::translation, true);
  write_instance_part(document, "ROTATION", instances.transforms, &Transform::rotation, false);
  write_instance_part(document, "SCALE", instances.transforms, &Transform::scale, false);
  for (const Attribute& attribute : instances.attributes) {
    document.json.field(attribute_name(attribute),
                        document.binary.add(attribute.stream, Use::instances));
  }
  document.json.end_object();
}

/// A float's shortest digits only lead back to it. Read as a double, a far one's are decimetres
/// off.
void write_translation(JsonWriter& json, Vec3 translation) {
  json.key("translation").begin_array();
  for (const float value : numbers(translation)) {
    if (std::abs(value) < far_distance) {
      json.value(value);
    } else {
      json.value(double{value});
    }
  }
  json.end_array();
}

void write_node(Document& document, const Node& node) {
  JsonWriter& json = document.json;
  Object object(document, node.name);
  const Transform& transform = node.transform;
  if (transform.translation != Vec3{}) write_translation(json, transform.translation);
  if (transform.rotation != Quat{}) json.field("rotation", numbers(transform.rotation));
  if (transform.scale != Vec3{1, 1, 1}) json.field("scale", numbers(transform.scale));
  document.list("children", node.children, write_index);
  document.reference("mesh", node.mesh);
  document.reference("skin", node.skin);
  document.reference("camera", node.camera);
  if (!node.morph_weights.empty()) json.field("weights", node.morph_weights);

  if (node.light) object.extension(extension::lights).field("light", node.light.value);
  if (!node.instances.transforms.empty()) {
    if (!node.instances.optional) document.require(extension::instancing);
    object.extension(extension::instancing);
    write_instances(document, node.instances);
  }
  const auto index = &node - document.scene.nodes.data();
  if (!node.visible ||
      document.is_animated(fmt::format("/nodes/{}/extensions/{}/", index, extension::visibility))) {
    object.extension(extension::visibility).field("visible", node.visible);
  }
  object.end(node.metadata);
}

void write_skin(Document& document, const Skin& skin) {
  Object object(document, skin.name);
  document.list("joints", skin.joints, write_index);
  document.json.field("inverseBindMatrices",
                      document.binary.add(Stream::of(skin.inverse_bind), Use::inverse_binds));
  document.reference("skeleton", skin.skeleton);
  object.end(skin.metadata);
}

Stream key_values_of(const Channel& channel) {
  if (channel.pointer.ends_with("/visible")) {
    std::vector<std::uint8_t> flags;
    for (const float value : channel.values) flags.push_back(value != 0 ? 1 : 0);
    return {Array<std::uint8_t>(std::move(flags)).bytes(),
            {ComponentType::u8, 1},
            channel.values.size(),
            1};
  }
  const bool is_list = channel.target == ChannelTarget::weights || channel.width() > 4 ||
                       channel.pointer.ends_with("/weights");
  const std::size_t width = is_list ? 1 : channel.width();
  return {channel.values.bytes(),
          {ComponentType::f32, static_cast<std::uint8_t>(width)},
          channel.values.size() / width,
          width * sizeof(float)};
}

/// The accessors of a channel's times and values, and its interpolation.
using ClipSampler = std::tuple<std::size_t, std::size_t, Interpolation>;

ClipSampler add_keys(Document& document, const Channel& channel) {
  Binary& binary = document.binary;
  const std::size_t times = binary.add(Stream::of(channel.times), Use::key_times);
  if (document.is_compressed() && document.rotations->contains(channel.values.data())) {
    const Stream& packed = document.rotations->at(channel.values.data());
    return {times, binary.add(packed, Use::rotations), channel.interpolation};
  }
  const Stream values = key_values_of(channel);
  return {times, binary.add(values, Use::key_values, values.count / channel.times.size()),
          channel.interpolation};
}

void write_clip_sampler(Document& document, const ClipSampler& sampler) {
  const auto [times, values, interpolation] = sampler;
  document.json.begin_object().field("input", times);
  if (!document.is_compressed() || interpolation != Interpolation::linear) {
    document.json.field("interpolation", to_gltf(interpolations, interpolation));
  }
  document.json.field("output", values).end_object();
}

void write_clip(Document& document, const Clip& clip) {
  JsonWriter& json = document.json;
  Object object(document, clip.name);
  std::vector<ClipSampler> samplers;
  std::map<ClipSampler, std::size_t> shared;
  document.list("channels", clip.channels, [&](Document&, const Channel& channel) {
    const ClipSampler sampler = add_keys(document, channel);
    std::size_t index = samplers.size();
    if (document.is_compressed()) index = shared.try_emplace(sampler, index).first->second;
    if (index == samplers.size()) samplers.push_back(sampler);
    json.begin_object().field("sampler", index).key("target");
    Object target(document);
    json.field("path", to_gltf(channel_paths, channel.target));
    if (channel.target == ChannelTarget::pointer) {
      target.extension(extension::animation_pointer).field("pointer", channel.pointer);
    } else {
      document.reference("node", channel.node);
    }
    target.end();
    json.end_object();
  });
  document.list("samplers", samplers, write_clip_sampler);
  object.end(clip.metadata);
}

void write_camera(Document& document, const Camera& camera) {
  JsonWriter& json = document.json;
  Object object(document, camera.name);
  const std::string_view type = to_gltf(projections, camera.projection);
  json.field("type", type).key(type).begin_object();
  if (camera.projection == Projection::perspective) {
    json.field("yfov", camera.vertical_fov);
    if (camera.aspect_ratio != 0) json.field("aspectRatio", camera.aspect_ratio);
  } else {
    json.field("xmag", camera.half_size.x).field("ymag", camera.half_size.y);
  }
  json.field("znear", camera.near_plane);
  if (camera.far_plane != 0) json.field("zfar", camera.far_plane);
  json.end_object();
  object.end(camera.metadata);
}

void write_light(Document& document, const Light& light) {
  JsonWriter& json = document.json;
  Object object(document, light.name);
  json.field("type", to_gltf(light_types, light.type));
  json.field("color", numbers(light.color)).field("intensity", light.intensity);
  if (light.range != 0) json.field("range", light.range);
  if (light.type == LightType::spot) {
    json.key("spot").begin_object();
    json.field("innerConeAngle", light.inner_cone).field("outerConeAngle", light.outer_cone);
    json.end_object();
  }
  object.end(light.metadata);
}

void write_root_extensions(Document& document, Object& root) {
  const Scene& scene = document.scene;
  if (!scene.lights.empty()) {
    root.extension(extension::lights);
    document.list("lights", scene.lights, write_light);
  }
  if (!scene.variants.empty()) {
    root.extension(extension::variants);
    document.list("variants", scene.variants, [](Document& out, const MaterialVariant& variant) {
      out.json.begin_object().field("name", variant.name).end_object();
    });
  }
  if (!scene.xmp_packets.empty()) {
    root.extension(extension::xmp);
    document.list("packets", scene.xmp_packets,
                  [](Document& out, const XmpPacket& packet) { out.json.raw(packet.json); });
  }
  root.end_extensions(scene.metadata.extensions);
}

/// Returns the buffer's contents, unless they went into a side file.
std::vector<Bytes> write_buffer(Document& document) {
  const std::size_t unpacked_size = document.binary.pack();
  document.binary.describe(document.json);
  if (document.binary.size() == 0) return {};
  document.json.key("buffers").begin_array().begin_object();
  document.json.field("byteLength", document.binary.size());
  std::vector<Bytes> pieces = document.binary.take_pieces();
  if (document.side_files != nullptr) {
    document.json.field(
        "uri", uri_of(document.side_files->add_companion(".bin", std::exchange(pieces, {}))));
  }
  document.json.end_object();
  if (unpacked_size != 0) {
    document.require(extension::meshopt_ext);
    Object unpacked(document);
    document.json.field("byteLength", unpacked_size);
    unpacked.extension(extension::meshopt_ext).field("fallback", true);
    unpacked.end();
  }
  document.json.end_array();
  return pieces;
}

}  // namespace

Encoding encode(const Scene& scene, SideFiles* side_files, const PackedRotations* rotations) {
  Document document(scene, side_files, rotations);
  JsonWriter& json = document.json;
  Object root(document);
  document.reference("scene", scene.default_roots);
  document.list("scenes", scene.root_lists, write_root_list);
  document.list("nodes", scene.nodes, write_node);
  encode_meshes(document);
  document.list("skins", scene.skins, write_skin);
  document.list("animations", scene.clips, write_clip);
  document.list("cameras", scene.cameras, write_camera);
  encode_materials(document);
  std::vector<Bytes> buffer = write_buffer(document);
  write_root_extensions(document, root);
  const std::string opening = opening_with_asset(document);

  if (!document.extensions_used.empty()) json.field("extensionsUsed", document.extensions_used);
  if (!document.extensions_required.empty()) {
    json.field("extensionsRequired", document.extensions_required);
  }
  root.end({.extras = scene.metadata.extras});
  // A repaired scene has a root list, so a member follows the brace that is replaced.
  std::string text = json.take();
  text.replace(0, 1, opening + ",");
  return {.json = std::move(text), .buffer = std::move(buffer)};
}

}  // namespace meshkiln::gltf
