#include "mesh/influences.hpp"

#include <algorithm>
#include <array>

#include "core/budget.hpp"
#include "core/try.hpp"

namespace meshkiln {
namespace {

void add_set(BuiltPrimitive& built, const Influences& influences, std::uint32_t set,
             std::uint16_t spare_joint) {
  Buffer<Joints> joints(built.sources.size());
  Buffer<Vec4> weights(built.sources.size());
  for (std::size_t vertex = 0; vertex < built.sources.size(); ++vertex) {
    const std::span<const Influence> all = influences.of(built.sources[vertex]);
    std::array<Influence, 4> four{};
    for (std::size_t i = 0; i < 4 && 4 * set + i < all.size(); ++i) four[i] = all[4 * set + i];
    if (all.empty() && set == 0) four[0] = {1, spare_joint};
    joints[vertex] = {four[0].joint, four[1].joint, four[2].joint, four[3].joint};
    weights[vertex] = {four[0].weight, four[1].weight, four[2].weight, four[3].weight};
  }
  built.primitive.attributes.push_back(
      {.semantic = Semantic::joints, .set = set, .stream = Stream::of(std::move(joints).share())});
  built.primitive.attributes.push_back({.semantic = Semantic::weights,
                                        .set = set,
                                        .stream = Stream::of(std::move(weights).share())});
}

}  // namespace

void Influences::settle(std::size_t position) {
  Influence* const first = all_.data() + starts_[position];
  Influence* const listed_end = first + counts_[position];
  // Sums depend on the order, which must not be left to the standard library.
  std::sort(first, listed_end, [](Influence a, Influence b) {
    return a.joint != b.joint ? a.joint < b.joint : a.weight < b.weight;
  });
  Influence* end = first;
  float total = 0;
  for (const Influence influence : std::span(first, listed_end)) {
    total += influence.weight;
    if (end != first && end[-1].joint == influence.joint) {
      end[-1].weight += influence.weight;
    } else {
      *end++ = influence;
    }
  }
  counts_[position] = static_cast<std::uint32_t>(end - first);
  for (Influence& influence : std::span(first, end)) influence.weight /= total;
  std::sort(first, end, [](Influence a, Influence b) {
    return a.weight != b.weight ? a.weight > b.weight : a.joint < b.joint;
  });
}

Result<bool> attach_influences(BuiltPrimitive& built, const Influences& influences,
                               std::uint16_t spare_joint, const Limits& limits) {
  std::size_t most = 1;
  bool has_unweighted = false;
  for (const std::uint32_t position : built.sources) {
    const std::size_t count = influences.of(position).size();
    most = std::max(most, count);
    if (count == 0) has_unweighted = true;
  }
  const std::size_t sets = (most + 3) / 4;
  MESHKILN_CHECK(check_limit("decoded_bytes",
                             sets * built.sources.size() * (sizeof(Joints) + sizeof(Vec4)),
                             limits.decoded_bytes));
  for (std::uint32_t set = 0; set < sets; ++set) add_set(built, influences, set, spare_joint);
  return has_unweighted;
}

}  // namespace meshkiln
