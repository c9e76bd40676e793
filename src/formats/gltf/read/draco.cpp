#include "formats/gltf/read/draco.hpp"

#include <draco/attributes/attribute_octahedron_transform.h>
#include <draco/attributes/attribute_quantization_transform.h>
#include <draco/compression/attributes/normal_compression_utils.h>
#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <fmt/core.h>

#include <cstring>
#include <memory>
#include <optional>

#include "core/buffer.hpp"
#include "core/try.hpp"
#include "formats/gltf/schema.hpp"

namespace meshkiln::gltf::read {
namespace {

constexpr Terms<ComponentType, draco::DataType, 7> data_types{{
    {ComponentType::i8, draco::DT_INT8},
    {ComponentType::u8, draco::DT_UINT8},
    {ComponentType::i16, draco::DT_INT16},
    {ComponentType::u16, draco::DT_UINT16},
    {ComponentType::u32, draco::DT_UINT32},
    {ComponentType::u32, draco::DT_INT32},
    {ComponentType::f32, draco::DT_FLOAT32},
}};

/// The values keep the type that they were compressed in, which some exporters misstate in the
/// accessor. Empty if the attribute is damaged.
std::optional<Stream> stream_of(const draco::PointAttribute& attribute, std::uint32_t points,
                                StreamFormat stated) {
  const auto type = from_gltf(data_types, attribute.data_type());
  const auto components = static_cast<std::uint8_t>(attribute.num_components());
  if (!type || components == 0 || components > 16) return std::nullopt;
  const bool normalized =
      size_of(*type) < 4 && (*type == stated.type ? stated.normalized : attribute.normalized());
  const StreamFormat format{*type, components, normalized};

  const std::size_t size = format.size();
  if (!attribute.is_mapping_identity() && attribute.indices_map_size() < points)
    return std::nullopt;
  Buffer<std::byte> values(points * size);
  for (std::uint32_t i = 0; i < points; ++i) {
    const draco::AttributeValueIndex index = attribute.mapped_index(draco::PointIndex(i));
    if (index.value() >= attribute.size()) return std::nullopt;
    std::memcpy(&values[i * size], attribute.GetAddress(index), size);
  }
  return Stream{std::move(values).share(), format, points, size};
}

/// The floats of an attribute whose transform was skipped. Empty if it has none, or is damaged.
std::optional<Stream> dequantized(const draco::PointAttribute& attribute, std::uint32_t points) {
  if (attribute.GetAttributeTransformData() == nullptr) return std::nullopt;
  const std::optional<Stream> stored = stream_of(attribute, points, {});
  if (!stored || stored->format.type != ComponentType::u32) return std::nullopt;
  const auto* steps = reinterpret_cast<const std::int32_t*>(stored->bytes.data());
  std::uint8_t width = stored->format.components;
  Buffer<float> values;

  if (draco::AttributeOctahedronTransform folded; folded.InitFromAttribute(attribute)) {
    draco::OctahedronToolBox octahedron;
    if (width != 2 || !octahedron.SetQuantizationBits(folded.quantization_bits()))
      return std::nullopt;
    width = 3;
    values = Buffer<float>(std::size_t{points} * width);
    for (std::size_t i = 0; i < points; ++i)
      octahedron.QuantizedOctahedralCoordsToUnitVector(steps[2 * i], steps[2 * i + 1],
                                                       &values[3 * i]);
  } else {
    draco::AttributeQuantizationTransform grid;
    if (!grid.InitFromAttribute(attribute) || grid.quantization_bits() < 1 ||
        grid.quantization_bits() > 30) {
      return std::nullopt;
    }
    const float step = grid.range() / static_cast<float>((1 << grid.quantization_bits()) - 1);
    values = Buffer<float>(std::size_t{points} * width);
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = static_cast<float>(steps[i]) * step + grid.min_values()[i % width];
  }
  return Stream{std::move(values).share().bytes(),
                {ComponentType::f32, width},
                points,
                width * sizeof(float)};
}

Failure corrupt(const std::string& reason, const Location& where) {
  return fail(Code::corrupt_data, "a primitive's Draco data cannot be decoded: " + reason, where);
}

Result<std::unique_ptr<draco::Mesh>> decode_mesh(std::span<const std::byte> data,
                                                 bool skips_transforms, const Location& where) {
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char*>(data.data()), data.size());
  const auto type = draco::Decoder::GetEncodedGeometryType(&buffer);
  if (!type.ok()) return corrupt(type.status().error_msg_string(), where);

