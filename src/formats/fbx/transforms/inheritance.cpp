#include <algorithm>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"
#include "formats/fbx/animation/track.hpp"
#include "formats/fbx/import.hpp"
#include "meshkiln/details.hpp"
#include "scene/resample.hpp"

namespace meshkiln::fbx {
namespace {

/// Bounds the work for each node, however deep the hierarchy is.
constexpr std::size_t most_uneven_ancestors = 32;

bool is_uneven(Vector scale) {
  const double spread = std::max(std::abs(scale.x - scale.y), std::abs(scale.x - scale.z));
  return spread > 1e-5 * std::abs(scale.x);
}

/// What the takes do to a node.
struct Motion {
  std::vector<const Take*> scaled_in;
  bool turns = false;
};

std::vector<Motion> find_motions(const Import& import) {
  std::vector<Motion> motions(import.rig.nodes.size());
  for (const Take& take : import.takes) {
    for (const Binding& binding : take.bindings) {
      const NodeIndex node = import.rig.node_of[binding.object.value];
      if (!node) continue;
      Motion& motion = motions[node.value];
      for (const Part part : {rotation, pre_rotation, post_rotation}) {
        motion.turns = motion.turns || binding.property == part_names[part];
      }
      const bool is_listed = !motion.scaled_in.empty() && motion.scaled_in.back() == &take;
      if (binding.property == part_names[scaling] && !is_listed) motion.scaled_in.push_back(&take);
    }
  }
  return motions;
}

Result<bool> is_ever_uneven(const Import& import, const Placement& node, const Motion& motion) {
  if (is_uneven(node.rest[scaling])) return true;
  for (const Take* take : motion.scaled_in) {
    checkpoint();
    TrackReader reader(import.settings, *take);
    MESHKILN_TRY(const Track track, reader.read_part(node, scaling));
    Signal signal{.width = 3, .metric = Metric::relative, .tolerance = 1e-4};
    track.append_curves(signal.curves);
    bool uneven = false;
    signal.evaluate = [&](double time, double* value) {
      const Vector scale = track.at(time);
      uneven = uneven || is_uneven(scale);
      std::copy_n(&scale.x, 3, value);
    };
    MESHKILN_CHECK(resample(signal, reader.timeline(), import.context.options().limits.keys));
    if (uneven) return true;
  }
  return false;
}

/// Whether the node's rotation at rest takes each axis to an axis.
bool only_swaps_axes(const Placement& node) {
  const glm::dmat3 axes = to_axes(file_rotation(node, node.rest));
  const auto is_axis = [](Vector v) { return glm::dot(glm::abs(v), Vector(1)) < 1 + 1e-6; };
  return is_axis(axes[0]) && is_axis(axes[1]);
}

/// The uneven scales that the node passes on to a child that does not inherit plainly.
std::vector<NodeIndex> passed_on(const Rig& rig, NodeIndex index, bool uneven) {
  const Placement& node = rig[index];
  std::vector<NodeIndex> scales = node.uneven_above;
  if (node.inherit == Inherit::without_parent_scale) std::erase(scales, node.parent);
  if (uneven) scales.push_back(index);
  return scales;
}

}  // namespace

Result<void> plan_inheritance(Import& import) {
  Rig& rig = import.rig;
  std::vector<NodeIndex> parents;
  for (const NodeIndex node : rig.top_down) {
    if (rig[node].is_divided_by) parents.push_back(node);
  }
  if (parents.empty()) return {};
  const std::vector<Motion> motions = find_motions(import);
  std::vector<std::uint8_t> uneven(rig.nodes.size());
  MESHKILN_CHECK(parallel_try(import.executor, parents.size(), [&](std::size_t i) {
    return is_ever_uneven(import, rig[parents[i]], motions[parents[i].value]).map([&](bool found) {
      uneven[parents[i].value] = found ? 1 : 0;
    });
  }));

  std::size_t node_count = rig.nodes.size();
  for (const NodeIndex index : rig.top_down) {
    Placement& node = rig.nodes[index.value];
    if (!node.parent || node.inherit == Inherit::plainly) continue;
    node.uneven_above = passed_on(rig, node.parent, uneven[node.parent.value] != 0);
    if (node.uneven_above.size() > most_uneven_ancestors) {
      node.uneven_above.erase(node.uneven_above.begin());
      import.graph[node.object].record.warn(FeatureApproximated{
          .feature = "uneven scale inherited from over 32 ancestors", .replacement = "shear"});
    }
    if (!node.uneven_above.empty() && (motions[index.value].turns || !only_swaps_axes(node))) {
      node.helper = NodeIndex(node_count++);
    }
  }
  return {};
}

}  // namespace meshkiln::fbx
