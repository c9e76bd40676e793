#include "scene/far_origin.hpp"

#include <algorithm>
#include <cmath>

#include "core/budget.hpp"
#include "core/hints.hpp"
#include "scene/hierarchy.hpp"

namespace meshkiln {
namespace {

constexpr std::array<double Vec3d::*, 3> exact_axes{&Vec3d::x, &Vec3d::y, &Vec3d::z};

bool is_on_a_map(Vec3d point) {
  constexpr double edge = 1e15;
  return std::abs(point.x) < edge && std::abs(point.y) < edge && std::abs(point.z) < edge;
}

Affine multiply_affines(const Affine& a, const Affine& b) {
  Affine product{};
  for (std::size_t i = 0; i < 12; i += 4) {
    for (std::size_t row = 0; row < 3; ++row)
      product[i + row] = a[row] * b[i] + a[4 + row] * b[i + 1] + a[8 + row] * b[i + 2];
  }
  return with_translation(product, transform_point(a, translation_of(b)));
}

/// Where each node's mesh is drawn. Floats would round what lies around that, however round it is.
std::vector<MeshExtent> drawn_places(const Scene& scene, const std::vector<Affine>& world) {
  std::vector<MeshExtent> places(scene.nodes.size());
  for (const NodeIndex index : default_nodes(scene)) {
    const Node& node = scene[index];
    if (!node.mesh) continue;
    const bool is_skinned = node.skin && !scene[node.skin].joints.empty();
    const NodeIndex anchor = is_skinned ? scene[node.skin].joints[0] : index;
    places[index.value].all.add(translation_of(world[anchor.value]));
    places[index.value].all.rounding = HUGE_VAL;
  }
  return places;
}

Vec3d origin_of_all(std::span<const MeshExtent> parts) {
  Extent all;
  for (const MeshExtent& part : parts) all.add(part.all);
  return all.origin();
}

void place_relative(Mat4& rounded, const Affine& exact, Vec3d origin) {
  const Vec3 place = to_vec3(translation_of(exact) - origin);
  rounded.m[12] = place.x;
  rounded.m[13] = place.y;
  rounded.m[14] = place.z;
}

}  // namespace

void Extent::add(Vec3d point) {
  if (is_on_a_map(point)) add(Extent{point, point, rounding_of(point)});
}

void Extent::add(const Extent& other) {
  MESHKILN_UNROLL(3)
  for (const auto axis : exact_axes) {
    min.*axis = std::min(min.*axis, other.min.*axis);
    max.*axis = std::max(max.*axis, other.max.*axis);
  }
  rounding = std::max(rounding, other.rounding);
}

double Extent::reach_from(Vec3d origin) const {
  return min.x > max.x ? 0 : std::max(reach_of(min - origin), reach_of(max - origin));
}

bool Extent::is_away(double unit) const {
  return min.x <= max.x && std::ranges::any_of(exact_axes, [&](const auto axis) {
           const double gap = std::max(min.*axis, -(max.*axis));
           const double size = max.*axis - min.*axis;
           return gap > size && (gap + size) * unit >= far_distance;
         });
}

Vec3d Extent::center() const {
  if (min.x > max.x) return {};
  const double step = std::ldexp(1.0, std::ilogb(std::max(reach_of(max - min) / 2, 1.0)));
  Vec3d middle;
  for (const auto axis : exact_axes) {
    // Adding zero turns -0 into 0.
    middle.*axis = to_float(std::round((min.*axis + max.*axis) / 2 / step) * step) + 0.0f;
  }
  return middle;
}

Vec3d Extent::origin(double unit) const {
  return is_away(unit) && rounding * unit > noticeable_rounding ? center() : Vec3d{};
}

MESHKILN_FLATTEN void MeshExtent::add(Vec3d position) {
  if (position == Vec3d{}) return;
  all.add(position);
  const bool is_beyond = reach_of(position) >= remote_distance;
  if (is_beyond) remote.add(position);
  remote_lead += is_beyond ? 1 : -1;
}

Vec3d MeshExtent::origin(double unit) const {
  if (all.is_away(unit) || remote_lead < 0) return all.origin(unit);
  // The end of a long model is not apart from the rest of it.
  const Vec3d middle = remote.origin(unit);
  const bool is_apart = reach_of(middle) - remote.reach_from(middle) >= 2 * remote_distance;
  return is_apart ? middle : Vec3d{};
}

std::vector<Vec3d> choose_origins(std::span<const MeshExtent> parts) {
  const Vec3d common = origin_of_all(parts);
  const double limit = common == Vec3d{} ? remote_distance : far_distance;
  std::vector<Vec3d> origins;
  origins.reserve(parts.size());
  for (const MeshExtent& part : parts)
    origins.push_back(part.all.reach_from(common) < limit ? common : part.origin());
  return origins;
}

bool may_be_far(std::span<const Vec3> positions, double unit) {
  const std::size_t step = positions.size() / far_samples + 1;
  double reach = 0;
  for (std::size_t i = 0; i < positions.size(); i += step)
    reach = std::max(reach, reach_of(to_vec3d(positions[i])));
  if (reach * unit < far_distance) return false;
  MeshExtent seen;
  for (std::size_t i = 0; i < positions.size(); i += step) seen.add(to_vec3d(positions[i]));
  return seen.all.is_away(unit) || seen.all.reach_from({}) * unit >= remote_distance;
}

MeshExtent extent_of(std::size_t count, const ExactPosition& exact) {
  MeshExtent extent;
  Poller poller(1 << 16);
  for (std::size_t i = 0; i < count; ++i) {
    poller.reach(i);
    extent.add(exact(i));
  }
  return extent;
}

void subtract_origin(std::span<Vec3> positions, const ExactPosition& exact, Vec3d origin) {
  if (origin == Vec3d{}) return;
  Poller poller(1 << 16);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    poller.reach(i);
    if (const Vec3d point = exact(i); is_on_a_map(point)) positions[i] = to_vec3(point - origin);
  }
}

