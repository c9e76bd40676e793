#include "mesh/normals/smooth_normals.hpp"

#include <vector>

#include "mesh/polls.hpp"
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

}  // namespace
}  // namespace meshkiln::test
