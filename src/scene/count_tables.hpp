#pragma once

#include <cstdint>
#include <memory>

#include "core/budget.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln {

/// `count_memory` for the copies and tables that a writer makes of each object, which outweigh the
/// bulk data of a scene of many small meshes. The sizes follow the peaks of the glTF and pack
/// writers.
[[nodiscard]] inline std::shared_ptr<void> count_tables(const Scene& scene) {
  constexpr std::uint64_t for_primitive = 2048;
  constexpr std::uint64_t for_other = 512;
  std::uint64_t bytes = for_other * (scene.nodes.size() + scene.materials.size());
  for (const Mesh& mesh : scene.meshes) bytes += for_primitive * mesh.primitives.size();
  for (const Clip& clip : scene.clips) bytes += for_other * clip.channels.size();
  return count_memory(bytes);
}

}  // namespace meshkiln
