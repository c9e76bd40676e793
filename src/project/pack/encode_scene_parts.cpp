#include "project/pack/encode_scene_parts.hpp"

#include <map>

#include "project/pack/lod_groups.hpp"

namespace meshkiln {

TableList<fb::LodGroup> write_lod_groups(const Scene& scene, const RootList& roots, NodeList& list,
                                         AssetWriter& out) {
  TableList<fb::LodGroup> groups;
  for (const MeasuredGroup& group : measure_lod_groups(scene, roots.nodes)) {
    TableList<fb::LodLevel> levels;
    for (std::size_t i = 0; i < group.levels.size(); ++i) {
      std::vector<std::uint32_t> nodes;
      for (const NodeIndex node : group.levels[i]) nodes.push_back(list.add(node));
      levels.push_back(fb::CreateLodLevelDirect(out.builder(), group.errors[i], &nodes));
    }
    const fb::Bounds bounds = stored(group.bounds);
    groups.push_back(
        fb::CreateLodGroupDirect(out.builder(), list.add(group.anchor), &bounds, &levels));
  }
  return groups;
}

TableList<fb::Shape> write_shapes(const PackInput& input, NodeList& list, AssetWriter& out) {
  std::map<std::uint32_t, const NodeShape*> by_node;
  for (const std::span<const NodeShape> shapes :
       {input.authored_shapes, std::span(input.processed.shapes)}) {
    for (const NodeShape& each : shapes) {
      if (list.contains(each.node)) by_node.emplace(list.add(each.node), &each);
    }
  }
  std::map<const std::byte*, fb::Blob> written;
  const auto blob = [&](const Bytes& bytes) -> const fb::Blob* {
    if (bytes.empty()) return nullptr;
    const auto [entry, is_new] = written.try_emplace(bytes.data());
    if (is_new) entry->second = out.blob(bytes);
    return &entry->second;
  };
  TableList<fb::Shape> tables;
  for (const auto& [node, each] : by_node) {
    const CollisionShape& shape = each->shape;
    const bool generated = input.scene[each->node].collision == Collision::none;
    const fb::Transform placement = stored(shape.placement);
    const fb::Vec3 half_extents = stored(shape.half_extents);
    const fb::Blob* positions = blob(shape.positions.bytes());
    const fb::Blob* indices = blob(shape.indices.bytes());
    tables.push_back(fb::CreateShape(out.builder(), node, static_cast<fb::Collision>(shape.kind),
                                     generated, &placement, &half_extents, shape.radius,
                                     shape.half_height, positions, indices));
  }
  return tables;
}

}  // namespace meshkiln
