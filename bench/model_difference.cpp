#include "model_difference.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <optional>
#include <set>

#include "meshkiln/pose.hpp"
#include "scene/deform.hpp"

namespace meshkiln::bench {
namespace {

/// Every drawn vertex. A normal or UV is empty where there is none, or no texture reads it.
struct Cloud {
  std::vector<Vec3> positions;
  std::vector<std::optional<Vec3>> normals;
  std::vector<std::optional<Vec3>> uvs;
};

template <class Visit>
void for_each_drawn(const Scene& scene, const Visit& visit) {
  for (const NodeIndex node : default_nodes(scene)) {
    if (!scene[node].mesh) continue;
    for (std::size_t i = 0; i < scene[scene[node].mesh].primitives.size(); ++i) visit(node, i);
  }
}

std::vector<Vec3> positions_in(const Scene& scene, const Pose& pose) {
  std::vector<Vec3> all;
  for_each_drawn(scene, [&](NodeIndex node, std::size_t primitive) {
    const std::vector<Vec3> posed = posed_positions(scene, pose, node, primitive);
    all.insert(all.end(), posed.begin(), posed.end());
  });
  return all;
}

std::optional<Vec3> seen_uv(const Material* material, const Primitive& primitive, std::size_t i) {
  if (material == nullptr || material->textures.empty()) return std::nullopt;
  const TextureBinding& binding = material->textures.front();
  if (primitive.uvs(binding.uv_set).empty()) return std::nullopt;
  const auto& [offset, rotation, scale] = binding.transform;
  const Vec2 uv = primitive.uvs(binding.uv_set)[i];
  const float u = uv.x * scale.x;
  const float v = uv.y * scale.y;
  return Vec3{std::cos(rotation) * u + std::sin(rotation) * v + offset.x,
              std::cos(rotation) * v - std::sin(rotation) * u + offset.y, 0};
}

Cloud cloud_of(const Scene& scene) {
  const Pose pose = rest_pose(scene);
  Cloud cloud{positions_in(scene, pose), {}, {}};
  for_each_drawn(scene, [&](NodeIndex index, std::size_t which) {
    const Node& node = scene[index];
    const Primitive& primitive = scene[node.mesh].primitives[which];
    const MaterialIndex material = material_of(scene, node, which);
    const std::vector<Mat4> palette =
        node.skin ? joint_palette(scene[node.skin], pose.world) : std::vector<Mat4>();
    const VertexSkinner skinner(primitive, palette);
    const View<Vec3> normals = primitive.normals();
    const std::size_t count = primitive.vertex_count();
    const Array<Transform>& instances = node.instances.transforms;
    for (std::size_t k = 0; k < count * std::max<std::size_t>(instances.size(), 1); ++k) {
      Mat4 matrix = skinner ? skinner.matrix(k % count) : pose.world[index.value];
      if (!instances.empty()) matrix = matrix * to_matrix(instances[k / count]);
      std::optional<Vec3>& normal = cloud.normals.emplace_back();
      if (!normals.empty()) {
        normal = normalize(transform_vector(normal_matrix(matrix), normals[k % count]));
      }
      cloud.uvs.push_back(seen_uv(material ? &scene[material] : nullptr, primitive, k % count));
    }
  });
  return cloud;
}

/// For each of `points`, those of `among` within `radius`, or else the nearest.
std::vector<std::vector<std::size_t>> neighbours_of(const std::vector<Vec3>& points,
                                                    const std::vector<Vec3>& among, float radius) {
  const auto cell_of = [&](Vec3 p) {
    return std::array{std::floor(double{p.x} / radius), std::floor(double{p.y} / radius),
                      std::floor(double{p.z} / radius)};
  };
  std::multimap<std::array<double, 3>, std::size_t> cells;
  for (std::size_t i = 0; i < among.size(); ++i) cells.emplace(cell_of(among[i]), i);
  std::vector<std::vector<std::size_t>> all;
  for (const Vec3 point : points) {
    std::vector<std::size_t>& found = all.emplace_back();
    const auto [x, y, z] = cell_of(point);
    for (int column = 0; column < 9; ++column) {
      const int dx = column % 3 - 1;
      const int dy = column / 3 - 1;
      const auto end = cells.upper_bound({x + dx, y + dy, z + 1});
      for (auto at = cells.lower_bound({x + dx, y + dy, z - 1}); at != end; ++at) {
        if (length(among[at->second] - point) <= radius) found.push_back(at->second);
      }
    }
    if (!found.empty() || among.empty()) continue;
    const auto nearest =
        std::ranges::min_element(among, {}, [&](Vec3 p) { return length(p - point); });
    found.push_back(static_cast<std::size_t>(nearest - among.begin()));
  }
  return all;
}

/// The largest distance from a value to the nearest among those of its vertex's neighbours.
template <class Value>
double worst_of(const std::vector<Value>& values, const std::vector<Value>& among,
                const std::vector<std::vector<std::size_t>>& neighbours) {
  float worst = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::optional<Vec3> value = values[i];
    std::optional<float> best;
    for (const std::size_t k : neighbours[i]) {
      const std::optional<Vec3> other = among[k];
      if (!value || !other) continue;
      best = std::min(best.value_or(Bounds::infinity), length(*value - *other));
    }
    worst = std::max(worst, best.value_or(0));
  }
  return worst;
}

/// The nodes whose names are theirs alone.
std::map<std::string, std::size_t> named_nodes(const Scene& scene) {
  std::map<std::string, std::size_t> nodes;
  std::set<std::string> repeated{""};
  for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
    if (!nodes.emplace(scene.nodes[i].name, i).second) repeated.insert(scene.nodes[i].name);
  }
  for (const std::string& name : repeated) nodes.erase(name);
  return nodes;
}

}  // namespace

Difference difference_of(const Scene& source, const Scene& copy) {
  const Cloud before = cloud_of(source);
  const Cloud after = cloud_of(copy);
  const float radius = std::max(length(world_bounds(source).size()) / 4096, 1e-20f);
  const auto neighbours = neighbours_of(after.positions, before.positions, radius);
  const double chord = worst_of(after.normals, before.normals, neighbours);
  Difference worst{.position = worst_of(after.positions, before.positions, neighbours),
                   .normal_degrees = 360 / std::numbers::pi * std::asin(std::min(chord / 2, 1.0)),
                   .uv = worst_of(after.uvs, before.uvs, neighbours)};

  const auto old_nodes = named_nodes(source);
  const auto new_nodes = named_nodes(copy);
  for (const Clip& clip : source.clips) {
    const auto twin = std::ranges::find(copy.clips, clip.name, &Clip::name);
    const std::size_t moments = clip.duration() == 0 ? 1 : 200 / source.clips.size() + 2;
    for (std::size_t i = 1; i <= moments; ++i) {
      // The golden ratio spreads them evenly, and off the frames.
      const auto time = static_cast<float>(
          std::fmod(static_cast<double>(i) * std::numbers::phi, 1) * clip.duration());
      const Pose old_pose = pose_at(source, clip, time);
      const Pose new_pose = twin != copy.clips.end() ? pose_at(copy, *twin, time) : rest_pose(copy);
      worst.pose = std::max(worst.pose, worst_of(positions_in(copy, new_pose),
                                                 positions_in(source, old_pose), neighbours));
      for (const auto& [name, node] : new_nodes) {
        if (!old_nodes.contains(name)) continue;
        worst.pose = std::max<double>(
            worst.pose, length(transform_point(new_pose.world[node], {}) -
                               transform_point(old_pose.world[old_nodes.at(name)], {})));
      }
    }
  }
  return worst;
}

}  // namespace meshkiln::bench
