// Every format's far coordinates, followed into the numbers of a written GLB.

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>
#include <sstream>

#include "formats/collada/documents.hpp"
#include "formats/fbx/fixture.hpp"
#include "meshkiln/flat.hpp"
#include "meshkiln/process.hpp"
#include "meshkiln/save.hpp"
#include "meshkiln/space.hpp"
#include "save/summary.hpp"
#include "support/scratch.hpp"
#include "support/zip.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using Places = std::vector<Vec3d>;

constexpr Vec3d site{4'500'000.123, 5'412'345.321, 231.567};
constexpr Vec3d other_site{-3'210'987.654, 812'345.678, 12.345};

/// A triangle of 10 cm.
Places patch_at(Vec3d corner) {
  return {corner, corner + Vec3d{0.1, 0, 0.01}, corner + Vec3d{0, 0.1, 0.02}};
}

Places joined_places(Places first, const Places& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

template <class Change>
Places each_place(Places places, const Change& change) {
  for (Vec3d& place : places) place = change(place);
  return places;
}

Vec3d turned_about_z(Vec3d p, double degrees) {
  const double angle = degrees * std::numbers::pi / 180;
  return {p.x * std::cos(angle) - p.y * std::sin(angle),
          p.x * std::sin(angle) + p.y * std::cos(angle), p.z};
}

/// `pattern` for each place, with its three numbers filled in.
std::string spelled(const Places& places, const std::string& pattern) {
  std::string text;
  for (const Vec3d p : places) text += fmt::format(fmt::runtime(pattern), p.x, p.y, p.z);
  return text;
}

Vec3d placed_by(const Transform& transform, Vec3d p) {
  const auto [t, q, s] = transform;
  const auto across = [](Vec3d a, Vec3d b) {
    return Vec3d{a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  };
  const Vec3d scaled{p.x * s.x, p.y * s.y, p.z * s.z};
  const Vec3d axis{q.x, q.y, q.z};
  return scaled + across(axis, across(axis, scaled) + scaled * q.w) * 2 + Vec3d{t.x, t.y, t.z};
}

/// The corners that the scene draws at rest, worked out in doubles from its floats. A skinned one
/// follows its first joint.
Places drawn_places(const Scene& scene) {
  const std::vector<NodeIndex> parents = parents_of(scene);
  Places places;
  for (const NodeIndex index : default_nodes(scene)) {
    const Node& node = scene[index];
    if (!node.mesh) continue;
    const Primitive& primitive = scene[node.mesh].primitives.at(0);
    for (Vec3 corner : by_corner(primitive, primitive.positions())) {
      if (node.skin) corner = transform_point(scene[node.skin].inverse_bind[0], corner);
      Vec3d place{corner.x, corner.y, corner.z};
      for (NodeIndex up = node.skin ? scene[node.skin].joints[0] : index; up;
           up = parents[up.value])
        place = placed_by(scene[up].transform, place);
      places.push_back(place);
    }
  }
  return places;
}

void expect_places(const Places& found, const Places& expected) {
  ASSERT_THAT(found, SizeIs(expected.size()));
  for (std::size_t i = 0; i < found.size(); ++i) {
    const Vec3d gap = found[i] - expected[i];
    EXPECT_LT(std::hypot(gap.x, gap.y, gap.z), 1e-3)
        << "corner " << i << spelled({found[i], expected[i]}, " ({}, {}, {})");
  }
}

std::string glb_of(const Scene& scene) {
  return std::string(as_text(value_of(to_glb(scene)).bytes.span()));
}

/// A GLB's translations must mean the same as floats and as doubles.
void expect_exact_translations(const std::string& glb) {
  nlohmann::json json;
  std::istringstream(glb.substr(20)) >> json;
  for (const nlohmann::json& node : json.at("nodes")) {
    for (const double value : node.value("translation", std::vector<double>()))
      EXPECT_NEAR(value, static_cast<float>(value), 1e-4);
  }
}

/// In the scene, in its GLB, and in its OBJ.
void expect_drawn_at(const Scene& scene, const Places& expected) {
  expect_places(drawn_places(scene), expected);
  const std::string glb = glb_of(scene);
  expect_exact_translations(glb);
  const Scene again = load_text("a.glb", glb).scene;
  EXPECT_THAT(again.nodes, SizeIs(scene.nodes.size()));
  expect_places(drawn_places(again), expected);

  const Scratch scratch;
  value_of(save(scene, scratch / "a.obj"));
  expect_places(drawn_places(value_of(load(scratch / "a.obj")).scene), expected);
}

Scene strictly(const std::string& name, const std::string& text) {
  return load_text(name, text, {.strict = true}).scene;
}

std::string obj_patch(const std::string& name, Vec3d corner) {
  return "o " + name + "\n" + spelled(patch_at(corner), "v {} {} {}\n") + "f -3 -2 -1\n";
}

TEST(Georeferenced, AnObjGridOfSeveralChunksKeepsEveryTriangleAndItsOneNode) {
  std::string text;
  Places expected;
  for (int i = 0; i < 400; ++i) {
    const Places patch = patch_at(site + Vec3d{0.1 * (i % 20), 0.1 * std::floor(i / 20.0), 0});
    text += spelled(patch, "v {} {} {}\n");
    text.append("f -3 -2 -1\n# ").append(3000, '.').append("\n");
    expected = joined_places(std::move(expected), patch);
  }
  const Scene scene = strictly("a.obj", text);
  EXPECT_THAT(scene.nodes, SizeIs(1));
  expect_drawn_at(scene, expected);
}

TEST(Georeferenced, ObjectsFarApartGetTheirOwnOriginsAndOneAtZeroGetsNone) {
  const Vec3d home{1, 2, 3};
  const Scene scene =
      strictly("a.obj", obj_patch("a", site) + obj_patch("b", home) + obj_patch("c", other_site));
  EXPECT_EQ(scene[node_named(scene, "b")].transform, Transform());
  expect_drawn_at(
      scene, joined_places(joined_places(patch_at(site), patch_at(home)), patch_at(other_site)));
}

TEST(Georeferenced, ObjectsThatShareAVertexShareTheirOrigin) {
  const Vec3d tip = site + Vec3d{0, -50, 0};
  const Scene scene = strictly("a.obj", obj_patch("a", site) + obj_patch("b", other_site) +
                                            "o c\n" + spelled({tip}, "v {} {} {}\n") + "f 1 7 2\n");
  EXPECT_EQ(scene[node_named(scene, "a")].transform, scene[node_named(scene, "c")].transform);
  expect_drawn_at(scene, joined_places(joined_places(patch_at(site), patch_at(other_site)),
                                       {site, tip, patch_at(site)[1]}));
}

TEST(Georeferenced, AFaceNearZeroLeavesTheFarOnesRightAndWhatCollapsesIsReported) {
  const auto face_at = [](Vec3d corner) {
    return spelled(patch_at(corner), "v {} {} {}\n") + "f -3 -2 -1\n";
  };
  const Model model = load_text("a.obj", face_at(site) + face_at({0, 0, 0}));
  Places places = drawn_places(model.scene);
  places.resize(3);
  expect_places(places, patch_at(site));
  EXPECT_THAT(codes_of(model.warnings), ElementsAre(Code::feature_approximated));

  const Model mostly_near =
      load_text("a.obj", face_at({1, 2, 3}) + face_at({4, 5, 6}) + face_at(site));
  EXPECT_EQ(mostly_near.scene.nodes.at(0).transform, Transform());
  EXPECT_THAT(codes_of(mostly_near.warnings), ElementsAre(Code::feature_approximated));
}

TEST(Georeferenced, LargeNumbersAloneChangeNothing) {
  const std::string around_zero = "v -40000.123 0 0\nv 40000.123 0 0\nv 0 9 0\nf 1 2 3\n";
  const std::vector<std::string> files{
      around_zero, around_zero + obj_patch("bolt", {39000.123, 1, 1}),
      std::string("v 4500000 0 0\nv 4500001 0 0\nv 4500000 1 0\nf 1 2 3")};
  for (const std::string& text : files) {
    EXPECT_EQ(glb_of(strictly("a.obj", text)),
              glb_of(load_text("a.obj", text, {.local_origins = false}).scene));
  }
}

TEST(Georeferenced, WithoutLocalOriginsPositionsAreRoundedWhereTheyAre) {
  const Model model = load_text("a.obj", obj_patch("a", site), {.local_origins = false});
  EXPECT_EQ(model.scene.nodes.at(0).transform, Transform());
  EXPECT_EQ(first_primitive(model).positions()[0].x, 4'500'000);
}

TEST(Georeferenced, PlyHoldsInTextOfEitherTypeAndInBinaryDoubles) {
  const auto header = [](const std::string& format, const std::string& type) {
    return fmt::format(
        "ply\nformat {0} 1.0\nelement vertex 3\nproperty {1} x\nproperty {1} y\nproperty {1} z\n"
        "element face 1\nproperty list uchar uchar vertex_indices\nend_header\n",
        format, type);
  };
  const Places patch = patch_at(site);
  const std::string binary =
      std::string(as_text(std::as_bytes(std::span(patch)))) + '\3' + '\0' + "\1\2";
  const std::vector<std::string> files{
      header("ascii", "float") + spelled(patch, "{} {} {}\n") + "3 0 1 2\n",
      header("ascii", "float") + spelled(patch, "{} {}\n{} ") + "3 0 1 2\n",
      header("ascii", "double") + spelled(patch, "{} {} {}\n") + "3 0 1 2\n",
      header("binary_little_endian", "double") + binary};
  for (const std::string& file : files) {
    expect_drawn_at(strictly("a.ply", file), patch);
  }
}

TEST(Georeferenced, StlSolidsHold) {
  const auto solid = [](Vec3d corner) {
    return "solid\nfacet normal 0 0 1\nouter loop\n" +
           spelled(patch_at(corner), "vertex {} {} {}\n") + "endloop\nendfacet\nendsolid\n";
  };
  expect_drawn_at(strictly("a.stl", solid(site) + solid(other_site)),
                  joined_places(patch_at(site), patch_at(other_site)));
}

std::string fbx_patch(Vec3d corner) {
  std::string numbers = spelled(patch_at(corner), "{},{},{},");
  numbers.pop_back();
  return array("Vertices", numbers) + array("PolygonVertexIndex", "0,1,-3");
}

std::string fbx_moved(const std::string& name, Vec3d place) {
  return property(name, spelled({place}, "{},{},{}"));
}

TEST(Georeferenced, FbxVerticesAndTranslationsHoldBelowATurnedNodeInCentimetres) {
  Fbx file;
  file.settings = "";
  const int top = file.model("Top", property("Lcl Rotation", "0,0,33"));
  file.mesh("Baked", fbx_patch(site * 100), "", top);
  const Vec3d beside = (site + Vec3d{700.004, 3.003, 0}) * 100;
  file.mesh("Moved", fbx_patch({}), fbx_moved("Lcl Translation", beside), top);
  file.mesh("Offset", fbx_patch({}), fbx_moved("GeometricTranslation", beside), top);

  const Places all =
      joined_places(joined_places(patch_at(site * 100), patch_at(beside)), patch_at(beside));
  expect_drawn_at(file.load({.strict = true}).scene,
                  each_place(all, [](Vec3d p) { return turned_about_z(p * 0.01, 33); }));
}

TEST(Georeferenced, AnFbxSkinTakesTheOriginIntoItsBindMatrices) {
  Fbx file;
  const int skin = file.add("Deformer", "", "Skin", "", "", file.mesh("Mesh", fbx_patch(site)) + 1);
  const std::string bind = spelled({site * -1}, "1,0,0,0, 0,1,0,0, 0,0,1,0, {},{},{},1");
  const int cluster = file.add(
      "Deformer", "", "Cluster", "",
      array("Indexes", "0,1,2") + array("Weights", "1,1,1") + array("Transform", bind), skin);
  file.connect(file.model("Bone", fbx_moved("Lcl Translation", site)), cluster);
  expect_drawn_at(file.load().scene, patch_at(site));
}

std::string dae_patch(Vec3d corner, const std::string& id = "shape") {
  return geometry(spelled(patch_at(corner), "{} {} {} "), one_triangle, id);
}

TEST(Georeferenced, ColladaHoldsThroughItsUnitAndUpAxis) {
  constexpr double survey_foot = 0.3048006096012192;
  const Vec3d beside = site + Vec3d{700.004, 3.003, 0};
  const std::string text = document(
      "<asset><unit meter='0.3048006096012192'/><up_axis>Z_UP</up_axis></asset>" + dae_patch(site) +
          dae_patch({}, "small"),
      node("baked", draw_shape) + node("moved", tag("translate", spelled({beside}, "{} {} {}")) +
                                                    "<instance_geometry url='#small'/>"));
  expect_drawn_at(strictly("a.dae", text),
                  each_place(joined_places(patch_at(site), patch_at(beside)), [](Vec3d p) {
                    return Vec3d{p.x, p.z, -p.y} * survey_foot;
                  }));
}

TEST(Georeferenced, ThreeMfVerticesAndTranslationsHoldThroughItsUnit) {
  const auto object = [](int id, Vec3d corner) {
    return fmt::format(
        "<object id='{}'><mesh><vertices>{}</vertices><triangles><triangle v1='0' v2='1' v3='2'/>"
        "</triangles></mesh></object>",
        id, spelled(patch_at(corner), "<vertex x='{}' y='{}' z='{}'/>"));
  };
  const std::string model =
      "<model unit='foot'><resources>" + object(1, site) + object(2, site * 0.001) + object(3, {}) +
      "</resources><build><item objectid='1'/>"
      "<item objectid='2' transform='1000 0 0 0 1000 0 0 0 1000 0 0 0'/>" +
      spelled({other_site}, "<item objectid='3' transform='1 0 0 0 1 0 0 0 1 {} {} {}'/>") +
      "</build></model>";
  const Places scaled = each_place(patch_at(site * 0.001), [](Vec3d p) { return p * 1000; });
  const Places all = joined_places(joined_places(patch_at(site), scaled), patch_at(other_site));
  expect_places(drawn_places(strictly("a.3mf", zip_of({{"3D/3dmodel.model", model}}))),
                each_place(all, [](Vec3d p) {
                  return Vec3d{p.x, p.z, -p.y} * 0.3048;
                }));
}

TEST(Georeferenced, AFarMeshThatTurnsAndMorphsMovesToAChildAndLeavesThePivot) {
  const std::string morphing = replaced(morph(), "0 0 0 1 0 0 0 1 2",
                                        spelled(patch_at(site + Vec3d{0, 0, 0.02}), "{} {} {} "));
  const Scene scene = strictly(
      "a.dae",
      document(
          dae_patch(site) + morphing + animation("spin", "thing/turn.ANGLE", "0 1", "0 9") +
              animation("rise", "amounts(0)", "0 1", "0 1"),
          node("thing", "<rotate sid='turn'>0 0 1 0</rotate><instance_controller url='#morph'/>")));
  const Node& thing = scene[node_named(scene, "thing")];
  EXPECT_EQ(thing.transform, Transform());
  ASSERT_THAT(thing.children, SizeIs(1));
  expect_places(drawn_places(scene), patch_at(site));
  const Primitive& primitive = scene[scene[thing.children[0]].mesh].primitives.at(0);
  EXPECT_THAT(primitive.targets.at(0).attributes.at(0).stream.view<Vec3>()[1],
              near(Vec3{0, 0, 0.02f}));
  EXPECT_EQ(pose_at(scene, scene.clips.at(0), 1).morph_weights[thing.children[0].value].at(0), 1);
}

TEST(Georeferenced, AColladaSkinTakesTheOriginIntoItsBindMatrices) {
  const std::string bound =
      replaced(skin("shape", "1 1 1", "0 0 0 0 0 0"), "1 0 0 0 0 1 0 0 0 0 1 0",
               spelled({site * -1}, "1 0 0 {} 0 1 0 {} 0 0 1 {}"));
  const std::string text =
      document(dae_patch(site) + bound,
               node("upper", tag("translate", spelled({site}, "{} {} {}")) + node("lower", "")) +
                   node("thing", "<instance_controller url='#skin'/>"));
  expect_drawn_at(strictly("a.dae", text), patch_at(site));
}

/// Mesh 0 is `patch_at({})`. Accessors 1 and 2 are two keys, from (1, 2, 3) to (4, 5, 6).
Scene gltf_with(const std::string& members) {
  const std::array<float, 17> data{0, 0, 0, 0.1f, 0, 0.01f, 0, 0.1f, 0.02f, 0, 1, 1, 2, 3, 4, 5, 6};
  const std::string text = R"({"asset": {"version": "2.0"},
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
      {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR"},
      {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 2, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 68}],
    "buffers": [{"uri": "a.bin", "byteLength": 68}],)" +
                           members + "}";
  return load_files(
             {{"a.gltf", text}, {"a.bin", std::string(as_text(std::as_bytes(std::span(data))))}},
             {.strict = true})
      .scene;
}

TEST(Georeferenced, GltfTranslationsAndMatricesHoldBelowATurnedNode) {
  const Vec3d beside = site + Vec3d{700.004, 3.003, 0};
  const Scene scene = gltf_with(
      R"("nodes": [{"name": "Top", "rotation": [0, 0, 0.25881904510252074, 0.9659258262890683], "children": [1, 2]},
      {"mesh": 0, "translation": )" +
      spelled({site}, "[{}, {}, {}]") + R"(},
      {"mesh": 0, "matrix": )" +
      spelled({beside}, "[1,0,0,0, 0,1,0,0, 0,0,1,0, {},{},{},1]") + "}]");
  expect_drawn_at(scene, each_place(joined_places(patch_at(site), patch_at(beside)),
                                    [](Vec3d p) { return turned_about_z(p, 30); }));
}

TEST(Georeferenced, AShearAboveAFarNodeDoesNotMoveIt) {
  const Scene scene = gltf_with(
      R"("nodes": [{"matrix": [1,0,0,0, 0.3,1,0,0, 0,0,1,0, 5,0,0,1], "children": [1]},
      {"mesh": 0, "translation": )" +
      spelled({site}, "[{}, {}, {}]") + "}]");
  expect_drawn_at(scene, each_place(patch_at(site), [](Vec3d p) {
                    return Vec3d{p.x + 0.3 * p.y + 5, p.y, p.z};
                  }));
}

TEST(Georeferenced, RootsOfDifferentScenesShareNoParent) {
  const std::string moved =
      R"({"mesh": 0, "translation": )" + spelled({site}, "[{}, {}, {}]") + "}";
  Scene scene = gltf_with(R"("scenes": [{"nodes": [0, 1]}, {"nodes": [1]}], "nodes": [)" + moved +
                          "," + moved + "]");
  expect_drawn_at(scene, joined_places(patch_at(site), patch_at(site)));
  scene.default_roots = RootListIndex(1);
  expect_drawn_at(scene, patch_at(site));
}

TEST(Georeferenced, ACesiumCentreHasZUpAndMovesKeysToo) {
  Scene scene = gltf_with(
      R"("extensionsRequired": ["CESIUM_RTC"], "nodes": [{"mesh": 0}],
      "animations": [{"samplers": [{"input": 1, "output": 2}],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
      "extensions": {"CESIUM_RTC": {"center": )" +
      spelled({site}, "[{}, {}, {}]") + "}}");
  const Vec3d center{site.x, site.z, -site.y};
  EXPECT_THAT(scene.metadata.extensions, IsEmpty());
  expect_drawn_at(scene, patch_at(center));
  sample(scene.clips.at(0).channels.at(0), 1, {&scene.nodes[0].transform.translation.x, 3});
  expect_places(drawn_places(scene), patch_at(center + Vec3d{4, 5, 6}));
}

TEST(Georeferenced, ChangesOfSpaceKeepThePlaceAndAddOneParent) {
  Scene scene = strictly("a.obj", obj_patch("a", site));
  value_of(assume_space(scene, {.up = Axis::z, .unit = 0.3048f}));
  const auto upright = [](Vec3d p) { return Vec3d{p.x, p.z, -p.y} * 0.3048; };
  expect_drawn_at(scene, each_place(patch_at(site), upright));

  Scene processed = scene;
  value_of(process(processed, {.space = {.unit = 0.01f}}));
  value_of(change_space(scene, {.to = {.unit = 0.01f}}));
  EXPECT_EQ(drawn_places(processed), drawn_places(scene));
  EXPECT_THAT(scene.nodes, SizeIs(2));
  expect_places(each_place(drawn_places(scene), [](Vec3d p) { return p * 0.01; }),
                each_place(patch_at(site), upright));
}

TEST(Georeferenced, KeysThatAChangeOfSpaceMovesAreNoDecodedData) {
  Scene scene = gltf_with(R"("nodes": [{"mesh": 0, "translation": [4500001, 0, 0]}],
      "animations": [{"samplers": [{"input": 1, "output": 2}],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}])");
  ProcessOptions options{.space = {.unit = 0.3048f}};
  options.limits.decoded_bytes = 1;
  value_of(process(scene, options));
  EXPECT_THAT(scene.nodes, SizeIs(2));
}

TEST(Georeferenced, AFlatMeshIsRelativeOnRequestAndOtherwiseWarns) {
  const Scene scene = strictly("a.obj", obj_patch("a", site));
  const FlatMesh flat = value_of(to_flat(scene, FlatLayout::position, {.local_origin = true}));
  Places places;
  for (const std::size_t i : flat.indices) {
    places.push_back(flat.origin + Vec3d{flat.vertices[3 * i], flat.vertices[3 * i + 1],
                                         flat.vertices[3 * i + 2]});
  }
  expect_places(places, patch_at(site));
  EXPECT_THAT(flat.warnings, IsEmpty());

  const FlatMesh rounded = value_of(to_flat(scene, FlatLayout::position));
  EXPECT_EQ(rounded.vertices.at(0), 4'500'000);
  EXPECT_THAT(codes_of(rounded.warnings), ElementsAre(Code::feature_approximated));
  EXPECT_THAT(rounded.warnings.at(0).hint, HasSubstr("local_origin"));
}

TEST(Georeferenced, ASummaryHasTheTrueSizeAndPlace) {
  const Summary summary = summarize(strictly("a.obj", obj_patch("a", site)));
  EXPECT_THAT(summary.bounds.size(), near(Vec3{0.1f, 0.1f, 0.02f}));
  const Vec3 low = summary.bounds.min;
  expect_places({summary.origin + Vec3d{low.x, low.y, low.z}}, {site});
}

}  // namespace
}  // namespace meshkiln::test
