#include <cmath>
#include <functional>

#include "scene/hazards.hpp"
#include "scene/rigged_triangle.hpp"
#include "support/models.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Where `validate` objects after `damage`.
std::string objection(const std::function<void(Scene&, Primitive&)>& damage) {
  Scene scene = rigged_triangle();
  damage(scene, scene.meshes[0].primitives[0]);
  const Diagnostic error = error_of(validate(scene));
  EXPECT_EQ(error.code, Code::invalid_scene);
  return error.where.pointer;
}

Stream indices(std::vector<std::uint32_t> list) { return Stream::of(std::move(list)); }

TEST(Validate, ASoundSceneAndAnEmptyOnePass) {
  EXPECT_TRUE(validate(rigged_triangle()));
  EXPECT_TRUE(validate(Scene()));
}

TEST(Validate, APrimitivesFaultsAreFound) {
  const std::vector<std::function<void(Scene&, Primitive&)>> damages{
      [](Scene&, Primitive& p) {
        p.index_stream = indices({0, 1, 3});
      },
      [](Scene&, Primitive& p) {
        p.index_stream = indices({0, 1});
      },
      [](Scene&, Primitive& p) { p.index_stream = {}; },
      [](Scene&, Primitive& p) { p.index_stream.count = 6; },
      [](Scene&, Primitive& p) { p.attributes[0].stream.stride = 16; },
      [](Scene&, Primitive& p) {
        p.attributes[0].stream = Stream::of(std::vector<Vec3>(3, {NAN, 0, 0}));
      },
      [](Scene&, Primitive& p) {
        p.set({Semantic::uv, 0, Stream::of(std::vector<Vec2>(2))});
      },
      [](Scene&, Primitive& p) {
        p.set({Semantic::uv, 0, Stream::of(std::vector<Vec3>(3))});
      },
      [](Scene&, Primitive& p) { p.attributes.push_back(p.attributes[0]); },
      [](Scene&, Primitive& p) { p.attributes.pop_back(); },
      [](Scene&, Primitive& p) { p.targets.clear(); },
      [](Scene&, Primitive& p) { p.material = MaterialIndex(1); },
  };
  for (std::size_t i = 0; i < damages.size(); ++i) {
    EXPECT_EQ(objection(damages[i]), "/meshes/0/primitives/0") << "damage " << i;
  }
}

TEST(Validate, TheHierarchyMustBeAForest) {
  EXPECT_EQ(objection([](Scene& s, Primitive&) { s.nodes[2].children = {NodeIndex(1)}; }),
            "/nodes");
  EXPECT_EQ(objection([](Scene& s, Primitive&) { s.nodes[0].children = {NodeIndex(2)}; }),
            "/nodes/1");
  EXPECT_EQ(objection([](Scene& s, Primitive&) { s.nodes[0].children = {NodeIndex(3)}; }),
            "/nodes/0");
  EXPECT_EQ(objection([](Scene& s, Primitive&) { s.root_lists[0].nodes = {NodeIndex(2)}; }),
            "/root_lists/0");
}

TEST(Validate, SkinsClipsAndMaterialsMustFit) {
  EXPECT_EQ(objection([](Scene& s, Primitive&) { s.skins[0].inverse_bind.pop_back(); }),
            "/skins/0");
  EXPECT_EQ(objection([](Scene& s, Primitive&) {
              s.skins[0] = {"", {NodeIndex(1)}, {Mat4()}};
            }),
            "/nodes/0");
  EXPECT_EQ(objection([](Scene& s, Primitive&) {
              s.clips[0].channels[0].target = ChannelTarget::rotation;
            }),
            "/clips/0");
  EXPECT_EQ(objection([](Scene& s, Primitive&) {
              s.clips[0].channels[0].times = Array(std::vector<float>{2, 0});
            }),
            "/clips/0");
  EXPECT_EQ(
      objection([](Scene& s, Primitive&) { s.materials[0].set({.texture = TextureIndex(0)}); }),
      "/materials/0");
}

TEST(Hazards, AMissingUvSetNamesWhatWasAskedForAndWhatThereIs) {
  Scene scene = rigged_triangle();
  scene.meshes[0].primitives[0].set({Semantic::uv, 0, Stream::of(std::vector<Vec2>(3))});
  scene.materials[0].set({.slot = TextureSlot::base_color, .texture = scene.add(Texture{})});
  EXPECT_THAT(find_hazards(scene), IsEmpty());

  scene.materials[0].set({.slot = TextureSlot::occlusion, .texture = TextureIndex(0), .uv_set = 1});
  const auto missing = detail_of<MissingUvSet>(find_hazards(scene).at(0));
  EXPECT_EQ(missing.material, "clay");
  EXPECT_EQ(missing.mesh, "triangle");
  EXPECT_EQ(missing.slot, "occlusion");
  EXPECT_EQ(missing.requested, 1);
  EXPECT_THAT(missing.available, ElementsAre(0));
}

TEST(Hazards, BlendedTransmissionAndAwkwardSkinsAreReported) {
  Scene scene = rigged_triangle();
  scene.materials[0].transmission = 1;
  scene.materials[0].alpha_mode = AlphaMode::blend;
  while (scene.skins[0].joints.size() < 256)
    scene.skins[0].joints.push_back(scene.add(Node{.name = "j"}));
  EXPECT_THAT(codes_of(find_hazards(scene)), ElementsAre(Code::transmission_with_blend));

  scene.skins[0].joints.push_back(scene.add(Node{}));
  EXPECT_THAT(
      codes_of(find_hazards(scene)),
      ElementsAre(Code::transmission_with_blend, Code::too_many_joints, Code::unnamed_joint));
  EXPECT_THAT(codes_of(find_hazards(scene, scene.skins.back().joints.size())),
              ElementsAre(Code::transmission_with_blend, Code::unnamed_joint));
}

TEST(Hazards, ASceneWithOnlyACameraIsNotEmpty) {
  Scene scene;
  scene.add(Node{});
  EXPECT_THAT(codes_of(find_hazards(scene)), ElementsAre(Code::empty_scene));
  scene.add(Camera{});
  EXPECT_THAT(find_hazards(scene), IsEmpty());
}

}  // namespace
}  // namespace meshkiln::test
