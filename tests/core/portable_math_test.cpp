#include "core/portable_math.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

namespace meshkiln::test {
namespace {

TEST(PortableMath, AgreesWithTheStandardLibrary) {
  for (int step = -1000; step <= 1000; ++step) {
    const double unit = step / 1000.0;
    const double wide = unit * 20;
    // MinGW's sine and cosine lose digits near their zeros.
    EXPECT_NEAR(portable::sin(wide), std::sin(wide), 3e-16);
    EXPECT_NEAR(portable::cos(wide), std::cos(wide), 3e-16);
    EXPECT_EQ(portable::sin_cos(wide).sine, portable::sin(wide));
    EXPECT_EQ(portable::sin_cos(wide).cosine, portable::cos(wide));
    EXPECT_DOUBLE_EQ(portable::tan(unit), std::tan(unit));
    EXPECT_DOUBLE_EQ(portable::asin(unit), std::asin(unit));
    EXPECT_DOUBLE_EQ(portable::acos(unit), std::acos(unit));
    EXPECT_DOUBLE_EQ(portable::atan2(wide, -1.5), std::atan2(wide, -1.5));
    EXPECT_DOUBLE_EQ(portable::atan(wide), std::atan(wide));
    EXPECT_DOUBLE_EQ(portable::log(wide + 20.01), std::log(wide + 20.01));
    EXPECT_DOUBLE_EQ(portable::cbrt(wide), std::cbrt(wide));
    EXPECT_DOUBLE_EQ(portable::hypot(wide, 3.0), std::hypot(wide, 3.0));
    EXPECT_NEAR(portable::pow(1.001 + unit, 2.4) / std::pow(1.001 + unit, 2.4), 1, 1e-14);
  }
}

TEST(PortableMath, TheEdgesAreExact) {
  constexpr double pi = std::numbers::pi;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  EXPECT_EQ(portable::cos(pi / 2), 6.123233995736766e-17);
  EXPECT_EQ(portable::sin(pi / 2), 1);
  EXPECT_TRUE(std::signbit(portable::sin(-0.0)));
  EXPECT_LE(std::abs(portable::sin(1e300)), 1);
  EXPECT_TRUE(std::isnan(portable::cos(infinity)));
  EXPECT_EQ(portable::atan2(-0.0, -0.0), -pi);
  EXPECT_EQ(portable::atan2(infinity, infinity), pi / 4);
  EXPECT_EQ(portable::acos(1.0), 0);
  EXPECT_TRUE(std::isnan(portable::asin(1.5)));
  EXPECT_EQ(portable::pow(0.0, 2.4), 0);
  EXPECT_EQ(portable::pow(1e300, 2.0), infinity);
  EXPECT_EQ(portable::pow(10.0f, -3.0f), 1e-3f);
  EXPECT_EQ(portable::cbrt(-27.0), -3);
  EXPECT_EQ(portable::hypot(0x3p1000, 0x4p1000), 0x5p1000);
  EXPECT_EQ(portable::hypot(0.0f, -3.0f, 4.0f), 5);
}

TEST(PortableMath, GivesTheSameBitsOnEveryPlatform) {
  std::uint64_t sum = 0;
  for (int step = 1; step < 1000; ++step) {
    const double x = step / 1000.0;
    for (const double value : {portable::sin(99 * x), portable::tan(9 * x), portable::acos(x),
                               portable::pow(x, 2.4), portable::cbrt(x), portable::hypot(x, 0.3)}) {
      sum = sum * 31 + std::bit_cast<std::uint64_t>(value);
    }
  }
  EXPECT_EQ(sum, 0x692a52f0677a194fU);
}

}  // namespace
}  // namespace meshkiln::test
