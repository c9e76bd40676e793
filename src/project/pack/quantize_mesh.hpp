#pragma once

#include <vector>

#include "meshkiln/interleave.hpp"
#include "meshkiln/runtime/mesh.hpp"
#include "project/pack/encode.hpp"

namespace meshkiln {

struct QuantizedVertices {
  VertexData data{};
  /// One for each attribute of the layout, with the error that was measured in `data`.
  std::vector<runtime::Quantization> quantization{};
};

/// Interleaves the mesh of this number by `layout`, but with each float attribute in the smallest
/// form that keeps its error. Fails as `interleave` does.
[[nodiscard]] Result<QuantizedVertices> quantize_mesh(const PackInput& input, std::size_t index,
                                                      const MergedMesh& mesh,
                                                      const VertexLayout& layout);

}  // namespace meshkiln
