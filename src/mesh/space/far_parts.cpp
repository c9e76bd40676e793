#include "mesh/space/far_parts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <span>

#include "core/budget.hpp"
#include "core/portable_math.hpp"
#include "scene/hierarchy.hpp"

namespace meshkiln {
namespace {

/// How much a transform lengthens things at most.
double magnification_of(const Affine& m) {
  return std::max({portable::hypot(m[0], m[1], m[2]), portable::hypot(m[4], m[5], m[6]),
                   portable::hypot(m[8], m[9], m[10])});
}

class FarPlacer {
 public:
  FarPlacer(Scene& scene, const FarParts& parts) : scene_(scene), parts_(parts) {}

  void run() {
    const auto memory = count_memory(scene_.nodes.size() * (sizeof(State) + 3 * sizeof(Affine)));
    find_duties();
    free_far_meshes();
    exact_ = local_affines(scene_);
    for (const auto& [node, transform] : parts_.transforms) exact_[node.value] = transform;
    if (!measure() && parts_.mesh_origins.empty() && parts_.offset == Vec3d{}) return;

    const std::vector<NodeIndex> roots = parentless_nodes(scene_);
    const std::vector<NodeIndex> order = depth_first(scene_, roots);
    for (std::size_t i = order.size(); i-- > 0;) choose_pivot(order[i]);
    checkpoint();
    place_roots(roots);
    for (const NodeIndex node : order) {
      const State& state = states_[node.value];
      std::vector<NodeIndex> children = std::move(scene_[node].children);
      place(children, state.pivot, state.unit);
      follow_carriers(children);
      scene_[node].children = std::move(children);
    }
    for (Clip& clip : scene_.clips) {
      for (Channel& channel : clip.channels) move_keys(channel);
    }
  }

 private:
  struct State {
    /// Its pivot has a meaning, and must stay.
    bool is_pinned = false;
    bool has_translation_keys = false;
    /// It or a node below it has a mesh.
    bool draws = false;
    /// Metres in one of its own units.
    double unit = 1;
    /// The point of its old space that becomes its zero.
    Vec3d pivot{};
    /// Set if its translation has changed.
    std::optional<Vec3> old_translation{};
    /// What is added to its translation.
    Vec3d shift{};
    /// Its new parent, if it gets one.
    NodeIndex carrier{};
  };

  [[nodiscard]] Vec3d origin_of(MeshIndex mesh) const {
    return mesh.value < parts_.mesh_origins.size() ? parts_.mesh_origins[mesh.value] : Vec3d{};
  }

  void find_duties() {
    for (const Node& node : scene_.nodes) {
      states_.push_back(
          {.is_pinned = node.camera || node.light || !node.instances.transforms.empty()});
    }
    for (const Skin& skin : scene_.skins) {
      for (const NodeIndex joint : skin.joints) states_[joint.value].is_pinned = true;
    }
    for (const Clip& clip : scene_.clips) {
      for (const Channel& channel : clip.channels) {
        using enum ChannelTarget;
        if (channel.target == translation) states_[channel.node.value].has_translation_keys = true;
        if (channel.target == rotation || channel.target == scale)
          states_[channel.node.value].is_pinned = true;
      }
    }
  }

  /// Moves each mesh that has an origin from a pinned node to a new child of it.
  void free_far_meshes() {
    std::vector<NodeIndex> holders(scene_.nodes.size());
    for (std::size_t i = 0; i < holders.size(); ++i) {
      Node& node = scene_.nodes[i];
      if (!states_[i].is_pinned || origin_of(node.mesh) == Vec3d{}) continue;
      reserve_memory(sizeof(Node));
      holders[i] = node.children.emplace_back(scene_.nodes.size());
      scene_.add(Node{.mesh = std::exchange(node.mesh, {}),
                      .materials = std::exchange(node.materials, {}),
                      .morph_weights = std::exchange(node.morph_weights, {})});
    }
    states_.resize(scene_.nodes.size());
    for (Clip& clip : scene_.clips) {
      for (Channel& channel : clip.channels) {
        if (channel.target == ChannelTarget::weights && holders[channel.node.value])
          channel.node = holders[channel.node.value];
      }
    }
  }

  /// Finds each node's unit. Returns whether the floats put any noticeably out of place.
  bool measure() {
    const std::vector<Affine> exact = world_affines(scene_, exact_);
    const std::vector<Affine> rounded = world_affines(scene_, local_affines(scene_));
    double error = 0;
    for (std::size_t i = 0; i < exact.size(); ++i) {
      states_[i].unit = parts_.unit * magnification_of(exact[i]);
      error = std::max(error, reach_of(translation_of(exact[i]) - translation_of(rounded[i])));
    }
    return error * parts_.unit > noticeable_rounding;
  }

  /// Where a node's pivot lies in the old space of its parent.
  [[nodiscard]] Vec3d anchor_of(NodeIndex node) const {
    return transform_point(exact_[node.value], states_[node.value].pivot);
  }

