#include "formats/fbx/transforms/rig.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "core/try.hpp"

namespace meshkiln::fbx {
namespace {

/// Children that ignore a scale divide by it, so it must not quite be zero.
Vector invertible(Vector scale) {
  constexpr double least = 1e-6;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(scale[axis]) < least) scale[axis] = std::copysign(least, scale[axis]);
  }
  return scale;
}

Vector uneven_scale(const Placement& node, const ScalingOf& scaling_of) {
  Vector scale(1);
  for (const NodeIndex above : node.uneven_above) scale *= invertible(scaling_of(above));
  return scale;
}

/// Version 6 lists the exporter's viewport cameras among the models, attached to nothing.
bool is_editor_furniture(const Graph& graph, ObjectId id) {
  const Object& model = graph[id];
  return graph.document().version() < 7000 && graph.sources(id).empty() &&
         (model.type == "CameraSwitcher" ||
          (model.type == "Camera" && model.name.starts_with("Producer ")));
}

Placement read_placement(const Graph& graph, ObjectId id) {
  const Properties properties = graph.properties(id);
  const auto vector = [&](std::string_view name, double fallback) {
    return to_vector(properties.triple(name, {fallback, fallback, fallback}));
  };
  Placement node;
  node.object = id;
  node.attribute = graph.first_source(id, Kind::attribute);
  if (!node.attribute) node.attribute = id;
  for (std::size_t part = 0; part < part_count; ++part) {
    node.rest[part] = vector(part_names[part], part == scaling ? 1 : 0);
  }
  node.pre_turn = from_euler(node.rest[pre_rotation]);
  node.post_turn = from_euler(node.rest[post_rotation]);
  node.rotation_active = properties.integer("RotationActive", 1) != 0 &&
                         properties.integer("RotationSpaceForLimitOnly", 0) == 0;
  if (const std::int64_t order = properties.integer("RotationOrder", 0);
      node.rotation_active && order >= 0 && order < 6) {
    node.order = static_cast<RotationOrder>(order);
  }
  if (const std::int64_t mode = properties.integer("InheritType", 1); mode >= 0 && mode < 3) {
    node.inherit = static_cast<Inherit>(mode);
  }
  node.geometric =
      compose(vector("GeometricTranslation", 0), from_euler(vector("GeometricRotation", 0)),
              vector("GeometricScaling", 1));
  node.visible = properties.number("Visibility", 1) != 0;
  node.extras = properties.user_json();
  return node;
}

NodeIndex find_parent(const Graph& graph, const Rig& rig, ObjectId id) {
  for (const Link& link : graph.destinations(id)) {
    const NodeIndex parent = rig.node_of[link.object.value];
    if (parent && link.property.empty()) return parent;
  }
  return {};
}

Result<void> sort_top_down(const Graph& graph, Rig& rig) {
  enum class State : std::uint8_t { waiting, on_path, placed };
  std::vector<State> states(rig.nodes.size(), State::waiting);
  std::vector<NodeIndex> path;
  for (std::size_t start = 0; start < rig.nodes.size(); ++start) {
    NodeIndex node(start);
    for (; node && states[node.value] == State::waiting; node = rig[node].parent) {
      states[node.value] = State::on_path;
      path.push_back(node);
    }
    if (node && states[node.value] == State::on_path) {
      const ObjectId object = rig[node].object;
      return fail(Code::invalid_hierarchy,
                  fmt::format("the model '{}' is its own ancestor", printable(graph.name(object))),
                  graph[object].record.where());
    }
    for (; !path.empty(); path.pop_back()) {
      states[path.back().value] = State::placed;
      rig.top_down.push_back(path.back());
    }
  }
  return {};
}

}  // namespace

Basis::Basis(const glm::dmat3& swapped, double factor)
    : axes(swapped), scale(factor), turn(to_rotation(swapped * glm::determinant(swapped))) {}

