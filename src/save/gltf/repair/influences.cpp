#include <algorithm>
#include <array>
#include <map>

#include "core/buffer.hpp"
#include "core/rounding.hpp"
#include "save/gltf/repair/passes.hpp"
#include "scene/stream_key.hpp"

namespace meshkiln::gltf {
namespace {

struct InfluenceSet {
  Stream joints;
  Stream weights;
};

/// What four weights of two decimals, or eight of one byte, can miss a sum of 1 by.
constexpr double rounded_sum = 0.021;

/// What was wrong with the vertices of a primitive.
struct Faults {
  bool bad_weight = false;
  bool repeated_joint = false;
  bool no_weight = false;
  bool bad_sum = false;
  /// Rounding, or a joint without weight. Mending it moves nothing, so it is no warning.
  bool harmless = false;

  friend bool operator==(const Faults&, const Faults&) = default;
};

/// The influences of one vertex at a time, across all sets.
class Vertex {
 public:
  Vertex(const std::vector<InfluenceSet>& sets, std::uint16_t last_joint)
      : sets_(sets), last_joint_(last_joint), joints_(sets.size() * 4), weights_(sets.size() * 4) {}

  /// Reads and repairs vertex `index`, and adds what was wrong to `faults`.
  void load(std::size_t index, Faults& faults) {
    for (std::size_t set = 0; set < sets_.size(); ++set) {
      const Vec4 weights = sets_[set].weights.view<Vec4>()[index];
      std::ranges::copy(sets_[set].joints.view<Joints>()[index], &joints_[set * 4]);
      std::ranges::copy(std::array{weights.x, weights.y, weights.z, weights.w}, &weights_[set * 4]);
    }
    if (std::ranges::none_of(weights_, [](float w) { return w > 0 && std::isfinite(w); })) {
      // As `posed_positions` has it.
      faults.no_weight = true;
      joints_[0] = std::min(joints_[0], last_joint_);
      weights_[0] = 1;
    }
    merge_joints(faults);
    normalize_weights(faults);
  }

  [[nodiscard]] Joints joints(std::size_t set) const {
    return {joints_[set * 4], joints_[set * 4 + 1], joints_[set * 4 + 2], joints_[set * 4 + 3]};
  }
  [[nodiscard]] Vec4 weights(std::size_t set) const {
    return {weights_[set * 4], weights_[set * 4 + 1], weights_[set * 4 + 2], weights_[set * 4 + 3]};
  }

 private:
  void merge_joints(Faults& faults) {
    for (std::size_t i = 0; i < joints_.size(); ++i) {
      if (!(weights_[i] >= 0) || !std::isfinite(weights_[i])) {
        (rounds_to_zero(weights_[i]) ? faults.harmless : faults.bad_weight) = true;
        weights_[i] = 0;
      }
      if (weights_[i] == 0) {
        faults.harmless |= std::exchange(joints_[i], 0) != 0;
        continue;
      }
      if (joints_[i] >= slots_.size()) slots_.resize(joints_[i] + 1U);
      // The entry may be left from an earlier vertex, so it counts only if it still holds.
      std::size_t& first = slots_[joints_[i]];
      if (first < i && joints_[first] == joints_[i] && weights_[first] != 0) {
        faults.repeated_joint = true;
        weights_[first] =
            std::min(weights_[first] + weights_[i], std::numeric_limits<float>::max());
        weights_[i] = 0;
        joints_[i] = 0;
      } else {
        first = i;
      }
    }
  }

  void normalize_weights(Faults& faults) {
    double sum = 0;
    float float_sum = 0;
    float allowance = 0;
    for (const float weight : weights_) {
      sum += weight;
      float_sum += weight;
      if (weight != 0) allowance += 1.9e-7f;  // The specification allows 2e-7 for each.
    }
    if (!(std::abs(float_sum - 1) <= allowance)) {
      (std::abs(sum - 1) < rounded_sum ? faults.harmless : faults.bad_sum) = true;
      for (float& weight : weights_) weight = static_cast<float>(weight / sum);
    }
  }

