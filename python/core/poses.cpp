// Poses, and scenes in world space.

#include "meshkiln/flatten.hpp"
#include "meshkiln/project/read_options.hpp"
#include "parts.hpp"

namespace meshkiln::python {
namespace {

using namespace nb::literals;

struct PoseObject {
  Share share;
  std::shared_ptr<const Pose> pose;
};

template <class T>
void check_same_scene(const Share& share, const T& given, const char* name) {
  if (given.share != share) refuse(name, "of another scene", "of this one");
}

PoseObject pose_of(const SceneObject& scene, const std::optional<Part<Clip>>& clip, float time) {
  if (clip) check_same_scene(scene.share, *clip, "clip");
  const Scene& source = scene.share->scene;
  return {scene.share,
          std::make_shared<const Pose>(
              clip ? pose_at(source, *clip->object, if_finite(time, "time")) : rest_pose(source))};
}

Floats positions_in(const PoseObject& self, const Part<Node>& node, int primitive) {
  check_same_scene(self.share, node, "node");
  if (!node->mesh) refuse("node", "'" + node->name + "'", "one with a mesh");
  const std::size_t count = node.scene()[node->mesh].primitives.size();
  if (static_cast<std::size_t>(primitive) >= count)
    refuse("primitive", std::to_string(primitive), "from 0, and below " + std::to_string(count));
  return rows_of<float>(
      Array<Vec3>(posed_positions(node.scene(), *self.pose, index_of(node), primitive)));
}

Floats bounds_in(const PoseObject& self) {
  const Bounds bounds = world_bounds(self.share->scene, *self.pose);
  return rows_of<float>(Array<Vec3>(std::vector{bounds.min, bounds.max}));
}

FlatScene flatten_scene(const SceneObject& scene, const PoseObject* pose, std::uint32_t uv_set,
                        bool hidden, const std::string& limits, int threads) {
  if (pose != nullptr) check_same_scene(scene.share, *pose, "pose");
  const Threads workers(threads);
  FlattenOptions options{.uv_set = uv_set,
                         .hidden = hidden,
                         .pose = pose != nullptr ? pose->pose.get() : nullptr,
                         .executor = workers.executor()};
  take(read_options(limits, options.limits));
  return run(
      [&](const ProgressCallback& /*go_on*/) { return flatten(scene.share->scene, options); });
}

template <class T>
auto rows_or_none(Array<T> FlatScene::*member) {
  return [member](const FlatScene& flat) -> std::optional<Floats> {
    if ((flat.*member).empty()) return std::nullopt;
    return rows_of<float>(flat.*member);
  };
}

void bind_flat_scene(nb::module_& module) {
  constexpr auto shared = nb::rv_policy::automatic;
  nb::class_<FlatScene> bound(module, "FlatScene", "What a scene draws, in world space.");
  bound
      .def_prop_ro(
          "positions", [](const FlatScene& flat) { return rows_of<float>(flat.positions); }, shared)
      .def_prop_ro("normals", rows_or_none(&FlatScene::normals), shared)
      .def_prop_ro("tangents", rows_or_none(&FlatScene::tangents), shared)
      .def_prop_ro("uvs", rows_or_none(&FlatScene::uvs), shared)
      .def_prop_ro("colors", rows_or_none(&FlatScene::colors), shared)
      .def_prop_ro(
          "triangles", [](const FlatScene& flat) { return rows_of(flat.triangles, 3); }, shared)
      .def_prop_ro(
          "lines", [](const FlatScene& flat) { return rows_of(flat.lines, 2); }, shared)
      .def_prop_ro(
          "points", [](const FlatScene& flat) { return rows_of(flat.points, 1); }, shared)
      .def_prop_ro(
          "triangle_materials",
          [](const FlatScene& flat) {
            const Array<MaterialIndex>& materials = flat.triangle_materials;
            return view_of<std::int32_t>(materials.bytes(), {materials.size()});
          },
          shared, "Each triangle's index in `Scene.materials`, or -1 for the default material.");
  give_repr(bound, {"positions", "triangles"});
}

}  // namespace

void bind_poses(nb::module_& module) {
  nb::class_<PoseObject> bound(module, "Pose", "Where everything in a scene is at one moment.");
  bound
      .def_prop_ro(
          "world",
          [](const PoseObject& self) {
            return matrices_of({self.pose->world, self.pose});
          },
          nb::rv_policy::automatic, "A matrix for each node, for column vectors.")
      .def_prop_ro("bounds", bounds_in, nb::rv_policy::automatic,
                   "The lowest and the highest corner of the box around all vertices.")
      .def(
          "morph_weights",
          [](const PoseObject& self, const Part<Node>& node) {
            check_same_scene(self.share, node, "node");
            return show(self.share, self.pose->morph_weights[index_of(node).value]);
          },
          "node"_a)
      .def("positions", positions_in, "node"_a, "primitive"_a = 0,
           "One primitive of the node's mesh in the world, morphed and skinned.");
  give_repr(bound, {"world"});
  bind_flat_scene(module);

  module.def("pose", pose_of, "scene"_a, "clip"_a.none(), "time"_a);
  module.def("flatten", flatten_scene, "scene"_a, "pose"_a.none(), "uv_set"_a, "hidden"_a,
             "limits"_a, "threads"_a);
}

}  // namespace meshkiln::python
