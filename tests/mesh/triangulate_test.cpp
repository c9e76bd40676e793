#include "mesh/polygons/triangulate.hpp"

#include <array>
#include <cmath>
#include <exception>
#include <numeric>
#include <random>

#include "core/budget.hpp"
#include "mesh/polls.hpp"
#include "support/models.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using Outline = std::vector<Vec2>;

std::vector<std::uint32_t> cut(const Outline& outline, Poller& poller) {
  // Standing in the YZ plane and facing -X, so that the projection has to choose and flip.
  std::vector<Vec3> positions;
  for (const Vec2 p : outline) positions.push_back({5, p.x, -p.y});
  std::vector<std::uint32_t> corners(outline.size());
  std::iota(corners.begin(), corners.end(), 0);
  std::vector<std::uint32_t> triangles;
  triangulate(positions, corners, triangles, poller);
  return triangles;
}

std::vector<std::uint32_t> cut(const Outline& outline) {
  Poller poller(triangulation_steps_per_poll);
  return cut(outline, poller);
}

double area(Vec2 a, Vec2 b, Vec2 c) {
  return (double{b.x} - a.x) * (double{c.y} - a.y) / 2 -
         (double{b.y} - a.y) * (double{c.x} - a.x) / 2;
}

/// The signed areas of n - 2 triangles always add up to the polygon's, so they cover it exactly
/// when none is turned over.
double smallest_area(const Outline& outline) {
  const std::vector<std::uint32_t> triangles = cut(outline);
  EXPECT_EQ(triangles.size(), 3 * (outline.size() - 2));
  double smallest = INFINITY;
  for (std::size_t i = 0; i < triangles.size(); i += 3) {
    smallest = std::min(smallest, area(outline[triangles[i]], outline[triangles[i + 1]],
                                       outline[triangles[i + 2]]));
  }
  return smallest;
}

Vec2 polar(float radius, double turns) {
  const double angle = 2 * std::numbers::pi * turns;
  return Vec2{static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))} * radius;
}

/// Cuts the polygon so many times in a load that has been cancelled.
void cut_after_cancelling(const Outline& outline, int times) {
  const Budget::Progress cancel = [](float) { return false; };
  Budget budget(Limits{});
  budget.set_progress(cancel);
  const Budget::Entry entry(&budget);
  Poller poller(triangulation_steps_per_poll);
  for (int i = 0; i < times; ++i) cut(outline, poller);
}

Outline random_outline(std::size_t corners) {
  std::mt19937 random(3);
  std::uniform_real_distribution<float> place(-1, 1);
  Outline outline(corners);
  for (Vec2& point : outline) point = {place(random), place(random)};
  return outline;
}

TEST(Triangulate, AConvexPolygonIsFanned) {
  EXPECT_THAT(cut({{0, 0}, {2, 0}, {3, 1}, {1, 3}, {-1, 1}}),
              ElementsAre(0, 1, 2, 0, 2, 3, 0, 3, 4));
}

TEST(Triangulate, ADartIsCutThroughItsNotch) {
  const Vec3 tip{0, 2, 0};
  const Vec3 left{-1, -1, 0};
  const Vec3 notch{0, 0, 0};
  const Vec3 right{1, -1, 0};
  EXPECT_FALSE(needs_other_diagonal(tip, left, notch, right));
  EXPECT_TRUE(needs_other_diagonal(left, notch, right, tip));
}

TEST(Triangulate, CornersInARowMakeNoFlatTriangle) {
  Outline outline{{0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 1}, {3, 2}, {2, 2}, {0, 2}, {0, 1}};
  for (std::size_t turn = 0; turn < outline.size(); ++turn) {
    std::rotate(outline.begin(), outline.begin() + 1, outline.end());
    EXPECT_GT(smallest_area(outline), 0) << turn;
  }
}

TEST(Triangulate, AHoleJoinedByADoubledEdgeStaysOpen) {
  Outline outline{{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}};
  for (std::size_t turn = 0; turn < outline.size(); ++turn) {
    std::rotate(outline.begin(), outline.begin() + 1, outline.end());
    EXPECT_GE(smallest_area(outline), 0) << turn;
  }
}

TEST(Triangulate, ADoubledCornerDoesNotHideANotch) {
  EXPECT_GE(smallest_area({{2, 0}, {2, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 0}}), 0);
}

TEST(Triangulate, RandomStarsAreCoveredExactly) {
  std::mt19937 random(2);
  std::uniform_real_distribution<float> radius(0.05f, 1);
  for (int size = 5; size < 200; ++size) {
    Outline star;
    for (int i = 0; i < size; ++i) star.push_back(polar(radius(random), 1.0 * i / size));
    ASSERT_GT(smallest_area(star), 0) << size;
  }
}

TEST(Triangulate, ALongSpiralIsCoveredExactly) {
  constexpr int steps = 5000;
  Outline spiral(2 * steps);
  for (int i = 0; i < steps; ++i) {
    const float turns = static_cast<float>(i) / 100;
    spiral[i] = polar(turns + 1.5f, turns);
    spiral[2 * steps - 1 - i] = polar(turns + 1, turns);
  }
  EXPECT_GT(smallest_area(spiral), 0);
}

TEST(Triangulate, ManyCornersAlongSlantedEdgesTakeLittleWork) {
  constexpr int side = 5000;
  const std::array<Vec2, 4> tips{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  Outline diamond;
  for (std::size_t tip = 0; tip < 4; ++tip) {
    for (int i = 0; i < side; ++i) {
      diamond.push_back(tips[tip] * static_cast<float>(side - i) +
                        tips[(tip + 1) % 4] * static_cast<float>(i));
    }
  }
  EXPECT_GE(smallest_area(diamond), 0);
  EXPECT_LT(polls_during([&] { cut(diamond); }), 100);
}

TEST(Triangulate, ManyCornersAtOnePlaceTakeLittleWork) {
  constexpr int petals = 7000;
  Outline flower;
  for (int i = 0; i < petals; ++i)
    flower.insert(flower.end(), {{0, 0}, polar(1, 1.0 * i / petals), polar(1, (i + 0.5) / petals)});
  EXPECT_GE(smallest_area(flower), 0);
  EXPECT_LT(polls_during([&] { cut(flower); }), 100);
}

TEST(Triangulate, AScribbleStillGivesItsTriangles) {
  EXPECT_EQ(cut(random_outline(500)).size(), 3 * 498);
  EXPECT_EQ(cut(Outline(9)).size(), 3 * 7);
}

TEST(Triangulate, FewCornersThatTakeMuchWorkCanBeCancelled) {
  EXPECT_THROW(cut_after_cancelling(random_outline(1000), 1), std::exception);
}

TEST(Triangulate, ManySmallPolygonsCanBeCancelled) {
  EXPECT_THROW(cut_after_cancelling(random_outline(30), 1000), std::exception);
  Outline circle;
  for (int i = 0; i < 100; ++i) circle.push_back(polar(1, i / 100.0));
  EXPECT_THROW(cut_after_cancelling(circle, 1000), std::exception);
}

}  // namespace
}  // namespace meshkiln::test