  const std::vector<InfluenceSet>& sets_;
  std::uint16_t last_joint_;
  std::vector<std::uint16_t> joints_;
  std::vector<float> weights_;
  /// For each joint, where it last stood in `joints_`.
  std::vector<std::size_t> slots_;
};

std::vector<InfluenceSet> rewritten(const std::vector<InfluenceSet>& sets,
                                    std::uint16_t last_joint) {
  const std::size_t count = sets[0].joints.count;
  std::vector<Buffer<Joints>> joints;
  std::vector<Buffer<Vec4>> weights;
  for (std::size_t set = 0; set < sets.size(); ++set) {
    joints.emplace_back(count);
    weights.emplace_back(count);
  }
  Vertex vertex(sets, last_joint);
  Faults known;
  for (std::size_t i = 0; i < count; ++i) {
    vertex.load(i, known);
    for (std::size_t set = 0; set < sets.size(); ++set) {
      joints[set][i] = vertex.joints(set);
      weights[set][i] = vertex.weights(set);
    }
  }
  std::vector<InfluenceSet> result;
  for (std::size_t set = 0; set < sets.size(); ++set) {
    result.push_back({.joints = Stream::of(std::move(joints[set]).share()),
                      .weights = Stream::of(std::move(weights[set]).share())});
  }
  return result;
}

bool has_allowed_formats(const InfluenceSet& set) {
  const StreamFormat format = set.weights.format;
  return format == format_of<Vec4> || format == StreamFormat{ComponentType::u8, 4, true} ||
         format == StreamFormat{ComponentType::u16, 4, true};
}

std::vector<InfluenceSet> repaired(const std::vector<InfluenceSet>& sets, std::uint16_t last_joint,
                                   Place place, WriteLog& log) {
  Vertex vertex(sets, last_joint);
  Faults faults;
  for (std::size_t i = 0; i < sets[0].joints.count; ++i) vertex.load(i, faults);
  if (faults == Faults{} && std::ranges::all_of(sets, has_allowed_formats)) return sets;

  if (faults.bad_weight) log.repaired("negative or non-finite skin weights became 0", place);
  if (faults.repeated_joint) log.repaired("a vertex's repeated joints were merged", place);
  if (faults.no_weight)
    log.repaired("vertices without weights were bound to their first joint", place);
  if (faults.bad_sum) log.repaired("skin weights were scaled to sum to 1", place);
  return rewritten(sets, last_joint);
}

/// Removes the primitive's joints and weights, and returns them in order.
std::vector<InfluenceSet> take_sets(Primitive& primitive, Place place, WriteLog& log) {
  std::map<std::uint32_t, InfluenceSet> numbered;
  std::erase_if(primitive.attributes, [&](const Attribute& attribute) {
    if (attribute.semantic == Semantic::joints) numbered[attribute.set].joints = attribute.stream;
    if (attribute.semantic == Semantic::weights) numbered[attribute.set].weights = attribute.stream;
    return attribute.semantic == Semantic::joints || attribute.semantic == Semantic::weights;
  });
  std::vector<InfluenceSet> sets;
  for (auto& [number, set] : numbered) {
    if (number != sets.size()) log.repaired("joint sets were numbered without gaps", place);
    sets.push_back(std::move(set));
  }
  return sets;
}

/// For each mesh, the last joint that all the skins it is drawn with have.
std::vector<std::uint16_t> last_joints(const Scene& scene) {
  std::vector<std::uint16_t> last(scene.meshes.size(), UINT16_MAX);
  for (const Node& node : scene.nodes) {
    if (!node.skin) continue;
    std::uint16_t& joint = last[node.mesh.value];
    joint = static_cast<std::uint16_t>(
        std::min<std::size_t>(joint, scene[node.skin].joints.size() - 1));
  }
  return last;
}

}  // namespace

void repair_influences(Scene& scene, WriteLog& log) {
  struct Entry {
    std::vector<InfluenceSet> source;
    std::vector<InfluenceSet> result;
  };
  std::map<std::pair<std::vector<StreamKey>, std::uint16_t>, Entry> done;
  const std::vector<std::uint16_t> last = last_joints(scene);
  for (std::size_t i = 0; i < scene.meshes.size(); ++i) {
    for (Primitive& primitive : scene.meshes[i].primitives) {
      const std::vector<InfluenceSet> sets = take_sets(primitive, {"meshes", i}, log);
      if (sets.empty()) continue;
      std::vector<StreamKey> key;
      for (const InfluenceSet& set : sets) {
        key.insert(key.end(), {key_of(set.joints), key_of(set.weights)});
      }
      const auto [entry, is_new] = done.try_emplace({std::move(key), last[i]});
      if (is_new) entry->second = {sets, repaired(sets, last[i], {"meshes", i}, log)};

      std::uint32_t number = 0;
      for (const InfluenceSet& set : entry->second.result) {
        primitive.attributes.push_back({Semantic::joints, number, set.joints});
        primitive.attributes.push_back({Semantic::weights, number++, set.weights});
      }
    }
  }
}

}  // namespace meshkiln::gltf
