#include <cmath>

#include "core/portable_math.hpp"
#include "formats/fbx/transforms/rig.hpp"

namespace meshkiln::fbx {
namespace {

glm::dmat3 from_rows(Vector right, Vector up, Vector front) {
  return glm::transpose(glm::dmat3(right, up, front));
}

/// A node's own axes for the canonical ones. `handedness` is -1 in a mirrored file, where every
/// basis must mirror.
glm::dmat3 oriented(Vector up, Vector front, double handedness) {
  return from_rows(glm::cross(up, front) * handedness, up, front);
}

bool is_aimed(std::string_view type) { return type == "Camera" || type == "Light"; }

/// 1 or -1 for a clear preference either way, else 0.
int vote(double preference) { return preference > 1e-3 ? 1 : preference < -1e-3 ? -1 : 0; }

/// Exporters convert to the file's space either by rewriting all data, or by turning and scaling
/// the top nodes. No file says which, so the top nodes vote for the basis that leaves them closer
/// to no rotation and unit scale. One choice for the whole file keeps instances shared.
Basis content_basis(const Graph& graph, const Settings& settings, const Rig& rig) {
  const Basis& stated = rig.world;
  const Basis authored(settings.authored_z_up
                           ? oriented({0, 0, 1}, {0, -1, 0}, glm::determinant(stated.axes))
                           : stated.axes,
                       settings.authored_metres_per_unit);
  int for_axes = 0;
  int for_unit = 0;
  for (const Placement& node : rig.nodes) {
    if (node.parent) continue;
    const Vector scale = node.rest[scaling];
    const double size = portable::cbrt(std::abs(scale.x * scale.y * scale.z));
    for_unit += vote(std::abs(portable::log(size)) -
                     std::abs(portable::log(size * stated.scale / authored.scale)));
    if (is_aimed(graph[node.attribute].type)) continue;
    const Rotation turn = stated.turn * file_rotation(node, node.rest);
    for_axes +=
        vote(std::abs(glm::dot(turn, authored.turn)) - std::abs(glm::dot(turn, stated.turn)));
  }
  return {for_axes > 0 ? authored.axes : stated.axes, for_unit > 0 ? authored.scale : stated.scale};
}

}  // namespace

void choose_bases(const Graph& graph, const Settings& settings, Rig& rig) {
  const auto& axes = settings.axes;
  rig.world = Basis(from_rows(to_vector(axes[0]), to_vector(axes[1]), to_vector(axes[2])),
                    settings.metres_per_unit);
  const double handedness = glm::determinant(rig.world.axes);
  const Basis content = content_basis(graph, settings, rig);
  // An FBX camera looks down +X, and a light shines down -Y.
  const Basis camera(oriented({0, 1, 0}, {-1, 0, 0}, handedness), content.scale);
  const Basis light(oriented({0, 0, -1}, {0, 1, 0}, handedness), content.scale);
  for (Placement& node : rig.nodes) {
    const std::string_view type = graph[node.attribute].type;
    node.basis = type == "Camera" ? camera : type == "Light" ? light : content;
  }
}

}  // namespace meshkiln::fbx
