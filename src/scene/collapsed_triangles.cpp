#include "scene/collapsed_triangles.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/budget.hpp"
#include "meshkiln/details.hpp"
#include "scene/far_origin.hpp"

namespace meshkiln {
namespace {

bool is_remote(Vec3 p) {
  return std::max(std::max(std::abs(p.x), std::abs(p.y)), std::abs(p.z)) >= remote_distance;
}

bool has_remote_sample(const Primitive& primitive) {
  const auto positions = primitive.positions();
  const std::size_t step = positions.size() / far_samples + 16;
  for (std::size_t i = 0; i < positions.size(); i += step) {
    if (is_remote(positions[i])) return true;
  }
  return positions.size() > 0 && is_remote(positions[positions.size() - 1]);
}

bool has_collapsed_triangle(const Primitive& primitive) {
  const auto positions = primitive.positions();
  if (std::ranges::none_of(positions, [](Vec3 p) { return is_remote(p); })) return false;
  const auto indices = primitive.indices();
  Poller poller(1 << 18);
  for (std::size_t i = 0; i + 2 < indices.size(); i += 3) {
    poller.reach(i);
    const Vec3 first = positions[indices[i]];
    if (!is_remote(first)) continue;
    if (cross(positions[indices[i + 1]] - first, positions[indices[i + 2]] - first) == Vec3{})
      return true;
  }
  return false;
}

}  // namespace

std::optional<Diagnostic> find_collapsed_triangles(const Scene& scene) {
  const bool is_far = has_far_nodes(scene);
  const auto has_lost_one = [&](const Primitive& primitive) {
    return primitive.topology == Topology::triangles && (is_far || has_remote_sample(primitive)) &&
           has_collapsed_triangle(primitive);
  };
  for (const Mesh& mesh : scene.meshes) {
    if (std::ranges::none_of(mesh.primitives, has_lost_one)) continue;
    Diagnostic warning = diagnose(FeatureApproximated{
        fmt::format("a position far from the origin of mesh '{}'", mesh.name), "a 32-bit float"});
    warning.message += "; triangles have collapsed";
    warning.hint = "export parts that lie far apart as separate objects, or move the model to zero";
    return warning;
  }
  return std::nullopt;
}

}  // namespace meshkiln
