#pragma once

// A layout's rules ask three components of a direction. One in octahedral form has two, and is
// placed and checked as a custom attribute.

#include <span>

#include "meshkiln/runtime/mesh.hpp"

namespace meshkiln::runtime {

[[nodiscard]] inline VertexAttribute as_custom(VertexAttribute attribute) {
  attribute.name = "octahedral " + attribute_label(attribute.semantic, attribute.set);
  attribute.semantic = Semantic::custom;
  return attribute;
}

/// `quantization` is empty, or has one for each attribute.
[[nodiscard]] inline VertexLayout octahedra_as_custom(VertexLayout layout,
                                                      std::span<const Quantization> quantization) {
  for (std::size_t i = 0; i < quantization.size(); ++i) {
    if (quantization[i].mapping < Mapping::octahedral) continue;
    layout.attributes[i] = as_custom(layout.attributes[i]);
  }
  return layout;
}

}  // namespace meshkiln::runtime
