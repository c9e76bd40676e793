#include "project/pack/scene_reach.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "meshkiln/pose.hpp"
#include "scene/hierarchy.hpp"

namespace meshkiln {
namespace {

/// A small turn of a camera or a light shows on all that it faces, so its tip is this many metres.
constexpr float sight_length = 10;

double largest_part(Vec3 v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); }

Vec3 axis_lengths(const Mat4& matrix) {
  return {length(transform_vector(matrix, {1, 0, 0})), length(transform_vector(matrix, {0, 1, 0})),
          length(transform_vector(matrix, {0, 0, 1}))};
}

void add_ball(Bounds& box, Vec3 center, float radius) {
  box.add(center - Vec3{radius, radius, radius});
  box.add(center + Vec3{radius, radius, radius});
}

Vec3 corner_of(const Bounds& box, unsigned i) {
  return {(i & 1) != 0 ? box.max.x : box.min.x, (i & 2) != 0 ? box.max.y : box.min.y,
          (i & 4) != 0 ? box.max.z : box.min.z};
}

class ReachSurvey {
 public:
  ReachSurvey(const Scene& scene, const NodeTree& tree)
      : scene_(scene),
        tree_(tree),
        order_(depth_first(scene, parentless_nodes(scene))),
        reach_{std::vector<NodeReach>(scene.nodes.size()),
               std::vector<MeshReach>(scene.meshes.size())},
        offsets_(scene.nodes.size()) {}

  void find_stretches() {
    for (const Clip& clip : scene_.clips) {
      for (const Channel& channel : clip.channels) note_extremes(channel);
    }
    for (const NodeIndex index : order_) {
      const Transform& rest = scene_[index].transform;
      NodeReach& node = reach_.nodes[index.value];
      node.own_stretch = std::max(node.own_stretch, largest_part(rest.scale));
      // What is always scaled to nothing is there for a game to show.
      if (node.own_stretch == 0) node.own_stretch = 1;
      const NodeIndex parent = tree_.parents[index.value];
      node.stretch = node.own_stretch * (parent ? reach_.nodes[parent.value].stretch : 1);
      offsets_[index.value] = std::max(offsets_[index.value], length(rest.translation));
    }
    std::vector<double> skins;
    for (const Skin& skin : scene_.skins) skins.push_back(stretch_of(skin));
    for (const NodeIndex index : order_) {
      const Node& node = scene_[index];
      if (!node.mesh) continue;
      double copies = node.instances.transforms.empty() ? 1 : 0;
      for (const Transform& copy : node.instances.transforms) {
        copies = std::max(copies, largest_part(copy.scale));
      }
      double& most = reach_.meshes[node.mesh.value].stretch;
      most = std::max({most, copies * reach_.nodes[index.value].stretch,
                       node.skin ? skins[node.skin.value] : 0});
    }
    for (MeshReach& mesh : reach_.meshes) mesh.stretch = mesh.stretch > 0 ? mesh.stretch : 1;
  }

  void find_boxes(float tip, float sight) {
    add_meshes();
    const Pose rest = rest_pose(scene_);
    for (std::size_t left = order_.size(); left > 0; --left) {
      const NodeIndex index = order_[left - 1];
      NodeReach& node = reach_.nodes[index.value];
      const bool sees = scene_[index].camera || scene_[index].light;
      if (node.box.empty() || sees) add_tip(index, rest, sees ? std::max(tip, sight) : tip);
      node.box.add(Vec3{});
      for (unsigned i = 0; i < 8; ++i) {
        node.radius = std::max(node.radius, node.stretch * length(corner_of(node.box, i)));
      }
      if (const NodeIndex parent = tree_.parents[index.value]) {
        NodeReach& above = reach_.nodes[parent.value];
        above.radius = std::max(above.radius, above.stretch * offsets_[index.value] + node.radius);
      }
    }
  }

  [[nodiscard]] SceneReach take() { return std::move(reach_); }

 private:
  void note_extremes(const Channel& channel) {
    const bool scales = channel.target == ChannelTarget::scale;
    if (!scales && channel.target != ChannelTarget::translation) return;
    const bool cubic = channel.interpolation == Interpolation::cubic;
    double& stretch = reach_.nodes[channel.node.value].own_stretch;
    float& offset = offsets_[channel.node.value];
    for (std::size_t i = cubic ? 3 : 0; i < channel.values.size(); i += cubic ? 9 : 3) {
      const Vec3 value{channel.values[i], channel.values[i + 1], channel.values[i + 2]};
      if (scales) {
        stretch = std::max(stretch, largest_part(value));
      } else {
        offset = std::max(offset, length(value));
      }
    }
  }

  [[nodiscard]] double stretch_of(const Skin& skin) const {
    double most = 0;
    for (std::size_t i = 0; i < skin.joints.size(); ++i) {
      most = std::max(most, reach_.nodes[skin.joints[i].value].stretch *
                                largest_part(axis_lengths(skin.inverse_bind[i])));
    }
    return most;
  }