Affine compose_affine(Vec3d place, const std::array<double, 4>& rotation, Vec3d scale) {
  const auto [x, y, z, w] = rotation;
  const double square = x * x + y * y + z * z + w * w;
  const double s = square > 0 ? 2 / square : 0;
  const Vec3d a =
      Vec3d{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)} * scale.x;
  const Vec3d b =
      Vec3d{s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)} * scale.y;
  const Vec3d c =
      Vec3d{s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)} * scale.z;
  return {a.x, a.y, a.z, 0, b.x, b.y, b.z, 0, c.x, c.y, c.z, 0, place.x, place.y, place.z, 1};
}

Affine to_affine(const Transform& transform) {
  const auto [place, turn, scale] = transform;
  return compose_affine(to_vec3d(place), {turn.x, turn.y, turn.z, turn.w}, to_vec3d(scale));
}

Vec3d transform_point(const Affine& matrix, Vec3d point) {
  const auto column = [&](std::size_t i) { return Vec3d{matrix[i], matrix[i + 1], matrix[i + 2]}; };
  return column(0) * point.x + column(4) * point.y + column(8) * point.z + column(12);
}

Affine with_translation(Affine matrix, Vec3d translation) {
  matrix[12] = translation.x;
  matrix[13] = translation.y;
  matrix[14] = translation.z;
  matrix[15] = 1;
  return matrix;
}

Affine without_inner(const Affine& matrix, const std::optional<Transform>& inner) {
  if (!inner) return matrix;
  const Quat q = inner->rotation;
  return multiply_affines(matrix, to_affine({.rotation = {q.x, q.y, q.z, -q.w}}));
}

bool has_far_nodes(const Scene& scene, double unit) {
  return std::ranges::any_of(scene.nodes, [&](const Node& node) {
    return reach_of(to_vec3d(node.transform.translation)) * unit >= far_distance;
  });
}

std::vector<Affine> local_affines(const Scene& scene) {
  std::vector<Affine> local;
  local.reserve(scene.nodes.size());
  for (const Node& node : scene.nodes) local.push_back(to_affine(node.transform));
  return local;
}

std::vector<Affine> world_affines(const Scene& scene, std::vector<Affine> local) {
  for (const NodeIndex node : depth_first(scene, parentless_nodes(scene))) {
    for (const NodeIndex child : scene[node].children)
      local[child.value] = multiply_affines(local[node.value], local[child.value]);
  }
  return local;
}

PoseByOrigins rest_pose_by_origins(const Scene& scene) {
  PoseByOrigins result{rest_pose(scene)};
  if (!has_far_nodes(scene)) return result;
  const std::vector<Affine> world = world_affines(scene, local_affines(scene));
  const std::vector<MeshExtent> places = drawn_places(scene, world);
  std::vector<Vec3d>& origins = result.origins = choose_origins(places);

  const Vec3d common = origin_of_all(places);
  for (const Skin& skin : scene.skins) {
    for (const NodeIndex joint : skin.joints) origins[joint.value] = common;
  }
  for (std::size_t i = 0; i < world.size(); ++i) {
    if (scene.nodes[i].skin) origins[i] = common;
    if (origins[i] != Vec3d{}) place_relative(result.pose.world[i], world[i], origins[i]);
  }
  return result;
}

RelativePose relative_rest_pose(const Scene& scene) {
  RelativePose result{rest_pose(scene)};
  if (!has_far_nodes(scene)) return result;
  const std::vector<Affine> world = world_affines(scene, local_affines(scene));
  result.origin = origin_of_all(drawn_places(scene, world));
  if (result.origin == Vec3d{}) return result;
  for (std::size_t i = 0; i < world.size(); ++i)
    place_relative(result.pose.world[i], world[i], result.origin);
  return result;
}

}  // namespace meshkiln
