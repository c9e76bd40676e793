#include "save/summary.hpp"

#include <algorithm>
#include <set>

#include "codecs/pixels.hpp"
#include "meshkiln/pose.hpp"
#include "save/bake_images.hpp"
#include "scene/hierarchy.hpp"
#include "scene/stream_key.hpp"

namespace meshkiln {
namespace {

void add_mesh(GeometrySummary& summary, const Mesh& mesh, std::set<StreamKey>& counted) {
  const auto add_stream = [&](const Stream& stream) {
    if (counted.insert(key_of(stream)).second) summary.bytes += stream.count * stream.format.size();
  };
  for (const Primitive& primitive : mesh.primitives) {
    summary.vertices += primitive.vertex_count();
    summary.triangles += primitive.triangle_count();
    if (primitive.topology == Topology::lines) summary.lines += primitive.index_stream.count / 2;
    if (primitive.topology == Topology::points) summary.points += primitive.index_stream.count;
    add_stream(primitive.index_stream);
    for (const Attribute& attribute : primitive.attributes) add_stream(attribute.stream);
    for (const MorphTarget& target : primitive.targets) {
      for (const Attribute& attribute : target.attributes) add_stream(attribute.stream);
    }
  }
}

std::uint64_t texels_with_mips(ImageSize size) {
  std::uint64_t texels = size.texels();
  while (size.width > 1 || size.height > 1) {
    size = {std::max(size.width / 2, 1U), std::max(size.height / 2, 1U)};
    texels += size.texels();
  }
  return texels;
}

TextureSummary summarize(const Scene& scene, const Texture& texture,
                         const std::vector<ImageSize>& sizes) {
  TextureSummary summary;
  const auto add = [&](ImageIndex image) {
    if (!image || std::ranges::count(summary.images, image) != 0) return;
    summary.images.push_back(image);
    summary.size.width = std::max(summary.size.width, sizes[image.value].width);
    summary.size.height = std::max(summary.size.height, sizes[image.value].height);
  };
  add(texture.image);
  if (texture.recipe) {
    for (const ChannelSource& source : texture.recipe->channels) add(source.image);
  }
  const bool is_compressed = texture.image && scene[texture.image].type == ImageType::ktx2 &&
                             !can_decode(scene[texture.image]);
  summary.bytes = texels_with_mips(summary.size) * (is_compressed ? 1 : 4);
  return summary;
}

void add_textures(Summary& summary, const Scene& scene) {
  std::vector<ImageSize> sizes;
  for (const Image& image : scene.images) {
    sizes.push_back(image.data.empty() ? ImageSize{} : image_size(image).value_or(ImageSize{}));
  }
  RecipeBook recipes;
  std::set<std::size_t> counted;
  for (const Texture& texture : scene.textures) {
    summary.textures.push_back(summarize(scene, texture, sizes));
    const std::size_t picture =
        texture.recipe ? scene.images.size() + recipes.add(*texture.recipe) : texture.image.value;
    if (counted.insert(picture).second) summary.texture_bytes += summary.textures.back().bytes;
  }
}

std::vector<TreeEntry> tree_of(const Scene& scene) {
  const std::vector<NodeIndex> parents = parents_of(scene);
  std::vector<std::optional<std::size_t>> depths(scene.nodes.size());
  std::vector<TreeEntry> tree;
  const auto add = [&](const std::vector<NodeIndex>& nodes, bool in_default_scene) {
    for (const NodeIndex node : nodes) {
      if (depths[node.value]) continue;
      const NodeIndex parent = parents[node.value];
      const std::size_t depth = parent ? depths[parent.value].value_or(0) + 1 : 0;
      depths[node.value] = depth;
      tree.push_back({node, parent, depth, in_default_scene});
    }
  };
  add(default_nodes(scene), true);
  add(depth_first(scene, parentless_nodes(scene)), false);
  return tree;
}

}  // namespace

Summary summarize(const Scene& scene) {
  const RelativePose local = relative_rest_pose(scene);
  Summary summary{
      .bounds = world_bounds(scene, local.pose), .origin = local.origin, .tree = tree_of(scene)};
  std::set<StreamKey> in_scene;
  for (const Mesh& mesh : scene.meshes) {
    std::set<StreamKey> in_mesh;
    summary.meshes.push_back({});
    add_mesh(summary.meshes.back().geometry, mesh, in_mesh);
    add_mesh(summary.geometry, mesh, in_scene);
  }
  for (const TreeEntry& entry : summary.tree) {
    const Node& node = scene[entry.node];
    if (!node.mesh || !entry.in_default_scene) continue;
    summary.meshes[node.mesh.value].instances +=
        std::max<std::size_t>(node.instances.transforms.size(), 1);
  }
  add_textures(summary, scene);
  return summary;
}

}  // namespace meshkiln
