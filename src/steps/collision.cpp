#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "core/warnings.hpp"
#include "meshkiln/details.hpp"
#include "scene/hierarchy.hpp"
#include "scene/level_names.hpp"
#include "steps/convex_hull.hpp"
#include "steps/fit_shape.hpp"
#include "steps/simplify.hpp"
#include "steps/step.hpp"

namespace meshkiln {
namespace {

using step::Shell;

CollisionShape shape_from(Collision kind, Shell shell) {
  return {
      .kind = kind, .positions = std::move(shell.positions), .indices = std::move(shell.indices)};
}

Shell simplified_shell(const Shell& shell, const CollisionOptions& options) {
  const Vec3 size = step::bounds_around(shell.positions.span()).size();
  const step::Goal goal{options.ratio, options.max_error * std::max({size.x, size.y, size.z})};
  const Lod kept =
      step::simplify_measured(shell.indices, Stream::of(shell.positions), goal, serial_executor());
  return step::welded_shell(shell.positions.span(), kept.indices.span());
}

/// A `mesh` in place of a hull without volume, and `none` without triangles. `generating` is null
/// for an authored shape.
CollisionShape make_shape(const Shell& shell, Collision kind, const CollisionOptions* generating) {
  if (shell.indices.empty()) return {};
  if (kind == Collision::box) return step::fit_box(shell);
  if (kind == Collision::sphere) return step::fit_sphere(shell);
  if (kind == Collision::capsule) return step::fit_capsule(shell);
  if (kind == Collision::convex) {
    const auto most = generating != nullptr ? generating->max_vertices : step::most_hull_vertices;
    if (auto hull = step::convex_hull(shell.positions.span(), most)) return shape_from(kind, *hull);
  }
  return shape_from(Collision::mesh,
                    generating != nullptr ? simplified_shell(shell, *generating) : shell);
}

Diagnostic shape_shortfall(const Scene& scene, NodeIndex node, Collision made) {
  const std::string name(name_to_mark_by(scene, scene[node]));
  Diagnostic warning =
      made == Collision::none
          ? diagnose(
                FeatureDropped{fmt::format("the collision shape of '{}', which has no area", name)})
          : diagnose(FeatureApproximated{
                fmt::format("the convex hull of '{}', which is flat", name), "a triangle mesh"});
  warning.where.pointer = fmt::format("/nodes/{}", node.value);
  warning.hint = "give the mesh some thickness, or model a collision mesh that has some";
  return warning;
}

/// Fills in shapes that have only their kind. Nodes that draw one mesh alike share the work.
NodeShapes make_shapes(const Scene& scene, std::vector<NodeShape> shapes,
                       const CollisionOptions* generating, const Executor& executor) {
  if (shapes.empty()) return {};
  const std::vector<Mat4> world = world_transforms(scene);
  std::map<std::tuple<MeshIndex, NodeIndex, Collision>, std::size_t> known;
  std::vector<NodeShape> jobs;
  std::vector<std::size_t> sizes;
  std::vector<std::size_t> job_of;
  for (const NodeShape& each : shapes) {
    const Node& node = scene[each.node];
    const auto [entry, is_new] = known.try_emplace(
        {node.mesh, node.skin ? each.node : NodeIndex(), each.shape.kind}, jobs.size());
    job_of.push_back(entry->second);
    if (!is_new) continue;
    jobs.push_back(each);
    sizes.push_back(0);
    for (const Primitive& part : scene[node.mesh].primitives)
      sizes.back() += part.index_stream.count;
  }
  run_sized(executor, sizes, TaskKind::serial, [&](std::size_t i) {
    jobs[i].shape =
        make_shape(step::surface_of(scene, jobs[i].node, world), jobs[i].shape.kind, generating);
  });

  NodeShapes result;
  Warnings warnings;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    const NodeShape& job = jobs[job_of[i]];
    if (job.node == shapes[i].node && job.shape.kind != shapes[i].shape.kind) {
      warnings.add(shape_shortfall(scene, job.node, job.shape.kind));
    }
    if (job.shape.kind != Collision::none) result.shapes.push_back({shapes[i].node, job.shape});
  }
  result.warnings = warnings.take();
  return result;
}

/// With "Rock" for "Rock_LOD0".
std::set<std::string> names_of_drawn_nodes(const Scene& scene) {
  std::set<std::string> names;
  for (const Node& node : scene.nodes) {
    if (!node.mesh || node.collision != Collision::none) continue;
    const std::string_view name = name_to_mark_by(scene, node);
    names.emplace(name);
    if (const auto level = level_named(name)) names.insert(level->object);
  }
  return names;
}

/// What collision meshes are named after: "Wall" for "UCX_Wall" and "Wall-colonly", and for
/// "UCX_Wall_02" unless there is a "Wall_02".
std::set<std::string_view> names_with_collision(const Scene& scene) {
  const std::set<std::string> drawn = names_of_drawn_nodes(scene);
  std::set<std::string_view> names;
  for (const Node& node : scene.nodes) {
    const std::string_view name = name_to_mark_by(scene, node);
    if (node.collision == Collision::none || name.size() <= 4) continue;
    const bool has_prefix = name[0] == 'U' && name[3] == '_';
    const std::string_view stem = has_prefix ? name.substr(4) : name.substr(0, name.rfind('-'));
    names.insert(stem);
    if (drawn.contains(std::string(stem))) continue;
    const std::size_t last = stem.find_last_not_of("0123456789");
    if (last < stem.size() && (stem[last] == '_' || stem[last] == '.')) {
      names.insert(stem.substr(0, last));
    }
  }
  names.erase("");
  return names;
}

std::vector<NodeIndex> nodes_without_collision(const Scene& scene) {
  const std::set<std::string_view> named = names_with_collision(scene);
  const auto is_shape = [&](NodeIndex node) { return scene[node].collision != Collision::none; };
  const auto has_triangles = [](const Primitive& part) { return part.triangle_count() != 0; };
  std::vector<bool> hidden(scene.nodes.size());
  std::vector<NodeIndex> nodes;
  for (const NodeIndex index : depth_first(scene, parentless_nodes(scene))) {
    const Node& node = scene[index];
    if (!node.visible || hidden[index.value]) {
      for (const NodeIndex child : node.children) hidden[child.value] = true;
      continue;
    }
    if (!node.mesh || is_shape(index) || std::ranges::any_of(node.children, is_shape)) continue;
    const std::string_view name = name_to_mark_by(scene, node);
    const auto level = level_named(name);
    if (named.contains(name) || (level && named.contains(level->object))) continue;
    if (std::ranges::any_of(scene[node.mesh].primitives, has_triangles)) nodes.push_back(index);
  }
  std::sort(nodes.begin(), nodes.end());
  return nodes;
}

}  // namespace

