#pragma once

#include <string>
#include <vector>

#include "meshkiln/pose.hpp"
#include "support/models.hpp"

namespace meshkiln::test {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

/// A text layer in metres, with one time code a second. Its prims start on line 3.
inline std::string layer(const std::string& prims, const std::string& metadata = {}) {
  return "#usda 1.0\n(" + metadata + "; metersPerUnit = 1; timeCodesPerSecond = 1)\n" + prims;
}

inline Model load_stage(const std::string& prims, const LoadOptions& options = {}) {
  return load_text("stage.usda", layer(prims), options);
}

/// The properties of a mesh.
inline const std::string triangle = R"(
  point3f[] points = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
  int[] faceVertexCounts = [3]
  int[] faceVertexIndices = [0, 1, 2]
)";

inline const Node& node_of(const Model& model, const std::string& name) {
  return model.scene[node_named(model.scene, name)];
}

/// Where a point of a node is, at rest or at a time of the clip.
inline Vec3 place_of(const Model& model, const std::string& name, float time = -1,
                     Vec3 point = {}) {
  const Scene& scene = model.scene;
  const Pose pose = time < 0 ? rest_pose(scene) : pose_at(scene, scene.clips.at(0), time);
  return transform_point(pose.world[node_named(scene, name).value], point);
}

inline std::vector<std::string> names_of(const Model& model) {
  std::vector<std::string> names;
  for (const Node& node : model.scene.nodes) names.push_back(node.name);
  return names;
}

}  // namespace meshkiln::test
