#include <algorithm>
#include <array>
#include <cfloat>

#include "core/parallel.hpp"
#include "mesh/used_vertices.hpp"
#include "steps/step.hpp"

namespace meshkiln {
namespace {

struct Influence {
  std::uint16_t joint = 0;
  double weight = 0;
};

struct SetView {
  View<Joints> joints;
  View<Vec4> weights;
};

struct SetBuffer {
  Buffer<Joints> joints;
  Buffer<Vec4> weights;
};

/// The vertex's joints, each once, heaviest first.
void collect(std::span<const SetView> sets, std::size_t vertex, std::vector<Influence>& found) {
  found.clear();
  for (const SetView& set : sets) {
    const Joints joints = set.joints[vertex];
    const auto [x, y, z, w] = set.weights[vertex];
    const std::array weights{x, y, z, w};
    for (std::size_t i = 0; i < 4; ++i) {
      if (weights[i] > 0 && weights[i] <= FLT_MAX) found.push_back({joints[i], weights[i]});
    }
  }
  std::ranges::sort(found, {}, [](const Influence& a) { return std::pair(a.joint, a.weight); });
  std::size_t distinct = 0;
  for (const Influence& influence : found) {
    if (distinct != 0 && found[distinct - 1].joint == influence.joint) {
      found[distinct - 1].weight += influence.weight;
    } else {
      found[distinct++] = influence;
    }
  }
  found.resize(distinct);
  std::ranges::sort(found, [](const Influence& a, const Influence& b) {
    return a.weight != b.weight ? a.weight > b.weight : a.joint < b.joint;
  });
}

/// Adds a set when the vertex is the first to need it.
void store(std::span<const Influence> influences, std::size_t vertex, std::size_t vertex_count,
           std::vector<SetBuffer>& sets) {
  double sum = 0;
  for (const Influence& influence : influences) sum += influence.weight;
  for (std::size_t first = 0; first < influences.size(); first += 4) {
    if (first / 4 == sets.size()) {
      sets.push_back({{vertex_count, Joints()}, {vertex_count, Vec4()}});
    }
    SetBuffer& set = sets[first / 4];
    std::array<float, 4> weights{};
    for (std::size_t i = 0; i < 4 && first + i < influences.size(); ++i) {
      set.joints[vertex][i] = influences[first + i].joint;
      if (sum > 0) weights[i] = static_cast<float>(influences[first + i].weight / sum);
    }
    set.weights[vertex] = {weights[0], weights[1], weights[2], weights[3]};
  }
}

void replace_sets(Primitive& primitive, std::vector<SetBuffer> sets) {
  std::erase_if(primitive.attributes, [&](const Attribute& attribute) {
    return (attribute.semantic == Semantic::joints || attribute.semantic == Semantic::weights) &&
           attribute.set >= sets.size();
  });
  for (std::uint32_t i = 0; i < sets.size(); ++i) {
    primitive.set({Semantic::joints, i, Stream::of(std::move(sets[i].joints).share())});
    primitive.set({Semantic::weights, i, Stream::of(std::move(sets[i].weights).share())});
  }
}

std::vector<SetView> sets_of(const Primitive& primitive) {
  std::vector<SetView> sets;
  for (const Attribute& attribute : primitive.attributes) {
    if (attribute.semantic != Semantic::joints) continue;
    sets.push_back({attribute.stream.view<Joints>(), primitive.weights(attribute.set)});
  }
  return sets;
}

std::size_t limit_primitive(Primitive& primitive, std::size_t most) {
  if (sets_of(primitive).empty()) return 0;
  trim_shared_vertices(primitive);
  const std::vector<SetView> sets = sets_of(primitive);
  const std::size_t vertex_count = primitive.vertex_count();

  std::vector<SetBuffer> limited;
  std::vector<Influence> influences;
  std::size_t changed = 0;
  for (std::size_t vertex = 0; vertex < vertex_count; ++vertex) {
    collect(sets, vertex, influences);
    if (influences.size() > most) {
      influences.resize(most);
      ++changed;
    }
    // A vertex without any weight follows its first joint.
    if (influences.empty()) influences.push_back({sets[0].joints[vertex][0], 0});
    store(influences, vertex, vertex_count, limited);
  }
  replace_sets(primitive, std::move(limited));
  return changed;
}

}  // namespace

std::size_t step::limit_influences(std::span<Mesh> meshes, const InfluenceOptions& options,
                                   const Executor& executor) {
  return sum_over_primitives(meshes, executor, [&](Primitive& primitive) {
    return limit_primitive(primitive, options.max_influences);
  });
}

Result<std::size_t> limit_influences(Mesh& mesh, const InfluenceOptions& options,
                                     const Executor* executor) {
  return step::atomically<std::size_t>(mesh, {.influences = options}, [&](Mesh& copy) {
    return step::limit_influences({&copy, 1}, options, executor_or_default(executor));
  });
}

}  // namespace meshkiln
