// A vertex's error is bounded through the box that it lies in, so a pose costs as much as its
// joints, however many vertices they move.

#include <algorithm>
#include <array>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "save/gltf/compress/parts.hpp"
#include "scene/deform.hpp"
#include "scene/hierarchy.hpp"

namespace meshkiln::gltf {
namespace {

/// Three rows of four. Doubles, since two poses far from zero differ by less than a float's step.
struct Affine {
  std::array<double, 12> m{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
};

Affine operator*(const Affine& first, const Mat4& second) {
  Affine product;
  const double* a = first.m.data();
  const float* b = second.m.data();
  double* out = product.m.data();
  for (std::size_t row = 0; row < 12; row += 4) {
    for (std::size_t c = 0; c < 4; ++c) {
      out[row + c] = a[row] * b[c * 4] + a[row + 1] * b[c * 4 + 1] + a[row + 2] * b[c * 4 + 2];
    }
    out[row + 3] += a[row + 3];
  }
  return product;
}

double stretch(const Affine& affine) {
  Mat4 matrix;
  for (std::size_t i = 0; i < 12; ++i) {
    matrix.m[i % 4 * 4 + i / 4] = static_cast<float>(std::clamp(affine.m[i], -1e30, 1e30));
  }
  return stretch_of(matrix);
}

/// How far apart two matrices can put a point that lies within `margin` of the box.
double gap(const Affine& first, const Affine& second, const Bounds& box, double margin) {
  const Vec3 center = box.center();
  const Vec3 half = box.size() * 0.5f;
  const double* a = first.m.data();
  const double* b = second.m.data();
  double square = 0;
  for (std::size_t row = 0; row < 12; row += 4) {
    const double x = a[row] - b[row];
    const double y = a[row + 1] - b[row + 1];
    const double z = a[row + 2] - b[row + 2];
    const double most =
        std::abs(x * center.x + y * center.y + z * center.z + (a[row + 3] - b[row + 3])) +
        std::abs(x) * (half.x + margin) + std::abs(y) * (half.y + margin) +
        std::abs(z) * (half.z + margin);
    square += most * most;
  }
  return std::sqrt(square);
}

/// A node in the source and in the file.
struct NodePair {
  std::array<Transform, 2> local{};
  std::array<Affine, 2> world{};
  std::array<std::vector<float>, 2> weights{};
};

/// The key times of a clip and times between them, or an even choice of `most` of those.
std::vector<float> times_to_check(const Clip& clip, std::size_t most) {
  std::vector<float> keys;
  const Channel* previous = nullptr;
  for (const Channel& channel : clip.channels) {
    if (previous != nullptr && std::ranges::equal(previous->times, channel.times)) continue;
    keys.insert(keys.end(), channel.times.begin(), channel.times.end());
    previous = &channel;
  }
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  const std::size_t parts = std::clamp<std::size_t>(64 / keys.size(), 2, 16);
  const std::size_t count = (keys.size() - 1) * parts;
  std::vector<float> times{keys.back()};
  for (std::size_t i = 0; i < count; i += count / most + 1) {
    const float from = keys[i / parts];
    times.push_back(from + (keys[i / parts + 1] - from) * static_cast<float>(i % parts) /
                               static_cast<float>(parts));
  }
  return times;
}

/// Poses the source and the file side by side.
class PoseComparison {
 public:
  PoseComparison(const Scene& source, const Extents& extents, std::span<const VertexLoss> losses)
      : scene_(source),
        extents_(extents),
        losses_(losses),
        parents_(parents_of(source)),
        order_(depth_first(source, parentless_nodes(source))),
        nodes_(source.nodes.size()),
        instanced_(source.nodes.size()) {
    for (const NodeIndex node : order_) {
      reset(node);
      place(node);
      if (scene_[node].mesh) measure_instances(node);
    }
  }

  double at_rest() {
    double worst = 0;
    for (const NodeIndex node : order_) worst = std::max(worst, mesh_error(node));
    return worst;
  }

  double in_clip(const Clip& before, const Clip& after) {
    std::vector<NodeIndex> moved;
    std::vector<NodeIndex> drawn;
    find_affected(before, moved, drawn);
    // The work stays in proportion to the clip, whatever hangs on its nodes.
    std::size_t work = std::size_t{1} << 20;
    for (const Channel& channel : before.channels) work += channel.times.size() * 64;
    const std::size_t pose_work = moved.size() + drawn.size() + before.channels.size();

    double worst = 0;
    for (const float time : times_to_check(before, work / pose_work + 1)) {
      checkpoint();
      apply(before, time, 0);
      apply(after, time, 1);
      for (const NodeIndex node : moved) {
        place(node);
        const auto& world = nodes_[node.value].world;
        worst = std::max(worst, gap(world[0], world[1], {}, 0));
      }
      for (const NodeIndex node : drawn) worst = std::max(worst, mesh_error(node));
    }
    for (const NodeIndex node : moved) {
      reset(node);
      place(node);
    }
    return worst;
  }

 private:
  /// The box around all of a node's instances, and the largest one's scale.
  struct Instanced {
    Bounds box{};
    double scale = 1;
  };

  void measure_instances(NodeIndex index) {
    const Node& node = scene_[index];
    const Bounds& box = extents_.meshes[node.mesh.value].box;
    Instanced& all = instanced_[index.value];
    all = node.instances.transforms.empty() ? Instanced{box, 1} : Instanced{{}, 0};
    for (const Transform& instance : node.instances.transforms) {
      const Mat4 matrix = to_matrix(instance);
      all.scale = std::max(all.scale, stretch_of(matrix));
      for (unsigned i = 0; i < 8; ++i) {
        all.box.add(transform_point(
            matrix, {(i & 1U) != 0 ? box.max.x : box.min.x, (i & 2U) != 0 ? box.max.y : box.min.y,
                     (i & 4U) != 0 ? box.max.z : box.min.z}));
      }
    }
  }

