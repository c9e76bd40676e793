#include "gpu_mesh.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "meshkiln/runtime/posed.hpp"

namespace meshkiln::viewer {
namespace {

struct Input {
  Semantic semantic;
  std::uint32_t set = 0;
  /// Every component's value where a mesh lacks it.
  float absent = 0;
};

/// By location, as mesh.vert.glsl declares them. The placement's four columns follow.
constexpr std::array<Input, 12> inputs{{{Semantic::position},
                                        {Semantic::normal},
                                        {Semantic::tangent},
                                        {Semantic::color, 0, 1},
                                        {Semantic::uv, 0},
                                        {Semantic::uv, 1},
                                        {Semantic::uv, 2},
                                        {Semantic::uv, 3},
                                        {Semantic::joints, 0},
                                        {Semantic::joints, 1},
                                        {Semantic::weights, 0},
                                        {Semantic::weights, 1}}};

const void* buffer_offset(std::size_t bytes) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers.
  return reinterpret_cast<const void*>(bytes);
}

const Attribute* offsets_for(const VertexAttribute& attribute, const runtime::MeshMorph& morph) {
  return find(morph.offsets, attribute.semantic, attribute.set);
}

void add_offsets(std::span<Vec4> values, const Stream& offsets, float weight) {
  // Read as four components, a shorter offset would gain a fourth of 1.
  const float w_weight = offsets.format.components == 4 ? weight : 0;
  const View<Vec4> view = offsets.view<Vec4>();
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Vec4 by = view[i];
    Vec4& v = values[i];
    v = {v.x + by.x * weight, v.y + by.y * weight, v.z + by.z * weight, v.w + by.w * w_weight};
  }
}

/// The index buffer, with the triangles of each submesh and level taken from its meshlets.
Bytes indices_to_draw(const runtime::MeshAsset& mesh) {
  if (mesh.meshlets.empty()) return mesh.indices.bytes;
  std::vector<std::byte> bytes(mesh.indices.bytes.begin(), mesh.indices.bytes.end());
  for (std::uint32_t lod = 0; lod <= mesh.lods.size(); ++lod) {
    for (std::uint32_t i = 0; i < mesh.submeshes.size(); ++i) {
      const runtime::Submesh part = runtime::Draw{.mesh = &mesh, .submesh = i, .lod = lod}.part();
      if (part.topology != Topology::triangles) continue;
      auto indices = runtime::meshlet_indices(mesh, mesh.meshlets_of(i, lod));
      if (!indices) throw std::runtime_error(indices.error().message);
      indices->resize(part.index_count);
      const Bytes packed = Stream::of(std::move(*indices)).packed(mesh.indices.format).bytes;
      std::ranges::copy(packed, bytes.data() + part.first_index * mesh.indices.stride);
    }
  }
  return Bytes(std::move(bytes));
}

}  // namespace

GpuMesh::GpuMesh(const runtime::MeshAsset& mesh) : mesh_(mesh) {
  glBindVertexArray(vertex_array_.id());
  upload(GL_ARRAY_BUFFER, vertices_, mesh.vertices.span(), GL_STATIC_DRAW);
  upload(GL_ELEMENT_ARRAY_BUFFER, indices_, indices_to_draw(mesh).span(), GL_STATIC_DRAW);
  for (GLuint location = 0; location < inputs.size(); ++location) {
    const Input& input = inputs[location];
    if (const auto* attribute = mesh.layout.find(input.semantic, input.set)) {
      add_attribute(location, *attribute);
    }
  }

  glBindBuffer(GL_ARRAY_BUFFER, placements_.id());
  for (GLuint column = 0; column < 4; ++column) {
    const auto location = static_cast<GLuint>(inputs.size() + column);
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, 4, GL_FLOAT, GL_FALSE, sizeof(Mat4),
                          buffer_offset(column * sizeof(Vec4)));
    glVertexAttribDivisor(location, 1);
  }
}

