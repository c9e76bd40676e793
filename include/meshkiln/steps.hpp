#pragma once

// The geometry steps, one at a time. `process` (process.hpp) runs several in the right order.
//
// Each step builds new streams and swaps them in on success: copies of the scene and its source
// file are unaffected, and earlier views into it become invalid. Skins and morph targets follow
// their vertices. A bad option fails with `invalid_argument` and changes nothing. A null executor
// means a thread for each core; the result never depends on it.

#include <cstddef>
#include <cstdint>
#include <numbers>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/collision.hpp"
#include "meshkiln/result.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln {

class Executor;

/// What a step does about an attribute that it can compute.
enum class Generate : std::uint8_t {
  /// Nothing.
  keep,
  /// Computes it where it is absent, zero or not finite.
  fill,
  /// Replaces it everywhere.
  recompute,
};

struct NormalOptions {
  Generate mode = Generate::fill;
  /// Edges that bend less than this are smooth, in radians: 0 is flat and pi smooths everything.
  float crease_angle = std::numbers::pi_v<float> / 3;
  /// Vertices this close count as one point, as a share of the mesh's diagonal, from 0 to 1.
  float tolerance = 1e-5f;
};

/// Gives triangles area-weighted normals that are smooth across UV seams and material borders.
/// Vertices are split at creases. Where normals are replaced, tangents are made perpendicular to
/// the new ones, and the normal offsets of morph targets are computed from the morphed shape.
[[nodiscard]] MESHKILN_API Result<void> generate_normals(Mesh& mesh,
                                                         const NormalOptions& options = {},
                                                         const Executor* executor = nullptr);

struct TangentOptions {
  Generate mode = Generate::fill;
  /// Skips primitives that no material with a normal map or anisotropy is drawn on.
  bool only_where_needed = false;
  /// Empty means the set that the primitive's normal map uses, else set 0.
  std::optional<std::uint32_t> uv_set{};
};

/// Gives triangles the tangents of MikkTSpace, with glTF's sign, splitting vertices where they
/// differ. Primitives without normals or without the UV set are left as they are.
[[nodiscard]] MESHKILN_API Result<void> generate_tangents(Scene& scene,
                                                          const TangentOptions& options = {},
                                                          const Executor* executor = nullptr);

struct WeldOptions {
  /// Largest position difference to merge, in metres. Zero means exact.
  float tolerance = 0;
};

/// Merges matching vertices, drops unused ones, and returns how many were removed.
///
/// Every other attribute and every morph offset must match exactly, so seams survive. No vertex
/// moves further than the tolerance. Triangles that collapse stay: see `remove_degenerates`.
[[nodiscard]] MESHKILN_API Result<std::size_t> weld(Mesh& mesh, const WeldOptions& options = {},
                                                    const Executor* executor = nullptr);

struct DegenerateOptions {
  /// Triangles of this area or less are removed, in square metres.
  float max_area = 0;
};

/// Removes triangles without area, and returns how many. One that a morph target or a skin can
/// open stays. Vertices, primitives and meshes that are left with nothing to draw go too.
[[nodiscard]] MESHKILN_API Result<std::size_t> remove_degenerates(
    Scene& scene, const DegenerateOptions& options = {}, const Executor* executor = nullptr);

struct DropOptions {
  /// A material matches if its name contains one of these, in any ASCII letter case. A pattern
  /// with `*` (any text) or `?` (any character) must match the whole name. None may be empty.
  std::vector<std::string> patterns{};
};

/// Removes what is drawn with a matching material, and returns how many stored triangles went.
///
/// Nodes' material lists stay in step. Where only some nodes draw a primitive with such a
/// material, those get a mesh without it. A mesh that is left empty is removed; materials stay.
[[nodiscard]] MESHKILN_API Result<std::size_t> drop_by_material(Scene& scene,
                                                                const DropOptions& options);

struct InfluenceOptions {
  /// The most joints that move one vertex. At least 1.
  std::uint32_t max_influences = 4;
};