Rotation file_rotation(const Placement& node, const Parts& parts) {
  Rotation turn = from_euler(parts[rotation], node.order);
  if (!node.rotation_active) return turn;
  const auto turn_of = [&](Part part, const Rotation& at_rest) {
    return parts[part] == node.rest[part] ? at_rest : from_euler(parts[part]);
  };
  if (parts[pre_rotation] != Vector(0)) turn = turn_of(pre_rotation, node.pre_turn) * turn;
  if (parts[post_rotation] != Vector(0))
    turn *= glm::conjugate(turn_of(post_rotation, node.post_turn));
  return turn;
}

// FBX's chain, T Roff Rp Rpre R Rpost' Rp' Soff Sp S Sp', has one rotation after one scale, so all
// of its pivots and offsets fold into the translation.
Vector Rig::local_translation(NodeIndex node, const Parts& parts) const {
  Vector moved = parts[translation] + parts[rotation_offset] + parts[rotation_pivot];
  const Vector arm =
      parts[scaling_offset] + parts[scaling_pivot] * (1.0 - parts[scaling]) - parts[rotation_pivot];
  if (arm != Vector(0)) moved += file_rotation((*this)[node], parts) * arm;
  const Basis& above = basis_above(node);
  return above.axes * moved * above.scale;
}

Rotation Rig::local_rotation(NodeIndex node, const Parts& parts) const {
  const Placement& self = (*this)[node];
  return basis_above(node).turn * file_rotation(self, parts) * glm::conjugate(self.basis.turn);
}

// The other two ways to inherit want `inverse(parent's scale) * rotation * inherited scale * own
// scale`. Even scales commute with the rotation, so only the uneven ones need undoing first.
Vector Rig::local_scale(NodeIndex node, const ScalingOf& scaling_of) const {
  const Placement& self = (*this)[node];
  Vector scale = scaling_of(node);
  if (self.is_divided_by) scale = invertible(scale);
  if (self.inherit == Inherit::without_parent_scale && self.parent) {
    scale /= invertible(scaling_of(self.parent));
  }
  if (!self.uneven_above.empty()) {
    const Vector uneven = uneven_scale(self, scaling_of);
    scale *= uneven;
    if (!self.helper) {
      // The rotation only swaps axes, so the scale can be undone after it.
      const glm::dmat3 axes = to_axes(file_rotation(self, self.rest));
      for (int axis = 0; axis < 3; ++axis) scale[axis] /= glm::dot(axes[axis] * axes[axis], uneven);
    }
  }
  return self.basis.reorder(scale) * (basis_above(node).scale / self.basis.scale);
}

Vector Rig::helper_scale(NodeIndex node, const ScalingOf& scaling_of) const {
  return basis_above(node).reorder(1.0 / uneven_scale((*this)[node], scaling_of));
}

std::vector<NodeIndex> Rig::scale_sources(NodeIndex node) const {
  const Placement& self = (*this)[node];
  std::vector<NodeIndex> sources{node};
  sources.insert(sources.end(), self.uneven_above.begin(), self.uneven_above.end());
  if (self.inherit == Inherit::without_parent_scale && self.parent &&
      sources.back() != self.parent) {
    sources.push_back(self.parent);
  }
  return sources;
}

Result<Rig> read_rig(const Graph& graph, const Settings& settings, const Executor& executor) {
  std::vector<ObjectId> models = graph.all(Kind::model);
  std::erase_if(models, [&](ObjectId id) { return is_editor_furniture(graph, id); });
  MESHKILN_CHECK(check_limit("nodes", models.size(), graph.document().limits().nodes));
  reserve_memory(models.size() * sizeof(Placement));
  Rig rig;
  rig.node_of.resize(graph.size());
  rig.nodes.resize(models.size());
  parallel_ranges(executor, models.size(), models_per_task, [&](std::size_t i, std::size_t end) {
    for (; i < end; ++i) {
      rig.node_of[models[i].value] = NodeIndex(i);
      rig.nodes[i] = read_placement(graph, models[i]);
    }
  });
  for (Placement& node : rig.nodes) {
    node.parent = find_parent(graph, rig, node.object);
    if (node.parent && node.inherit != Inherit::plainly) {
      rig.nodes[node.parent.value].is_divided_by = true;
    }
  }
  MESHKILN_CHECK(sort_top_down(graph, rig));
  choose_bases(graph, settings, rig);
  return rig;
}

}  // namespace meshkiln::fbx