  void find_affected(const Clip& clip, std::vector<NodeIndex>& moved,
                     std::vector<NodeIndex>& drawn) const {
    std::vector<bool> moves(nodes_.size());
    for (const Channel& channel : clip.channels) {
      if (channel.node) moves[channel.node.value] = true;
    }
    for (const NodeIndex node : order_) {
      const NodeIndex parent = parents_[node.value];
      if (parent && moves[parent.value]) moves[node.value] = true;
      if (moves[node.value]) moved.push_back(node);
    }
    for (const NodeIndex index : order_) {
      const Node& node = scene_[index];
      const bool bends =
          node.skin && std::ranges::any_of(scene_[node.skin].joints, [&](NodeIndex j) {
            return static_cast<bool>(moves[j.value]);
          });
      if (node.mesh && (bends || moves[index.value])) drawn.push_back(index);
    }
  }

  void reset(NodeIndex index) {
    const Node& node = scene_[index];
    std::vector<float> weights = node.morph_weights;
    if (weights.empty() && node.mesh) {
      for (const Morph& morph : scene_[node.mesh].morphs) weights.push_back(morph.weight);
    }
    nodes_[index.value].local = {node.transform, node.transform};
    nodes_[index.value].weights = {weights, weights};
  }

  void apply(const Clip& clip, float time, std::size_t side) {
    for (const Channel& channel : clip.channels) {
      if (channel.target == ChannelTarget::weights) {
        sample(channel, time, nodes_[channel.node.value].weights[side]);
      } else if (channel.target != ChannelTarget::pointer) {
        apply_channel(channel, time, nodes_[channel.node.value].local[side]);
      }
    }
  }

  void place(NodeIndex node) {
    const NodeIndex parent = parents_[node.value];
    NodePair& pair = nodes_[node.value];
    for (std::size_t side = 0; side < 2; ++side) {
      pair.world[side] =
          (parent ? nodes_[parent.value].world[side] : Affine{}) * to_matrix(pair.local[side]);
    }
  }

  double mesh_error(NodeIndex index) {
    const Node& node = scene_[index];
    if (!node.mesh) return 0;
    const VertexLoss& loss = losses_[node.mesh.value];
    const NodePair& pair = nodes_[index.value];
    double own = loss.position;
    double margin = 0;
    for (std::size_t i = 0; i < loss.morphs.size(); ++i) {
      const double before = pair.weights[0][i];
      const double after = pair.weights[1][i];
      own += std::abs(after) * loss.morphs[i].error +
             std::abs(after - before) * loss.morphs[i].longest_offset;
      margin += std::abs(before) * loss.morphs[i].longest_offset;
    }
    if (node.skin) return skinned_error(node, own, margin);
    const Instanced& all = instanced_[index.value];
    return gap(pair.world[0], pair.world[1], all.box, margin * all.scale) +
           stretch(pair.world[1]) * all.scale * own;
  }

  /// That of the worst joint, plus what the worst rounding of weights adds.
  double skinned_error(const Node& node, double own, double margin) {
    const Skin& skin = scene_[node.skin];
    const std::vector<Bounds>& boxes = extents_.meshes[node.mesh.value].joint_boxes;
    palette_.resize(boxes.size());
    double worst = 0;
    for (std::size_t j = 0; j < std::min(boxes.size(), skin.joints.size()); ++j) {
      if (boxes[j].empty()) continue;
      const auto& world = nodes_[skin.joints[j].value].world;
      palette_[j] = world[0] * skin.inverse_bind[j];
      const Affine after = world[1] * skin.inverse_bind[j];
      worst = std::max(worst, gap(palette_[j], after, boxes[j], margin) + stretch(after) * own);
    }
    double slipped = 0;
    for (const auto& [joints, slip] : losses_[node.mesh.value].slips) {
      slipped = std::max(slipped, slip.weight * gap(palette_[joints.first], palette_[joints.second],
                                                    slip.box, margin));
    }
    return worst + slipped;
  }

  const Scene& scene_;
  const Extents& extents_;
  std::span<const VertexLoss> losses_;
  std::vector<NodeIndex> parents_;
  std::vector<NodeIndex> order_;
  std::vector<NodePair> nodes_;
  std::vector<Instanced> instanced_;
  std::vector<Affine> palette_;
};

}  // namespace

void bound_pose_error(Compressed& out, const Scene& source, const Extents& extents,
                      std::span<const VertexLoss> losses, const Executor& executor) {
  PoseComparison rest(source, extents, losses);
  out.loss.position = rest.at_rest();
  std::vector<double> errors(source.clips.size());
  parallel_ranges(executor, errors.size(), errors.size() / 16 + 1,
                  [&](std::size_t begin, std::size_t end) {
                    const auto memory = count_memory(source.nodes.size() * sizeof(NodePair) * 2);
                    PoseComparison comparison = rest;
                    for (std::size_t i = begin; i < end; ++i) {
                      errors[i] = comparison.in_clip(source.clips[i], out.scene.clips[i]);
                    }
                  });
  out.loss.pose = out.loss.position;
  // A tenth more, for the moments between those that were checked.
  for (const double error : errors) out.loss.pose = std::max(out.loss.pose, error * 1.1);
}

}  // namespace meshkiln::gltf
