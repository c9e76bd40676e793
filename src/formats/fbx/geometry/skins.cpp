#include "formats/fbx/geometry/skins.hpp"

#include <algorithm>
#include <map>

#include "core/budget.hpp"
#include "core/rounding.hpp"
#include "core/try.hpp"
#include "formats/fbx/syntax/arrays.hpp"
#include "mesh/influences.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::fbx {
namespace {

/// One joint's hold on the mesh.
struct Cluster {
  Record record;
  NodeIndex node;
  std::uint16_t joint = 0;
  Buffer<std::uint32_t> positions{};
  Buffer<float> weights{};
  Buffer<double> bind{};
};

void report_strays(const Cluster& cluster, std::size_t positions) {
  const auto [pairs, most] = std::minmax({cluster.positions.size(), cluster.weights.size()});
  std::uint64_t strays = most - pairs;
  for (std::size_t i = 0; i < pairs; ++i) {
    const float weight = cluster.weights[i];
    const bool is_sound = is_usable_weight(weight) || rounds_to_zero(weight);
    if (cluster.positions[i] >= positions || !is_sound) ++strays;
  }
  if (strays == 0) return;
  cluster.record.warn(Code::value_repaired,
                      "a skin weight is negative, not finite or for no vertex, and was dropped",
                      strays);
}

Influences influences_of(const std::vector<Cluster>& clusters, std::size_t positions) {
  for (const Cluster& cluster : clusters) report_strays(cluster, positions);
  const auto list = [&](const auto& add) {
    for (const Cluster& cluster : clusters) {
      for (std::size_t i = 0; i < std::min(cluster.positions.size(), cluster.weights.size()); ++i) {
        if (cluster.positions[i] < positions && is_usable_weight(cluster.weights[i])) {
          add(cluster.positions[i], Influence{cluster.weights[i], cluster.joint});
        }
      }
    }
  };
  return {positions, list};
}

std::vector<Cluster> find_clusters(const Graph& graph, const Rig& rig, ObjectId skin) {
  const Record record = graph[skin].record;
  const std::string_view method = record["SkinningType"].value().text;
  if (method == "DualQuaternion" || method == "Blend") {
    record.warn(FeatureApproximated{.feature = "dual-quaternion skinning",
                                    .replacement = "linear skinning"});
  }
  std::vector<Cluster> clusters;
  for (const ObjectId id : graph.sources(skin, Kind::deformer, "Cluster")) {
    const Record cluster = graph[id].record;
    const ObjectId model = graph.first_source(id, Kind::model);
    if (!model || !rig.node_of[model.value]) {
      cluster.warn(FeatureDropped{.feature = "a skin cluster without a joint"});
      continue;
    }
    if (cluster["Mode"].value().text == "Additive") {
      cluster.warn(FeatureApproximated{.feature = "additive skin weights",
                                       .replacement = "weights that add up to one"});
    }
    clusters.push_back({.record = cluster, .node = rig.node_of[model.value]});
  }
  return clusters;
}

/// The stored Transform already is the mesh at bind time as seen from the joint.
std::optional<Matrix> bind_matrix(const Rig& rig, const Cluster& cluster) {
  if (cluster.bind.size() < 16 ||
      !std::ranges::all_of(cluster.bind, [](double number) { return std::isfinite(number); })) {
    cluster.record.warn(Code::value_repaired,
                        "a skin cluster has no usable bind matrix, so the rest pose was used");
    return std::nullopt;
  }
  Matrix matrix(1);
  for (int column = 0; column < 4; ++column) {
    for (int row = 0; row < 3; ++row) matrix[column][row] = cluster.bind[column * 4 + row];
  }
  return rig[cluster.node].basis.matrix() * matrix;
}

/// A node is one joint, however many clusters name it.
void number_joints(const Rig& rig, std::vector<Cluster>& clusters, SkinSource& skin) {
  std::map<NodeIndex, std::uint16_t> joint_of;
  for (Cluster& cluster : clusters) {
    const std::optional<Matrix> bind = bind_matrix(rig, cluster);
    const auto [entry, is_new] =
        joint_of.emplace(cluster.node, static_cast<std::uint16_t>(skin.joints.size()));
    cluster.joint = entry->second;
    if (is_new) {
      skin.joints.push_back(cluster.node);
      skin.binds.push_back(bind);
    } else if (bind && !nearly_equal(*bind, skin.binds[cluster.joint].value_or(Matrix(1)))) {
      cluster.record.warn(FeatureApproximated{.feature = "a joint with two bind poses",
                                              .replacement = "its first"});
    }
  }
  std::ranges::stable_sort(clusters, {}, &Cluster::joint);
}

}  // namespace

Result<SkinSource> read_skin(const Graph& graph, const Rig& rig, ObjectId geometry,
                             std::size_t positions, std::span<BuiltPrimitive> primitives,
                             const Executor& executor) {
  SkinSource skin;
  const std::vector<ObjectId> deformers = graph.sources(geometry, Kind::deformer, "Skin");
  if (deformers.empty()) return skin;
  if (deformers.size() > 1) {
    graph[deformers[1]].record.warn(FeatureDropped{.feature = "a second skin on one mesh"});
  }
  std::vector<Cluster> clusters = find_clusters(graph, rig, deformers[0]);
  if (clusters.empty()) return skin;
  if (clusters.size() > most_joints) {
    return fail(Code::invalid_value, "a skin has more than 65535 joints",
                graph[deformers[0]].record.where());
  }

  ArrayBatch batch(3 * clusters.size());
  for (Cluster& cluster : clusters) {
    batch.add(cluster.record["Indexes"], cluster.positions);
    batch.add(cluster.record["Weights"], cluster.weights);
    batch.add(cluster.record["Transform"], cluster.bind);
  }
  MESHKILN_CHECK(batch.read(executor));

  skin.name = graph.name(deformers[0]);
  number_joints(rig, clusters, skin);
  const Influences influences = influences_of(clusters, positions);
  const auto mesh_joint = static_cast<std::uint16_t>(skin.joints.size());
  for (BuiltPrimitive& built : primitives) {
    const std::size_t usual = built.primitive.attributes.size() + 2;
    MESHKILN_TRY(const bool unweighted,
                 attach_influences(built, influences, mesh_joint, graph.document().limits()));
    skin.follows_mesh = skin.follows_mesh || unweighted;
    // One vertex with many joints gives every vertex that many.
    const std::size_t more_sets = (built.primitive.attributes.size() - usual) / 2;
    count_decoded(more_sets * built.sources.size(), sizeof(Joints) + sizeof(Vec4));
  }
  return skin;
}

}  // namespace meshkiln::fbx
