#include <algorithm>
#include <map>

#include "formats/gltf/schema.hpp"
#include "save/gltf/encode.hpp"
#include "save/gltf/json_text.hpp"

namespace meshkiln::gltf {
namespace {

/// Whether only KHR_mesh_quantization allows the attribute's format.
bool is_quantized(const Attribute& attribute) {
  const StreamFormat format = attribute.stream.format;
  if (format.type == ComponentType::f32) return false;
  if (attribute.semantic == Semantic::uv) {
    return !format.normalized || format.type == ComponentType::i8 ||
           format.type == ComponentType::i16;
  }
  return attribute.semantic == Semantic::position || attribute.semantic == Semantic::normal ||
         attribute.semantic == Semantic::tangent;
}

void write_attributes(Document& document, const std::vector<Attribute>& attributes,
                      Use for_positions, Use for_others) {
  for (const Attribute& attribute : attributes) {
    if (is_quantized(attribute)) document.require(extension::quantization);
    Use use = attribute.semantic == Semantic::position ? for_positions : for_others;
    if (document.is_compressed() && use == Use::vertices &&
        (attribute.semantic == Semantic::normal || attribute.semantic == Semantic::tangent)) {
      use = Use::directions;
    }
    const bool is_custom = attribute.semantic == Semantic::custom;
    document.json.field(is_custom ? attribute.name : attribute_name(attribute),
                        document.binary.add(attribute.stream, use));
  }
}

/// The largest value of an index type restarts a strip, so glTF forbids it.
Stream indices_of(const Primitive& primitive) {
  const Stream& indices = primitive.index_stream;
  const bool may_restart = primitive.vertex_count() > UINT16_MAX;
  return may_restart ? indices.packed(format_of<std::uint32_t>) : indices;
}

void write_indices(Document& document, const Primitive& primitive) {
  Use use = Use::indices;
  if (document.is_compressed() && primitive.topology != Topology::triangles) {
    const View<std::uint32_t> indices = primitive.indices();
    std::size_t in_order = 0;
    while (in_order < indices.size() && indices[in_order] == in_order) ++in_order;
    if (in_order == indices.size() && in_order == primitive.vertex_count()) return;
    use = Use::line_indices;
  }
  document.json.field("indices", document.binary.add(indices_of(primitive), use));
}

void write_mappings(JsonWriter& json, const std::vector<VariantMaterial>& variants) {
  std::map<std::uint32_t, std::vector<std::uint32_t>> by_material;
  for (const VariantMaterial& entry : variants) {
    by_material[entry.material.value].push_back(entry.variant.value);
  }
  json.key("mappings").begin_array();
  for (const auto& [material, chosen_by] : by_material) {
    json.begin_object().field("material", material).field("variants", chosen_by).end_object();
  }
  json.end_array();
}

void write_primitive(Document& document, const Primitive& primitive) {
  JsonWriter& json = document.json;
  Object object(document);
  json.key("attributes").begin_object();
  write_attributes(document, primitive.attributes, Use::positions, Use::vertices);
  json.end_object();
  write_indices(document, primitive);
  document.reference("material", primitive.material);
  if (primitive.topology != Topology::triangles) {
    json.field("mode", static_cast<unsigned>(to_gltf(list_modes, primitive.topology)));
  }
  document.list("targets", primitive.targets, [&](Document&, const MorphTarget& target) {
    json.begin_object();
    write_attributes(document, target.attributes, Use::position_offsets, Use::offsets);
    if (target.attributes.empty()) {  // glTF has no empty target.
      json.field("POSITION", document.binary.add_zero_offsets(primitive.vertex_count()));
    }
    json.end_object();
  });
  if (!primitive.variants.empty()) {
    write_mappings(object.extension(extension::variants), primitive.variants);
  }
  object.end(primitive.metadata);
}

void write_mesh(Document& document, const Mesh& mesh) {
  Object object(document, mesh.name);
  document.list("primitives", mesh.primitives, write_primitive);
  document.list("weights", mesh.morphs,
                [](Document& out, const Morph& morph) { out.json.value(morph.weight); });

  Metadata metadata = mesh.metadata;
  if (std::ranges::any_of(mesh.morphs, [](const Morph& morph) { return !morph.name.empty(); })) {
    JsonWriter names;
    names.begin_array();
    for (const Morph& morph : mesh.morphs) names.value(morph.name);
    metadata.extras = with_member(metadata.extras, "targetNames", names.end_array().take());
  }
  object.end(metadata);
}

}  // namespace

void encode_meshes(Document& document) {
  document.list("meshes", document.scene.meshes, write_mesh);
}

}  // namespace meshkiln::gltf
