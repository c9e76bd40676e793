#pragma once

// The last layer: each step turns one kind of object into its part of the scene.

#include <vector>

#include "formats/fbx/animation/takes.hpp"
#include "formats/fbx/objects/graph.hpp"
#include "formats/fbx/objects/settings.hpp"
#include "formats/fbx/transforms/rig.hpp"
#include "mesh/space/far_parts.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/format.hpp"

namespace meshkiln::fbx {

struct Aim;
struct MeshSource;

/// What the steps read, and the scene that they build.
struct Import {
  ReadContext& context;
  const Executor& executor;
  const Graph& graph;
  Settings settings;
  Rig rig;
  /// Empty if no clips were asked for.
  std::vector<Take> takes;
  /// The materials of one model after another, which mesh instances point into.
  std::vector<ObjectId> model_materials{};
  Scene scene{};
  FarParts far_parts{};
};

/// Finds out where inheritance needs a helper node, at rest or in any take.
[[nodiscard]] Result<void> plan_inheritance(Import& import);

/// The hierarchy at rest, with cameras and lights.
[[nodiscard]] Result<void> add_nodes(Import& import);

/// The meshes, with their skins and morphs. There is one source for each mesh of the scene.
[[nodiscard]] Result<std::vector<MeshSource>> add_meshes(Import& import);

/// In Blender a hidden object hides only itself, so what it holds moves to a hidden node below it.
[[nodiscard]] Result<void> show_children_of_hidden(Import& import, std::vector<MeshSource>& meshes);

[[nodiscard]] Result<void> add_materials(Import& import, const std::vector<MeshSource>& meshes);

[[nodiscard]] Result<void> add_clips(Import& import, const std::vector<MeshSource>& meshes,
                                     const std::vector<Aim>& aims);

/// Numbers the levels of each LOD group, and shows the first. It comes after the clips, so that a
/// curve which only repeats a level's visibility in the file makes no channel.
void mark_lod_groups(Import& import);

/// Gives far meshes and nodes the places that the file's doubles say.
void place_far_nodes(Import& import);

}  // namespace meshkiln::fbx
