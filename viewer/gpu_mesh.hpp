#pragma once

#include <list>
#include <span>
#include <vector>

#include "gl.hpp"
#include "meshkiln/runtime/mesh.hpp"

namespace meshkiln::viewer {

/// How many UV sets the shaders know.
inline constexpr std::uint32_t uv_sets = 4;

/// A mesh's two buffers, uploaded as the pack holds them. The asset must outlive it. If it has
/// meshlets, its triangles are drawn from those.
class GpuMesh {
 public:
  explicit GpuMesh(const runtime::MeshAsset& mesh);

  /// Blends the morphs on the CPU, which puts no limit on their number or on what they move.
  void morph(std::span<const float> weights);

  /// Tells the program in use how to restore the attributes.
  void set_quantization(const Program& program) const;

  /// Draws the submesh once at each of `placements`.
  void draw(const runtime::Submesh& part, std::span<const Mat4> placements) const;

 private:
  /// An attribute that morphs move. The shader reads it from `buffer` instead of the vertices.
  struct Morphed {
    const VertexAttribute* attribute = nullptr;
    std::vector<Vec4> rest{};
    GlObject buffer{GlObject::Kind::buffer};
  };

  void add_attribute(GLuint location, const VertexAttribute& attribute);
  /// As the shader gets it, which for a morphed attribute is restored already.
  [[nodiscard]] runtime::Quantization quantization_of(Semantic semantic,
                                                      std::uint32_t set = 0) const;

  const runtime::MeshAsset& mesh_;
  GlObject vertex_array_{GlObject::Kind::vertex_array};
  GlObject vertices_{GlObject::Kind::buffer};
  GlObject indices_{GlObject::Kind::buffer};
  GlObject placements_{GlObject::Kind::buffer};
  std::list<Morphed> morphed_;
  /// What the buffers of `morphed_` were last blended with.
  std::vector<float> weights_;
};

}  // namespace meshkiln::viewer
