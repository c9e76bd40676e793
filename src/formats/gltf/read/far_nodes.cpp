// The first pass reads floats. If a node's are far out, the nodes are read once more, as doubles.

#include <array>
#include <utility>
#include <vector>

#include "core/budget.hpp"
#include "formats/gltf/read/assembly.hpp"
#include "formats/gltf/read/json_reader.hpp"
#include "mesh/space/far_parts.hpp"

namespace meshkiln::gltf::read {
namespace {

Affine read_exact_transform(JsonReader& in) {
  Vec3d translation;
  std::array<double, 4> rotation{0, 0, 0, 1};
  Vec3d scale{1, 1, 1};
  const Affine none = to_affine({});
  Affine matrix = none;
  in.members([&](std::string_view key) {
    if (key == "translation") in.doubles({&translation.x, 3});
    if (key == "rotation") in.doubles(rotation);
    if (key == "scale") in.doubles({&scale.x, 3});
    if (key == "matrix") in.doubles(matrix);
  });
  return matrix != none ? matrix : compose_affine(translation, rotation, scale);
}

std::vector<std::pair<NodeIndex, Affine>> read_exact_transforms(const Assembly& file,
                                                                const JsonText& text) {
  std::vector<std::pair<NodeIndex, Affine>> transforms;
  Store store;
  JsonReader in(text, store, file.context.options().limits.nesting);
  Poller poller(4096);
  in.members([&](std::string_view key) {
    if (key != "nodes") return;
    in.elements([&] {
      poller.took(sizeof(transforms[0]));
      poller.add(1);
      transforms.emplace_back(NodeIndex(transforms.size()), read_exact_transform(in));
    });
  });
  if (in.failed() || transforms.size() > file.scene.nodes.size()) return {};

  // A sheared node has left the rest of its matrix to a new parent.
  const std::vector<NodeIndex> parents = parents_of(file.scene);
  for (const ShearRecord& shear : file.document.shears) {
    auto& [node, matrix] = transforms.at(shear.node);
    node = parents[shear.node];
    matrix = without_inner(matrix, shear.inner);
  }
  return transforms;
}

}  // namespace

void place_far_nodes(const Assembly& file, const JsonText& text) {
  // The centre is in the globe's axes, with Z up. A tile is turned to those before it is added.
  const auto [x, y, z] = file.document.rtc_center;
  FarParts parts{.offset = {x, z, 0 - y}};
  if (file.document.has_far_nodes && file.context.options().local_origins)
    parts.transforms = read_exact_transforms(file, text);
  place_far_parts(file.scene, parts);
}

}  // namespace meshkiln::gltf::read
