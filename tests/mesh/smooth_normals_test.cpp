#include "mesh/normals/smooth_normals.hpp"

#include <set>
#include <vector>

#include "mesh/polls.hpp"
#include "mesh/position_ids.hpp"
#include "meshkiln/executor.hpp"
#include "support/models.hpp"

namespace meshkiln::test {
namespace {

/// The same polygon of 64 corners, so many times.
int polls_for_a_stack_of(std::uint32_t polygons) {
  constexpr std::uint32_t size = 64;
  std::vector<Vec3> parabola;
  for (std::uint32_t i = 0; i < size; ++i)
    parabola.push_back({static_cast<float>(i), static_cast<float>(i * i), 0});
  std::vector<std::uint32_t> corners(std::size_t{size} * polygons);
  for (std::uint32_t i = 0; i < corners.size(); ++i) corners[i] = i % size;
  std::vector<std::uint32_t> starts;
  for (std::uint32_t i = 0; i <= polygons; ++i) starts.push_back(i * size);

  const PolygonMesh mesh{.positions = parabola, .corners = corners, .starts = starts};
  return polls_during([&] { static_cast<void>(smooth_normals(mesh, 1, ThreadExecutor(1))); });
}

TEST(SmoothNormals, ManyCornersAtFewPositionsArePolledByTheCorner) {
  EXPECT_GE(polls_for_a_stack_of(4096) - polls_for_a_stack_of(2048), 4);
}

TEST(SmoothNormals, AFanOfAnySizeSplitsAtItsCreases) {
  for (std::uint32_t half = 2; half < 12; ++half) {
    // A roof: two halves of a disc around position 0, at right angles, in a scattered order.
    std::vector<Vec3> positions{{}};
    for (std::uint32_t i = 0; i < 2 * half; ++i) {
      const float along = 1 - 2 * static_cast<float>(i % half) / static_cast<float>(half);
      const float out = 1 - along * along;
      positions.push_back(i < half ? Vec3{along, out, 0} : Vec3{-along, 0, -out});
    }
    std::vector<std::uint32_t> corners;
    for (std::uint32_t turn = 0; turn < 2 * half; ++turn) {
      const std::uint32_t i = turn * 13 % (2 * half);
      corners.insert(corners.end(), {0, 1 + i, 1 + (i + 1) % (2 * half)});
    }
    const CornerNormals normals =
        smooth_normals({.positions = positions, .corners = corners}, 1, ThreadExecutor(1));
    std::set<std::uint32_t> at_middle;
    for (std::size_t corner = 0; corner < corners.size(); corner += 3) {
      at_middle.insert(normals.indices[corner]);
      EXPECT_THAT(normals.values[normals.indices[corner]],
                  near(corners[corner + 1] <= half ? Vec3{0, 0, 1} : Vec3{0, -1, 0}));
    }
    EXPECT_EQ(at_middle.size(), 2U) << half;
  }
}

TEST(SmoothNormals, AFlatTriangleWithoutAreaBorrowsFromItsNeighbours) {
  const std::vector<Vec3> positions{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {2, 0, 0}};
  const std::vector<std::uint32_t> corners{0, 1, 2, 0, 1, 3};
  const CornerNormals normals =
      smooth_normals({.positions = positions, .corners = corners}, 0, ThreadExecutor(1));
  for (std::size_t corner = 0; corner < 5; ++corner)
    EXPECT_EQ(normals.values[normals.indices[corner]], (Vec3{0, 0, 1}));
  EXPECT_EQ(normals.values[normals.indices[5]], (Vec3{0, 1, 0}));
}

TEST(PositionIds, KeepTheOrderOfPositionsHoweverThinlyTheyAreUsed) {
  for (const std::uint32_t gap : {2U, 31U, 32U, 500U, 100'000U}) {
    const std::vector<std::uint32_t> corners{7 + 9 * gap, 7, 7 + 4 * gap, 8, 7 + 9 * gap};
    const PositionIds positions(corners, 1'000'000);
    const std::span<const std::uint32_t> ids = positions.ids();
    EXPECT_THAT(std::vector(ids.begin(), ids.end()), testing::ElementsAre(3, 0, 2, 1, 3)) << gap;
    EXPECT_EQ(positions.count(), 4U);
  }
}

}  // namespace
}  // namespace meshkiln::test
