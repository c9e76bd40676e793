#pragma once

// A prim's geometry in two steps: what it is made of, and later, on any thread, its primitives.

#include <atomic>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/spread.hpp"
#include "formats/usd/schemas/import.hpp"
#include "mesh/polygons/polygon_mesh.hpp"

namespace meshkiln::usd {

/// What a primvar has one element for.
enum class Spread : std::uint8_t { constant, face, point, corner };

struct Primvar {
  Token name = Token::empty;
  Value values{};
  Value indices{};
  Spread spread = Spread::constant;
  std::uint32_t element_size = 1;
  Semantic semantic = Semantic::custom;
  /// Of its attribute.
  std::string label{};

  explicit operator bool() const { return static_cast<bool>(values); }
};

/// One of the basic shapes, standing along Z.
struct Shape {
  double top_radius = 1;
  double bottom_radius = 1;
  double height = 2;
  /// Along X and Y, for a plane.
  double width = 2;
  double length = 2;
  /// Where Z goes.
  double axis = 2;
};

struct MorphSource {
  std::string name{};
  Value offsets{};
  Value normal_offsets{};
  Value indices{};
  /// The offsets are the points themselves, from a time sample.
  bool is_absolute = false;
  /// It gives those points, for a basic shape.
  std::optional<Shape> shape{};
};

/// Values that are not read yet, and have no time samples.
struct Geometry {
  const Prim* prim = nullptr;
  bool is_shape = false;
  Shape shape{};
  Value points{};
  Value counts{};
  Value indices{};
  Value holes{};
  bool is_left_handed = false;
  bool is_periodic = false;
  std::vector<Primvar> primvars{};
  /// It goes with the colours.
  Primvar opacity{};
  /// The faces of the material slots after the first.
  std::vector<Value> subsets{};
  /// For each slot, whether its material shows the vertex colours.
  std::vector<bool> shows_colors{};

  Primvar joints{};
  Primvar weights{};
  /// The skeleton's joint for each of the mesh's own. Empty if it is not skinned.
  std::vector<std::uint32_t> joint_order{};
  std::uint16_t spare_joint = 0;
  std::vector<MorphSource> morphs{};

  /// Equal for those that give the same primitives.
  [[nodiscard]] std::string key() const;
  [[nodiscard]] std::size_t rough_size() const;
};

[[nodiscard]] bool is_geometry(Token type);

/// A primvar of the prim, or a constant one of an ancestor.
[[nodiscard]] Primvar find_primvar(Import& import, const Prim& prim, Name name);

/// The largest sample of a basic shape's size, if the clip follows it.
[[nodiscard]] std::optional<double> largest_size(Import& import, const Value& size);
/// A size that changes is at its largest, or at half of that if it is the one named.
[[nodiscard]] Shape describe_shape(Import& import, const Prim& prim, std::string_view halved = {});
/// Without its colours, subsets, skin and morphs.
[[nodiscard]] Geometry describe_geometry(Import& import, const Prim& prim);

/// Polygons as a mesh prim states them.
struct Cage {
  Array<float> points{};
  Array<std::uint32_t> counts{};
  Array<std::uint32_t> indices{};
};

[[nodiscard]] Cage make_shape(Token type, const Shape& shape);

/// What is drawn of a geometry, with each corner's and polygon's number in the file.
struct Faces {
  Topology topology = Topology::triangles;
  Array<float> points{};
  Array<std::uint32_t> corners{};
  /// As `PolygonMesh::starts`.
  Buffer<std::uint32_t> starts{};
  /// Empty where they are the file's own.
  std::vector<std::uint32_t> source_corners{};
  std::vector<std::uint32_t> source_faces{};
  std::size_t stated_corners = 0;
  std::size_t stated_faces = 0;
  bool uses_every_point = false;

  [[nodiscard]] std::size_t point_count() const { return points.size() / 3; }
};

/// Whether `test` holds for each piece of a long array. The pieces are of whole triples.
template <class T, class Test>
[[nodiscard]] bool all_pieces(std::span<const T> items, const Executor& executor,
                              const Test& test) {
  std::atomic<bool> holds = true;
  spread_ranges(executor, items.size(), std::size_t{3} << 17,
                [&](std::size_t begin, std::size_t end) {
                  if (!test(items.subspan(begin, end - begin))) holds = false;
                });
  return holds;
}

[[nodiscard]] Faces read_faces(const Geometry& geometry, const ReadContext& context,
                               std::vector<Diagnostic>& warnings);

struct BuiltGeometry {
  std::vector<BuiltPrimitive> primitives{};
  bool uses_spare_joint = false;
  /// Without their places.
  std::vector<Diagnostic> warnings{};
};

[[nodiscard]] BuiltGeometry build_geometry(const Geometry& geometry, const ReadContext& context,
                                           Arena* arena);

/// Gives primitives that have kept their sources their influences and morph targets.
void deform(const Geometry& geometry, const Faces& faces, const Limits& limits,
            BuiltGeometry& built);

}  // namespace meshkiln::usd