  draco::Decoder decoder;
  for (int kind = 0; skips_transforms && kind < draco::GeometryAttribute::NAMED_ATTRIBUTES_COUNT;
       ++kind)
    decoder.SetSkipAttributeTransform(static_cast<draco::GeometryAttribute::Type>(kind));
  auto mesh = std::make_unique<draco::Mesh>();
  const draco::Status status =
      type.value() == draco::TRIANGULAR_MESH
          ? decoder.DecodeBufferToGeometry(&buffer, mesh.get())
          : decoder.DecodeBufferToGeometry(&buffer, static_cast<draco::PointCloud*>(mesh.get()));
  if (!status.ok()) return corrupt(status.error_msg_string(), where);
  return mesh;
}

Stream indices_of(const draco::Mesh& mesh) {
  Buffer<std::uint32_t> indices(std::size_t{mesh.num_faces()} * 3);
  std::uint32_t* out = indices.data();
  for (std::uint32_t i = 0; i < mesh.num_faces(); ++i) {
    for (const draco::PointIndex& corner : mesh.face(draco::FaceIndex(i))) *out++ = corner.value();
  }
  return Stream::of(std::move(indices).share());
}

}  // namespace

bool can_decode_draco() { return true; }

DracoCounts draco_counts(std::span<const std::byte> data) {
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char*>(data.data()), data.size());
  draco::DracoHeader header{};
  if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) return {};
  const int version = header.version_major * 100 + header.version_minor;
  draco::GeometryMetadata metadata;
  if (version >= 103 && (header.flags & METADATA_FLAG_MASK) != 0 &&
      !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) {
    return {};
  }

  const auto count = [&](bool is_varint) -> std::uint64_t {
    std::uint32_t value = 0;
    const bool read = is_varint ? draco::DecodeVarint(&value, &buffer) : buffer.Decode(&value);
    return read ? value : 0;
  };
  if (header.encoder_type != draco::TRIANGULAR_MESH) return {.vertices = count(false)};
  if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING) {
    const std::uint64_t faces = count(version >= 202);
    return {count(version >= 202), 3 * faces};
  }
  std::uint8_t traversal = 0;
  if (!buffer.Decode(&traversal)) return {};
  if (version < 202) count(version >= 200);  // The vertices that were split.
  const std::uint64_t vertices = count(version >= 200);
  return {vertices, 3 * count(version >= 200)};
}

Result<DracoGeometry> decode_draco(std::span<const std::byte> data,
                                   std::span<const DracoAttribute> attributes,
                                   const Location& where, bool is_fused) {
  MESHKILN_TRY(const auto mesh, decode_mesh(data, false, where));
  // Skipping transforms loses the attributes' types and IDs, so it takes a second decoding.
  std::unique_ptr<draco::Mesh> quantized;
  if (is_fused) {
    MESHKILN_TRY(quantized, decode_mesh(data, true, where));
  }
  DracoGeometry geometry{.indices = indices_of(*mesh)};
  for (const DracoAttribute& wanted : attributes) {
    const int place = mesh->GetAttributeIdByUniqueId(wanted.id);
    if (place < 0) return corrupt(fmt::format("it has no attribute {}", wanted.id), where);
    std::optional<Stream> stream;
    if (quantized) stream = dequantized(*quantized->attribute(place), mesh->num_points());
    if (!stream) stream = stream_of(*mesh->attribute(place), mesh->num_points(), wanted.format);
    if (!stream) return corrupt(fmt::format("attribute {} is damaged", wanted.id), where);
    geometry.attributes.push_back(std::move(*stream));
  }
  return geometry;
}

}  // namespace meshkiln::gltf::read