NodeShapes step::build_collision(const Scene& scene, const CollisionOptions& options,
                                 const Executor& executor) {
  const Collision kind =
      options.shape == GeneratedShape::mesh ? Collision::mesh : Collision::convex;
  std::vector<NodeShape> shapes;
  for (const NodeIndex node : nodes_without_collision(scene)) shapes.push_back({node, {kind}});
  return make_shapes(scene, std::move(shapes), &options, executor);
}

Result<NodeShapes> build_collision(const Scene& scene, const CollisionOptions& options,
                                   const Executor* executor) {
  return guarded([&]() -> Result<NodeShapes> {
    MESHKILN_CHECK(validate({.collision = options}));
    return step::build_collision(scene, options, executor_or_default(executor));
  });
}

Result<NodeShapes> authored_collision(const Scene& scene, const Executor* executor) {
  return guarded([&]() -> Result<NodeShapes> {
    std::vector<NodeShape> shapes;
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
      const Node& node = scene.nodes[i];
      if (node.mesh && node.collision != Collision::none) {
        shapes.push_back({NodeIndex(i), {node.collision}});
      }
    }
    return make_shapes(scene, std::move(shapes), nullptr, executor_or_default(executor));
  });
}

Result<void> add_collision_nodes(Scene& scene, std::span<const NodeShape> shapes) {
  return step::atomically<void>(scene, {}, [&](Scene& copy) -> Result<void> {
    std::map<std::pair<const Vec3*, const std::uint32_t*>, MeshIndex> meshes;
    for (const auto& [parent, shape] : shapes) {
      if (parent.value >= scene.nodes.size() || shape.indices.empty()) {
        return fail(InvalidArgument{"shapes", fmt::format("one for node {}", parent.value),
                                    "hulls or meshes for nodes of the scene"});
      }
      const std::string name =
          fmt::format(fmt::runtime(shape.kind == Collision::convex ? "UCX_{}" : "{}-colonly"),
                      name_to_mark_by(scene, scene[parent]));
      MeshIndex& mesh = meshes[{shape.positions.data(), shape.indices.data()}];
      if (!mesh) {
        const Primitive primitive{.attributes = {{.stream = Stream::of(shape.positions)}},
                                  .index_stream = Stream::of(shape.indices)};
        mesh = copy.add(Mesh{.name = name, .primitives = {primitive}});
      }
      const NodeIndex child = copy.add(Node{.name = name,
                                            .mesh = mesh,
                                            .instances = scene[parent].instances,
                                            .visible = false,
                                            .collision = shape.kind});
      copy[parent].children.push_back(child);
    }
    return validate(copy);
  });
}

}  // namespace meshkiln
