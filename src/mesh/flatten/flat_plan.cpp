#include "mesh/flatten/flat_plan.hpp"

#include <algorithm>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "core/try.hpp"
#include "mesh/used_vertices.hpp"

namespace meshkiln {
namespace {

/// About what is kept for a part while it is written.
constexpr std::size_t bytes_per_part = 512;

UsedVertices compact_vertices(const Primitive& primitive) {
  Buffer<std::uint32_t> indices = copy_indices(primitive.index_stream);
  Array<std::uint32_t> numbers = renumber(indices.span(), primitive.vertex_count());
  return {std::move(numbers), std::move(indices).share()};
}

void note_attributes(const Primitive& primitive, const FlattenOptions& options, FlatPlan& plan) {
  plan.normals |= options.normals && !primitive.normals().empty();
  plan.tangents |= options.tangents && !primitive.tangents().empty();
  plan.uvs |= options.uvs && !primitive.uvs(options.uv_set).empty();
  plan.colors |= options.colors && !primitive.colors().empty();
}

Result<void> check_size(const FlatPlan& plan, const Limits& limits) {
  const std::size_t indices = plan.indices[0] + plan.indices[1] + plan.indices[2];
  MESHKILN_CHECK(check_limit("elements", indices, std::min(limits.elements, Limits().elements)));
  const std::size_t widest = plan.tangents || plan.colors ? sizeof(Vec4) : sizeof(Vec3);
  return check_limit("decoded_bytes",
                     std::max({plan.vertices * widest, indices * sizeof(std::uint32_t),
                               plan.parts.size() * bytes_per_part}),
                     limits.decoded_bytes);
}

void append(PlannedPart planned, std::size_t copies, FlatPlan& plan) {
  FlatPart& part = planned.part;
  std::size_t& indices = plan.indices[corners_of(part.topology) - 1];
  part.first_index = static_cast<std::uint32_t>(indices);
  part.index_count = static_cast<std::uint32_t>(planned.used->indices.size() * copies);
  part.first_vertex = static_cast<std::uint32_t>(plan.vertices);
  part.vertex_count = static_cast<std::uint32_t>(planned.used->numbers.size() * copies);
  indices += planned.used->indices.size() * copies;
  plan.vertices += planned.used->numbers.size() * copies;
  plan.parts.push_back(std::move(planned));
}

}  // namespace

std::vector<NodeIndex> drawn_nodes(const Scene& scene, bool with_hidden) {
  std::vector<NodeIndex> drawn;
  std::vector<bool> hidden(scene.nodes.size());
  for (const NodeIndex index : default_nodes(scene)) {
    const Node& node = scene[index];
    if (with_hidden || (node.visible && !hidden[index.value])) {
      if (node.mesh) drawn.push_back(index);
    } else {
      for (const NodeIndex child : node.children) hidden[child.value] = true;
    }
  }
  return drawn;
}

Result<FlatPlan> plan_flatten(const Scene& scene, const FlattenOptions& options) {
  FlatPlan plan;
  std::vector<std::vector<std::shared_ptr<const UsedVertices>>> used(scene.meshes.size());
  for (const NodeIndex index : drawn_nodes(scene, options.hidden)) {
    const Node& node = scene[index];
    const std::vector<Primitive>& primitives = scene[node.mesh].primitives;
    auto& of_mesh = used[node.mesh.value];
    for (std::uint32_t i = 0; i < primitives.size(); ++i) {
      const Primitive& primitive = primitives[i];
      if (of_mesh.size() == i) {
        of_mesh.push_back(std::make_shared<const UsedVertices>(compact_vertices(primitive)));
        note_attributes(primitive, options, plan);
      }
      const FlatPart part{.node = index,
                          .primitive = i,
                          .material = material_of(scene, node, i),
                          .topology = primitive.topology};
      append({part, &primitive, of_mesh[i]},
             std::max<std::size_t>(node.instances.transforms.size(), 1), plan);
      MESHKILN_CHECK(check_size(plan, options.limits));
    }
  }
  return plan;
}

}  // namespace meshkiln
