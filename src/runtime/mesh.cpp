#include "meshkiln/runtime/mesh.hpp"

#include <cmath>

namespace meshkiln::runtime {
namespace {

Vec4 from_octahedron(float x, float y, float w) {
  const float z = 1 - std::abs(x) - std::abs(y);
  const float fold = std::max(-z, 0.0f);
  const Vec3 unit = normalize(Vec3{x - std::copysign(fold, x), y - std::copysign(fold, y), z});
  return {unit.x, unit.y, unit.z, w};
}

}  // namespace

Vec4 dequantize(const Quantization& quantization, Vec4 stored) {
  const Vec3 offset = quantization.offset;
  const Vec3 scale = quantization.scale;
  switch (quantization.mapping) {
    case Mapping::bounds:
      return {offset.x + scale.x * stored.x, offset.y + scale.y * stored.y,
              offset.z + scale.z * stored.z, stored.w};
    case Mapping::octahedral:
      return from_octahedron(stored.x, stored.y, 1);
    case Mapping::signed_octahedral:
      return from_octahedron(stored.x, std::abs(stored.y) * 2 - 1, stored.y < 0 ? -1.0f : 1.0f);
    case Mapping::direct:
      break;
  }
  return stored;
}

Quantization MeshAsset::quantization_of(const VertexAttribute& attribute) const {
  for (std::size_t i = 0; i < quantization.size(); ++i) {
    if (layout.attributes[i].offset == attribute.offset) return quantization[i];
  }
  return {};
}

Vec4 MeshAsset::read(const VertexAttribute& attribute, std::size_t vertex) const {
  return dequantize(quantization_of(attribute),
                    read_attribute(vertices.span().subspan(vertex * layout.stride), attribute));
}

std::span<const Meshlet> MeshAsset::meshlets_of(std::size_t submesh, std::size_t lod) const {
  if (meshlet_ranges.empty()) return {};
  const MeshletRange range = meshlet_ranges[lod * submeshes.size() + submesh];
  return meshlets.span().subspan(range.first, range.count);
}

}  // namespace meshkiln::runtime