/// Keeps each vertex's heaviest joints, heaviest first, with weights that sum to 1, in as few sets
/// of four as hold them. Returns how many vertices lost a joint.
[[nodiscard]] MESHKILN_API Result<std::size_t> limit_influences(
    Mesh& mesh, const InfluenceOptions& options = {}, const Executor* executor = nullptr);

struct OptimizeOptions {
  /// Orders triangles for the GPU's vertex cache.
  bool cache = true;
  /// Then orders groups of them so that the outer ones are drawn first. Needs `cache`.
  bool overdraw = true;
  /// How much worse the cache may do for the sake of overdraw: 1.05 is 5%. At least 1.
  float overdraw_threshold = 1.05f;
  /// Orders vertices by first use, and drops unused ones.
  bool fetch = true;
};

/// Reorders triangles and vertices for drawing speed. The surface stays the same.
[[nodiscard]] MESHKILN_API Result<void> optimize(Mesh& mesh, const OptimizeOptions& options = {},
                                                 const Executor* executor = nullptr);

struct LodOptions {
  /// The most levels to build, not counting the mesh itself. Up to 32.
  std::uint32_t levels = 3;
  /// The share of the level before's triangles that a level aims for, between 0 and 1.
  float ratio = 0.5f;
  /// No level's error exceeds this share of the mesh's longest side, from 0 to 1.
  float max_error = 0.05f;
  /// Holds hard edges and the borders between primitives in place, even if that reaches fewer
  /// levels. Any mix of the primitives' levels is then free of cracks.
  bool keep_edges = false;
};

/// A simpler version of a primitive, drawn with the primitive's own vertices.
struct Lod {
  /// Triangles, in cache order. Never empty.
  Array<std::uint32_t> indices{};
  /// An estimate of how far it strays from the full surface, in the units of the positions.
  float error = 0;
};

/// Each level has fewer triangles in the mesh as a whole, and errors never decrease. It ends early
/// where the error limit or the seams allow no more, and is empty for points and lines.
using LodChain = std::vector<Lod>;

/// One chain for each primitive. A level is free of cracks if every primitive is drawn at it, or at
/// its last if it has fewer. A step that changes vertices makes the chains stale.
[[nodiscard]] MESHKILN_API Result<std::vector<LodChain>> build_lods(
    const Mesh& mesh, const LodOptions& options = {}, const Executor* executor = nullptr);

/// Makes one of its levels the primitive itself, and drops the vertices that it does not use.
[[nodiscard]] MESHKILN_API Result<void> use_lod(Primitive& primitive, const Lod& lod);

enum class GeneratedShape : std::uint8_t { convex, mesh };

struct CollisionOptions {
  GeneratedShape shape = GeneratedShape::convex;
  /// Of a hull, from 4 to 4096. One that needs more takes the outermost, and so is a little small.
  std::uint32_t max_vertices = 255;
  /// The share of the triangles that a mesh aims for, from 0 to 1.
  float ratio = 0.25f;
  /// A mesh keeps more of them if its error would exceed this share of its longest side.
  float max_error = 0.02f;
};

struct NodeShape {
  NodeIndex node{};
  CollisionShape shape{};
};

struct NodeShapes {
  /// In the order of the nodes. Those with one mesh share their arrays.
  std::vector<NodeShape> shapes{};
  /// For each flat hull, which became a mesh, and each mesh without area, which got no shape.
  std::vector<Diagnostic> warnings{};
};

/// A shape for each visible node that draws triangles, at rest, unless a collision mesh is its
/// child or is named after it.
[[nodiscard]] MESHKILN_API Result<NodeShapes> build_collision(const Scene& scene,
                                                              const CollisionOptions& options = {},
                                                              const Executor* executor = nullptr);

/// The shape that each collision mesh stands for: its triangles, their hull, or a fitted solid.
[[nodiscard]] MESHKILN_API Result<NodeShapes> authored_collision(
    const Scene& scene, const Executor* executor = nullptr);

/// Gives each hull or mesh to its node as a hidden collision mesh, which `save` can write.
[[nodiscard]] MESHKILN_API Result<void> add_collision_nodes(Scene& scene,
                                                            std::span<const NodeShape> shapes);

}  // namespace meshkiln