  void add_meshes() {
    // For each mesh and skin, the box of the vertices that follow the node instead.
    std::map<std::pair<std::uint32_t, std::uint32_t>, Bounds> rigid;
    for (const NodeIndex index : order_) {
      const Node& node = scene_[index];
      if (!node.mesh) continue;
      const auto [place, is_new] = rigid.try_emplace({node.mesh.value, node.skin.value});
      if (is_new) place->second = add_mesh(node);
      if (place->second.empty()) continue;
      Bounds& box = reach_.nodes[index.value].box;
      if (node.instances.transforms.empty()) box.add(place->second);
      for (const Transform& copy : node.instances.transforms) {
        const Mat4 matrix = to_matrix(copy);
        for (unsigned i = 0; i < 8; ++i)
          box.add(transform_point(matrix, corner_of(place->second, i)));
      }
    }
  }

  Bounds add_mesh(const Node& node) {
    std::vector<double>& morphs = reach_.meshes[node.mesh.value].morphs;
    morphs.resize(scene_[node.mesh].morphs.size());
    Bounds rigid;
    for (const Primitive& primitive : scene_[node.mesh].primitives) {
      checkpoint();
      const View<Vec3> positions = primitive.positions();
      const Buffer<float> margins = morph_margins(primitive, morphs);
      if (node.skin && primitive.find(Semantic::joints) != nullptr) {
        add_skinned(primitive, scene_[node.skin], margins.span());
        continue;
      }
      for (std::size_t i = 0; i < positions.size(); ++i) add_ball(rigid, positions[i], margins[i]);
    }
    return rigid;
  }

  /// How far all morphs together can move each vertex. Raises `longest` to each morph's offsets.
  static Buffer<float> morph_margins(const Primitive& primitive, std::vector<double>& longest) {
    Buffer<float> margins(primitive.vertex_count(), 0.0f);
    for (std::size_t morph = 0; morph < primitive.targets.size(); ++morph) {
      const Attribute* offsets = find(primitive.targets[morph].attributes, Semantic::position);
      if (offsets == nullptr) continue;
      std::size_t i = 0;
      for (const Vec3 offset : offsets->stream.view<Vec3>()) {
        margins[i++] += length(offset);
        longest[morph] = std::max<double>(longest[morph], length(offset));
      }
    }
    return margins;
  }

  /// A skinned vertex is a mean of where its joints take it, so it strays no further than those.
  void add_skinned(const Primitive& primitive, const Skin& skin, std::span<const float> margins) {
    const View<Vec3> positions = primitive.positions();
    const auto pull = [&](std::size_t vertex, std::size_t joint) {
      if (joint >= skin.joints.size()) return;
      const Mat4& bind = skin.inverse_bind[joint];
      const double scale = margins[vertex] > 0 ? largest_part(axis_lengths(bind)) : 0;
      add_ball(reach_.nodes[skin.joints[joint].value].box, transform_point(bind, positions[vertex]),
               margins[vertex] * static_cast<float>(scale));
    };
    for (const Attribute& attribute : primitive.attributes) {
      if (attribute.semantic != Semantic::joints) continue;
      const View<Vec4> weight_set = primitive.weights(attribute.set);
      for (std::size_t i = 0; i < weight_set.size(); ++i) {
        const Joints joints = attribute.stream.view<Joints>()[i];
        const auto weights = std::bit_cast<std::array<float, 4>>(weight_set[i]);
        for (std::size_t k = 0; k < 4; ++k) {
          if (weights[k] > 0) pull(i, joints[k]);
        }
        if (attribute.set == 0 && weight_set[i] == Vec4{}) pull(i, joints[0]);
      }
    }
  }

  /// The last joint of a limb is taken to be as long as the one before it.
  void add_tip(NodeIndex index, const Pose& rest, float tip) {
    const Mat4& world = rest.world[index.value];
    const NodeIndex parent = tree_.parents[index.value];
    if (parent && scene_[index].children.empty() && scene_[parent].children.size() == 1) {
      const Vec3 bone = scene_[index].transform.translation;
      tip = std::max(tip, length(transform_vector(rest.world[parent.value], bone)));
    }
    NodeReach& node = reach_.nodes[index.value];
    const auto local = [&](float scale) {
      return static_cast<float>(tip / (scale > 0 ? scale : node.stretch));
    };
    const Vec3 scales = axis_lengths(world);
    const Vec3 half{local(scales.x), local(scales.y), local(scales.z)};
    node.box.add(Bounds{-half, half});
  }

  const Scene& scene_;
  const NodeTree& tree_;
  /// Parents first.
  std::vector<NodeIndex> order_;
  SceneReach reach_;
  /// The longest translation of each node.
  std::vector<float> offsets_;
};

}  // namespace

SceneReach reach_of(const Scene& scene, const NodeTree& tree, const PackOptions& options,
                    float unit) {
  const bool compresses = options.compress_clips && !scene.clips.empty();
  if (!options.quantize && !compresses) return {};
  reserve_memory(scene.nodes.size() * (sizeof(NodeReach) + 2 * sizeof(Mat4)));
  ReachSurvey survey(scene, tree);
  survey.find_stretches();
  if (compresses) survey.find_boxes(options.compress_clips->tip_length / unit, sight_length / unit);
  return survey.take();
}

}  // namespace meshkiln
