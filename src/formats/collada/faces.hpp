#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "formats/collada/outlines.hpp"
#include "mesh/polygons/polygon_mesh.hpp"

namespace meshkiln::collada {

/// The custom channels that hold the two halves of a tangent frame until vertices are welded.
inline constexpr std::string_view tangent_channel = "tangent";
inline constexpr std::string_view binormal_channel = "binormal";

/// One primitive of a mesh, with the indices that `mesh` points into.
struct Faces {
  /// Without corners if the primitive draws nothing.
  PolygonMesh mesh{};
  /// The file's number for each UV set.
  std::vector<std::size_t> uv_sets{};
  Outlines outlines{};
};

/// The origin to subtract from a mesh's positions.
struct OriginRule {
  Vec3d given{};
  /// If not zero, far positions choose their own. It is their unit in metres.
  double unit = 0;
};

/// Reads the primitives of one `<mesh>`. It must outlive the faces that it returns.
class FaceReader {
 public:
  FaceReader(Element geometry, Sources& sources, OriginRule origin);

  [[nodiscard]] const std::vector<Element>& primitives() const { return primitives_; }
  [[nodiscard]] Result<const Positions*> positions();
  /// Zero until the positions have been read.
  [[nodiscard]] Vec3d origin() const { return positions_ ? positions_->origin : Vec3d{}; }
  [[nodiscard]] Result<Faces> read(Element primitive);

 private:
  struct Input;

  [[nodiscard]] std::vector<Input> inputs_of(Element primitive, std::size_t vertex_offset);
  Result<void> take_origin(Element source, const Table& table, Positions& positions);
  Result<Table> values_of(const Input& input);
  Result<void> add_channel(Faces& faces, const Input& input, std::size_t column);

  Element vertices_;
  std::vector<Element> primitives_;
  Sources& sources_;
  OriginRule origin_;
  std::optional<Positions> positions_;
  std::map<std::pair<Element, Semantic>, Table> tables_;
};

}  // namespace meshkiln::collada