void GpuMesh::add_attribute(GLuint location, const VertexAttribute& attribute) {
  glEnableVertexAttribArray(location);
  const auto moves = [&](const runtime::MeshMorph& m) { return offsets_for(attribute, m); };
  if (std::ranges::none_of(mesh_.morphs, moves)) {
    // The shader takes joints as floats too, so `GlFormat::integer` makes no difference here.
    const GlFormat format = gl_format(attribute.format);
    glBindBuffer(GL_ARRAY_BUFFER, vertices_.id());
    glVertexAttribPointer(location, format.size, format.type, format.normalized,
                          static_cast<GLsizei>(mesh_.layout.stride),
                          buffer_offset(attribute.offset));
    return;
  }
  Morphed& morphed = morphed_.emplace_back();
  morphed.attribute = &attribute;
  morphed.rest.resize(mesh_.vertex_count);
  for (std::size_t i = 0; i < morphed.rest.size(); ++i) {
    morphed.rest[i] = mesh_.read(attribute, i);
  }
  upload(GL_ARRAY_BUFFER, morphed.buffer, std::as_bytes(std::span(morphed.rest)), GL_STREAM_DRAW);
  glVertexAttribPointer(location, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
}

runtime::Quantization GpuMesh::quantization_of(Semantic semantic, std::uint32_t set) const {
  const VertexAttribute* attribute = mesh_.layout.find(semantic, set);
  if (attribute == nullptr || std::ranges::count(morphed_, attribute, &Morphed::attribute) != 0) {
    return {};
  }
  return mesh_.quantization_of(*attribute);
}

void GpuMesh::set_quantization(const Program& program) const {
  const auto is_mapped = [&](Semantic semantic) {
    return quantization_of(semantic).mapping != runtime::Mapping::direct;
  };
  const runtime::Quantization position = quantization_of(Semantic::position);
  program.set("position_offset", position.offset);
  program.set("position_scale", position.scale);
  program.set("octahedral_normal", is_mapped(Semantic::normal));
  program.set("octahedral_tangent", is_mapped(Semantic::tangent));
  std::array<Vec4, uv_sets> boxes;
  for (std::uint32_t set = 0; set < uv_sets; ++set) {
    const runtime::Quantization uv = quantization_of(Semantic::uv, set);
    boxes[set] = {uv.scale.x, uv.scale.y, uv.offset.x, uv.offset.y};
  }
  glUniform4fv(program.location("uv_boxes"), uv_sets, &boxes[0].x);
}

void GpuMesh::morph(std::span<const float> weights) {
  if (std::ranges::equal(weights, weights_)) return;
  weights_.assign(weights.begin(), weights.end());
  for (const Morphed& morphed : morphed_) {
    std::vector<Vec4> values = morphed.rest;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      const Attribute* offsets = offsets_for(*morphed.attribute, mesh_.morphs[i]);
      if (offsets != nullptr && weights[i] != 0) add_offsets(values, offsets->stream, weights[i]);
    }
    upload(GL_ARRAY_BUFFER, morphed.buffer, std::as_bytes(std::span(values)), GL_STREAM_DRAW);
  }
}

void GpuMesh::draw(const runtime::Submesh& part, std::span<const Mat4> placements) const {
  glBindVertexArray(vertex_array_.id());
  // Stand-in values belong to the context, not to the vertex array.
  for (GLuint location = 1; location < inputs.size(); ++location) {
    const float value = inputs[location].absent;
    glVertexAttrib4f(location, value, value, value, value);
  }
  upload(GL_ARRAY_BUFFER, placements_, std::as_bytes(placements), GL_STREAM_DRAW);
  glDrawElementsInstanced(gl_mode(part.topology), static_cast<GLsizei>(part.index_count),
                          gl_index_type(mesh_.indices.format.type),
                          buffer_offset(part.first_index * mesh_.indices.stride),
                          static_cast<GLsizei>(placements.size()));
}

}  // namespace meshkiln::viewer
