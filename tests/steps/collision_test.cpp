#include "meshes.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/shapes.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

const Transform askew{{3, -2, 1}, normalize(Quat{0.2f, 0.5f, -0.3f, 0.8f})};

template <class Move>
Primitive with_points_moved(Primitive primitive, const Move& move) {
  std::vector<Vec3> points = to_vector(primitive.positions());
  for (Vec3& point : points) point = move(point);
  primitive.set(attribute_of(Semantic::position, points));
  return primitive;
}

CollisionShape fitted_askew(const Primitive& primitive, Collision kind) {
  Scene scene = scene_with(
      {with_points_moved(primitive, [](Vec3 p) { return transform_point(to_matrix(askew), p); })});
  scene.nodes[0].collision = kind;
  return value_of(authored_collision(scene)).shapes.at(0).shape;
}

/// Positive if it is wound outward.
float enclosed_volume(const CollisionShape& shape) {
  float sum = 0;
  for (std::size_t i = 0; i < shape.indices.size(); i += 3) {
    const auto at = [&](std::size_t k) { return shape.positions[shape.indices[i + k]]; };
    sum += dot(at(0), cross(at(1), at(2))) / 6;
  }
  return sum;
}

TEST(AuthoredCollision, ATurnedBoxGetsItsOwnSides) {
  const CollisionShape box =
      fitted_askew(value_of(make_cube({.size = {2, 4, 6}})).primitives[0], Collision::box);

  const Vec3 corner = transform_point(to_matrix(box.placement), box.half_extents);
  const Vec3 local = transform_point(inverse(to_matrix(askew)).value(), corner);
  EXPECT_THAT((Vec3{std::abs(local.x), std::abs(local.y), std::abs(local.z)}),
              near(Vec3{1, 2, 3}, 1e-4f));
  EXPECT_NEAR(box.half_extents.x * box.half_extents.y * box.half_extents.z, 6, 1e-3);
  EXPECT_THAT(box.placement.translation, near(askew.translation, 1e-4f));
  EXPECT_THAT(box.positions, IsEmpty());
}

TEST(AuthoredCollision, ASphereAndACapsuleGetTheirRadiusAndAxis) {
  const Primitive ball = value_of(make_sphere({.segments = 9, .rings = 15})).primitives[0];
  const CollisionShape sphere = fitted_askew(ball, Collision::sphere);
  EXPECT_NEAR(sphere.radius, 0.5, 1e-4);
  EXPECT_THAT(sphere.placement.translation, near(askew.translation, 1e-4f));

  const CollisionShape capsule =
      fitted_askew(with_points_moved(ball,
                                     [](Vec3 p) {
                                       return p + Vec3{0, std::copysign(2.0f, p.y), 0};
                                     }),
                   Collision::capsule);
  EXPECT_NEAR(capsule.radius, 0.5, 0.005);
  EXPECT_NEAR(capsule.half_height, 2, 0.06);
  EXPECT_THAT(capsule.placement.translation, near(askew.translation, 1e-3f));
  const Vec3 axis = rotate(capsule.placement.rotation, {0, 1, 0});
  EXPECT_NEAR(std::abs(dot(axis, rotate(askew.rotation, {0, 1, 0}))), 1, 1e-5);
}

TEST(GeneratedCollision, AHullIsClosedOutwardAndLeavesInnerPointsOut) {
  const Scene scene =
      scene_with({cube(), with_points_moved(globe(8), [](Vec3 p) { return p * 0.5f; })});
  const CollisionShape hull = value_of(build_collision(scene)).shapes.at(0).shape;

  EXPECT_EQ(hull.kind, Collision::convex);
  EXPECT_THAT(hull.positions, SizeIs(8));
  EXPECT_THAT(hull.indices, SizeIs(36));
  EXPECT_NEAR(enclosed_volume(hull), 8, 1e-5);
}

TEST(GeneratedCollision, AHullKeepsToItsVertices) {
  const Scene scene = scene_with({globe(20)});
  const auto hull = [&](std::uint32_t most) {
    return value_of(build_collision(scene, {.max_vertices = most})).shapes.at(0).shape;
  };

  EXPECT_THAT(hull(4).positions, SizeIs(4));
  EXPECT_THAT(hull(64).positions, SizeIs(64));
  EXPECT_THAT(enclosed_volume(hull(64)), testing::AllOf(testing::Gt(3.6f), testing::Lt(4.19f)));
  EXPECT_EQ(detail_of<InvalidArgument>(error_of(build_collision(scene, {.max_vertices = 3}))).name,
            "collision.max_vertices");
}

TEST(GeneratedCollision, AMeshIsWeldedAndSimplified) {
  const Scene scene = scene_of(value_of(make_sphere({.radius = 1})));
  const CollisionShape mesh =
      value_of(build_collision(scene, {.shape = GeneratedShape::mesh, .max_error = 0.1f}))
          .shapes.at(0)
          .shape;

  EXPECT_EQ(mesh.kind, Collision::mesh);
  EXPECT_THAT(mesh.indices, SizeIs(3 * 240));
  EXPECT_THAT(mesh.positions, SizeIs(122));
  EXPECT_NEAR(enclosed_volume(mesh), 3.9, 0.2);
}

TEST(GeneratedCollision, WhatHasNoVolumeIsReportedAndNothingIsPrinted) {
  testing::internal::CaptureStderr();
  const NodeShapes flat = value_of(build_collision(scene_with({square()})));
  const NodeShapes line = value_of(build_collision(
      scene_with({triangles({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}}, {0, 1, 2, 1, 2, 3})})));
  const NodeShapes point =
      value_of(build_collision(scene_with({triangles(std::vector<Vec3>(3), {0, 1, 2})})));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");

  EXPECT_EQ(flat.shapes.at(0).shape.kind, Collision::mesh);
  EXPECT_THAT(flat.shapes.at(0).shape.indices, SizeIs(6));
  EXPECT_THAT(codes_of(flat.warnings), ElementsAre(Code::feature_approximated));
  EXPECT_THAT(line.warnings, SizeIs(1));
  EXPECT_THAT(point.shapes, IsEmpty());
  EXPECT_THAT(codes_of(point.warnings), ElementsAre(Code::feature_dropped));
}

TEST(GeneratedCollision, OnlyVisibleNodesWithoutACollisionMeshGetAShape) {
  const Scene scene = load_text("a.obj",
                                "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
                                "o Wall\nf 1 2 3\no UCX_Wall_01\nf 1 2 3\n"
                                "o Rock_LOD0\nf 1 2 3\no Rock_LOD1\nf 1 2 3\n")
                          .scene;

  EXPECT_THAT(value_of(build_collision(scene)).shapes,
              ElementsAre(testing::Field(&NodeShape::node, node_named(scene, "Rock_LOD0"))));
}

TEST(GeneratedCollision, ACollisionMeshOfANumberedObjectIsNotThatOfItsNamesake) {
  for (const std::string numbered : {"Box_1", "Box_1_LOD0"}) {
    const Scene scene = load_text("a.obj",
                                  "v 0 0 0\nv 1 0 0\nv 0 1 0\no Box\nf 1 2 3\n"
                                  "o UBX_Box_1\nf 1 2 3\no " +
                                      numbered + "\nf 1 2 3\n")
                            .scene;

    EXPECT_THAT(value_of(build_collision(scene)).shapes,
                ElementsAre(testing::Field(&NodeShape::node, node_named(scene, "Box"))));
  }
}

}  // namespace
}  // namespace meshkiln::test
