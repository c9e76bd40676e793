// Honest files of awkward shapes, sized so that quadratic work would never finish, and the limits.

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "meshkiln/executor.hpp"
#include "support/models.hpp"

namespace meshkiln::test {
namespace {

constexpr int many = 100'000;
const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

/// `pattern` for each number from 1 to `count`.
std::string repeat(int count, const char* pattern) {
  std::string text;
  for (int i = 1; i <= count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
  return text;
}

/// The areas of the triangles added up, with none cancelling another.
double covered_area(const Primitive& primitive) {
  const std::vector<Vec3> p = by_corner(primitive, primitive.positions());
  double area = 0;
  for (std::size_t i = 0; i < p.size(); i += 3)
    area += std::abs(cross(p[i + 1] - p[i], p[i + 2] - p[i]).z) / 2;
  return area;
}

TEST(ObjAwkward, AConvexPolygonOfManyCorners) {
  std::string text;
  for (int i = 0; i < many; ++i) {
    const double angle = 2 * std::numbers::pi * i / many;
    text += fmt::format("v {:.6f} {:.6f} 0\n", std::cos(angle), std::sin(angle));
  }
  const Model model = load_text("a.obj", text + "f" + repeat(many, " {0}"));
  EXPECT_EQ(first_primitive(model).triangle_count(), many - 2);
  EXPECT_NEAR(covered_area(first_primitive(model)), std::numbers::pi, 1e-3);
}

TEST(ObjAwkward, ACombOfManyCorners) {
  std::string text = fmt::format("v 0 0 0\nv {} 0 0\n", many);
  for (int x = many; x >= 0; --x) text += fmt::format("v {} {} 0\n", x, x % 2 == 0 ? 9 : 1);
  const Model model = load_text("a.obj", text + "f" + repeat(many + 3, " {0}"));
  EXPECT_EQ(first_primitive(model).triangle_count(), many + 1);
  EXPECT_NEAR(covered_area(first_primitive(model)), 5.0 * many, 1);
}

TEST(ObjAwkward, ManyMaterialsInOneMesh) {
  const Model model = load_files(
      {{"a.obj", triangle + "vn 0 0 1\n" + repeat(many, "usemtl m{0}\nf 1//1 2//1 3//1\n")},
       {"a.mtl", repeat(many, "newmtl m{0}\nNi {1}\n")}});
  ASSERT_EQ(model.scene.meshes.at(0).primitives.size(), many);
  EXPECT_EQ(model.scene[model.scene.meshes[0].primitives.back().material].ior, many + 1);
}

TEST(ObjAwkward, ManyNamesForOneLongMaterial) {
  const Model model = load_files({{"a.obj", triangle + repeat(many / 2, "usemtl m#{0}\nf 1 2 3\n")},
                                  {"a.mtl", "newmtl m\n" + repeat(many, "Ni {0}\n")}});
  EXPECT_EQ(model.scene.materials.back().ior, many);
}

TEST(ObjAwkward, ManyGroupsAndManyObjectsOfOneName) {
  const Model model = load_text(
      "a.obj", triangle + repeat(many, "g g{0}\nf 1 2 3\n") + repeat(many, "o same\nf 1 2 3\n"));
  EXPECT_EQ(model.scene.meshes.size(), 2 * many);
  EXPECT_EQ(model.scene.nodes.back().name, "same");
}

TEST(ObjAwkward, AMillionVerticesAtOnePlaceGetNormals) {
  constexpr int faces = 333'334;
  const Model model = load_text("a.obj", repeat(faces, "v 1 2 3\nv 1 2 3\nv 1 2 3\nf -3 -2 -1\n"));
  EXPECT_EQ(first_primitive(model).normals().size(), 3 * faces);
}

TEST(ObjAwkward, ManyFacesWithUvsOfTheirOwnMeetAtOneVertex) {
  const Model model = load_text("a.obj", "v 0 1 0\n" + repeat(3 * many, "v {0} 0 0\nvt {0} 0\n") +
                                             repeat(3 * many - 1, "f 1/{0} {1}/1 -1/1\n"));
  const std::vector<Vec2> uvs = by_corner(first_primitive(model), first_primitive(model).uvs());
  EXPECT_EQ(uvs.at(3 * (2 * many)), (Vec2{2 * many + 1, 1}));
}

TEST(ObjAwkward, LinesOfManyMegabytes) {
  constexpr std::size_t size = 8 << 20;
  const Model model = load_text("a.obj", "# " + std::string(size, '\\') + "\n" + triangle + "v 0" +
                                             std::string(size, ' ') + "0 2." +
                                             std::string(size, '0') + "\nf 1 2 4\nf 1 2 3 9\n");
  EXPECT_EQ(by_corner(first_primitive(model), first_primitive(model).positions()).at(2),
            (Vec3{0, 0, 2}));
  EXPECT_EQ(model.warnings.at(0).where.line, 7);
}

std::string limit_hit(const std::string& text, const Limits& limits) {
  return detail_of<LimitExceeded>(load_error("a.obj", text, {.limits = limits})).limit;
}

TEST(ObjLimits, GroupsAreCountedBeforeTheFileIsParsed) {
  // Parsing would run into the other limit.
  const std::string groups = triangle + repeat(3 * many, "g g{0}\ns 1\nf 1 2 3\n");
  EXPECT_EQ(limit_hit(groups, {.memory_bytes = 4 << 20, .nodes = 3 * many - 10}), "nodes");
}

TEST(ObjLimits, AGroupCountsOnceInEachObjectAndOnlyWithElements) {
  const std::string recurring = repeat(many, "g a\nf 1 2 3\ng empty{0}\ng b\np 1\n");
  const std::string text = triangle + recurring + "o second\n" + recurring;
  EXPECT_EQ(load_text("a.obj", text, {.limits = {.nodes = 5}}).scene.meshes.size(), 4);
  EXPECT_EQ(limit_hit(text, {.memory_bytes = 1 << 20, .nodes = 3}), "nodes");
}

TEST(ObjLimits, EachKindOfStatementCounts) {
  EXPECT_EQ(limit_hit(triangle + "l 1 2 3 1 2\n", {.elements = 4}), "elements");
  EXPECT_EQ(limit_hit(triangle + "p 1 2 3\np 1 2\n", {.elements = 4}), "elements");
  EXPECT_EQ(limit_hit(repeat(5, "o a\n"), {.nodes = 4}), "nodes");
  const std::string groups = triangle + repeat(5000, "g g{0}\nf 1 2 3\n");
  EXPECT_EQ(limit_hit(groups, {.nodes = 4999}), "nodes");
  EXPECT_EQ(load_text("a.obj", groups, {.limits = {.nodes = 5000}}).scene.nodes.size(), 5000);
  for (const std::string& text :
       {groups, repeat(many, "s 1\n"), triangle + "p" + repeat(many, " 1")})
    EXPECT_EQ(limit_hit(text, {.memory_bytes = 2 << 20}), "memory_bytes");
}

TEST(ObjLimits, TooManyObjectsAreRefusedBeforeAnyIsParsed) {
  float furthest = 0;
  const auto progress = [&](float done) { return furthest = done, true; };
  const Diagnostic error =
      load_error("a.obj", repeat(5, "o a\n"), {.limits = {.nodes = 4}, .progress = progress});
  EXPECT_EQ(error.code, Code::limit_exceeded);
  EXPECT_LT(furthest, 0.2f);
}

TEST(ObjCancel, EveryCallOfTheCallbackCanEndTheLoad) {
  const std::string text = repeat(30'000, "v {0} 0 0\nv {0} 1 0\nv {0} 0 1\nf -3 -2 -1\n");
  const ThreadExecutor one(1);
  int calls = 0;
  int last = INT32_MAX;
  const LoadOptions options{.progress = [&](float) { return ++calls < last; }, .executor = &one};
  ASSERT_EQ(first_primitive(load_text("a.obj", text, options)).triangle_count(), 30'000);
  for (last = calls; last > 0; last = last * 3 / 4) {
    calls = 0;
    EXPECT_EQ(load_error("a.obj", text, options).code, Code::cancelled);
    EXPECT_EQ(calls, last);
  }
}

}  // namespace
}  // namespace meshkiln::test
