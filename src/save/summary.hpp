#pragma once

// The figures that `meshkiln inspect` shows. No image is decoded.

#include <cstdint>
#include <optional>
#include <vector>

#include "image/image_size.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln {

/// Summed over primitives, each counted once however often it is drawn.
struct GeometrySummary {
  std::uint64_t triangles = 0;
  std::uint64_t lines = 0;
  std::uint64_t points = 0;
  std::uint64_t vertices = 0;
  /// Of attributes, morph targets and indices as stored. A shared stream counts once.
  std::uint64_t bytes = 0;
};

struct MeshSummary {
  GeometrySummary geometry{};
  /// How often the default nodes draw it.
  std::uint64_t instances = 0;
};

struct TextureSummary {
  /// Its image, or the sources of its recipe.
  std::vector<ImageIndex> images{};
  /// Zero if no header could be read.
  ImageSize size{};
  /// With all mips, at four bytes a texel, or one for KTX2.
  std::uint64_t bytes = 0;
};

struct TreeEntry {
  NodeIndex node{};
  NodeIndex parent{};
  std::size_t depth = 0;
  bool in_default_scene = false;
};

struct Summary {
  GeometrySummary geometry{};
  /// An image or recipe that several textures use counts once.
  std::uint64_t texture_bytes = 0;
  /// In the rest pose, relative to `origin`, which is zero unless the scene is georeferenced.
  Bounds bounds{};
  Vec3d origin{};
  /// One for each of the scene's.
  std::vector<MeshSummary> meshes{};
  std::vector<TextureSummary> textures{};
  /// Every node, depth first, starting with the default scene's.
  std::vector<TreeEntry> tree{};
};

[[nodiscard]] Summary summarize(const Scene& scene);

}  // namespace meshkiln