  /// Its children have theirs. Those with meshes decide, since a camera may stand anywhere.
  void choose_pivot(NodeIndex index) {
    const Node& node = scene_[index];
    State& state = states_[index.value];
    const auto draws = [&](NodeIndex child) { return states_[child.value].draws; };
    state.draws = node.mesh || std::ranges::any_of(node.children, draws);
    state.pivot = origin_of(node.mesh);
    if (node.mesh || state.is_pinned) return;
    Extent held;
    for (const NodeIndex child : node.children) {
      if (draws(child) == state.draws) held.add(anchor_of(child));
    }
    if (held.is_away(state.unit)) state.pivot = held.center();
  }

  /// Whether it only shifts its children, as a carrier from an earlier call does.
  [[nodiscard]] bool is_bare(NodeIndex index) const {
    const Node& node = scene_[index];
    const State& state = states_[index.value];
    return node.name.empty() && !node.mesh && !node.children.empty() && !state.is_pinned &&
           !state.has_translation_keys &&
           node.transform == Transform{.translation = node.transform.translation};
  }

  void set_translation(NodeIndex node, Vec3d translation) {
    State& state = states_[node.value];
    state.shift = translation - translation_of(exact_[node.value]);
    Vec3& stored = scene_[node].transform.translation;
    if (state.shift == Vec3d{} && stored == to_vec3(translation)) return;
    state.old_translation = std::exchange(stored, to_vec3(translation));
  }

  /// Gives siblings their translations from `zero`, and carriers to those that need one.
  void place(std::span<const NodeIndex> siblings, Vec3d zero, double unit) {
    constexpr double negligible_rounding = noticeable_rounding / 8;
    std::vector<NodeIndex> distant;
    Extent all;
    for (const NodeIndex node : siblings) {
      State& state = states_[node.value];
      const Vec3d wanted = anchor_of(node) - zero;
      const bool is_lossy = rounding_of(wanted) * unit > negligible_rounding;
      if (reach_of(wanted) * unit < far_distance || !(is_lossy || state.has_translation_keys)) {
        set_translation(node, wanted);
      } else if (is_bare(node)) {
        const Vec3d held = to_vec3d(to_vec3(wanted));
        state.pivot = state.pivot + (held - wanted);
        set_translation(node, held);
      } else {
        distant.push_back(node);
        all.add(wanted);
      }
    }

    const Vec3d common = all.center();
    std::map<std::array<double, 3>, NodeIndex> carriers;
    for (const NodeIndex node : distant) {
      const Vec3d wanted = anchor_of(node) - zero;
      const bool is_near = reach_of(wanted - common) * unit < far_distance / 2;
      const Vec3d origin = is_near ? common : Extent{wanted, wanted}.center();
      NodeIndex& carrier = carriers[{origin.x, origin.y, origin.z}];
      if (!carrier) {
        reserve_memory(sizeof(Node));
        carrier = scene_.add(Node{.transform = {.translation = to_vec3(origin)}});
      }
      scene_[carrier].children.push_back(node);
      states_[node.value].carrier = carrier;
      set_translation(node, wanted - origin);
    }
  }

  /// Each carrier takes the place of its first child.
  void follow_carriers(std::vector<NodeIndex>& nodes) const {
    for (NodeIndex& node : nodes) {
      if (const NodeIndex carrier = states_[node.value].carrier)
        node = scene_[carrier].children.front() == node ? carrier : NodeIndex();
    }
    std::erase(nodes, NodeIndex());
  }

  /// Roots share a carrier only if the same root lists hold them.
  void place_roots(const std::vector<NodeIndex>& roots) {
    for (const std::vector<NodeIndex>& group : group_by_root_lists(scene_, roots))
      place(group, Vec3d{} - parts_.offset, parts_.unit);
    for (RootList& list : scene_.root_lists) follow_carriers(list.nodes);
  }

  /// A key that holds the rounded rest value gets the exact one.
  void move_keys(Channel& channel) const {
    if (channel.target != ChannelTarget::translation) return;
    const State& state = states_[channel.node.value];
    if (!state.old_translation) return;
    if (parts_.derives_keys) count_derived(channel.values.size() * sizeof(float));
    reserve_memory(channel.values.size() * sizeof(float));
    const Vec3 rest = scene_[channel.node].transform.translation;
    const auto move = [](float& value, float before, float after, double shift) {
      value = value == before ? after : to_float(value + shift);
    };
    std::vector<float> values(channel.values.begin(), channel.values.end());
    const bool is_cubic = channel.interpolation == Interpolation::cubic;
    for (std::size_t i = is_cubic ? 3 : 0; i + 2 < values.size(); i += is_cubic ? 9 : 3) {
      move(values[i], state.old_translation->x, rest.x, state.shift.x);
      move(values[i + 1], state.old_translation->y, rest.y, state.shift.y);
      move(values[i + 2], state.old_translation->z, rest.z, state.shift.z);
    }
    channel.values = Array<float>(std::move(values));
  }

  Scene& scene_;
  const FarParts& parts_;
  /// These have an entry for each node but the carriers.
  std::vector<State> states_;
  std::vector<Affine> exact_;
};

}  // namespace

void place_far_parts(Scene& scene, const FarParts& parts) {
  if (parts.mesh_origins.empty() && parts.transforms.empty() && parts.offset == Vec3d{}) return;
  FarPlacer(scene, parts).run();
}

}  // namespace meshkiln
