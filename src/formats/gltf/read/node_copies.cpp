#include "formats/gltf/read/node_copies.hpp"

#include <algorithm>

#include "core/budget.hpp"
#include "core/try.hpp"
#include "formats/gltf/read/places.hpp"

namespace meshkiln::gltf::read {
namespace {

std::uint64_t bytes_of(const Node& node) {
  std::uint64_t bytes = sizeof(Node) + node.name.size() + node.metadata.extras.size() +
                        (node.children.size() + node.morph_weights.size()) * sizeof(float);
  for (const Attribute& attribute : node.instances.attributes) {
    bytes += sizeof(attribute) + attribute.name.size();
  }
  for (const UnknownExtension& extension : node.metadata.extensions) {
    bytes += sizeof(extension) + extension.name.size() + extension.json.size();
  }
  return bytes;
}

}  // namespace

std::vector<NodeCopier::Cost> NodeCopier::costs(const std::vector<NodeIndex>& order) const {
  std::vector<Cost> costs(order.size());
  for (std::size_t i = order.size(); i-- > 0;) {
    const Node& node = file_.scene[order[i]];
    Cost& cost = costs[order[i].value] = {1, bytes_of(node)};
    for (const NodeIndex child : node.children) cost.add(costs[child.value]);
  }
  return costs;
}

Result<void> NodeCopier::allow(const Cost& cost) {
  const Limits& limits = file_.context.options().limits;
  std::vector<Node>& nodes = file_.scene.nodes;
  allowed_ = capped_sum(allowed_, cost.nodes);
  if (allowed_ > limits.instances) {
    return fail(LimitExceeded{"instances", allowed_, limits.instances}, pointer("/nodes"));
  }
  const std::uint64_t total = capped_sum(nodes.size(), cost.nodes);
  MESHKILN_CHECK(check_limit("nodes", total, std::min<std::uint64_t>(limits.nodes, INT32_MAX)));
  count_decoded(cost.bytes);
  reserve_memory(cost.bytes);
  nodes.reserve(total);
  return {};
}

NodeIndex NodeCopier::copy(NodeIndex top) {
  Scene& scene = file_.scene;
  const NodeIndex first = scene.add(scene[top]);
  Poller poller(4096);
  for (std::size_t i = first.value; i < scene.nodes.size(); ++i) {
    poller.add(1);
    // NOLINTNEXTLINE(modernize-loop-convert): copying may move the nodes.
    for (std::size_t c = 0; c < scene.nodes[i].children.size(); ++c) {
      const NodeIndex child = scene.add(scene[scene.nodes[i].children[c]]);
      scene.nodes[i].children[c] = child;
    }
  }
  return first;
}

}  // namespace meshkiln::gltf::read
