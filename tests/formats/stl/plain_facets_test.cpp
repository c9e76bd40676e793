#include <fmt/core.h>

#include <random>

#include "meshkiln/executor.hpp"
#include "support/models.hpp"

namespace meshkiln::test {
namespace {

/// Several megabytes in several solids, where a few facets are not plain.
std::string many_facets() {
  std::mt19937 random(1);
  const auto number = [&] {
    const double value = static_cast<int>(random() % 2001) / 8.0 - 125;
    return random() % 500 == 0 ? fmt::format("{:+}", value) : fmt::format("{:e}", value);
  };
  std::string text = "solid first\n";
  for (int i = 0; i < 8000; ++i) {
    text += " facet normal 0.0e+00 0 -1\r\n\touter loop\n";
    for (int corner = random() % 1000 == 0 ? -1 : 0; corner < 3; ++corner) {
      text += "      vertex";
      for (int axis = 0; axis < 3; ++axis) text += ' ' + number();
      text += '\n';
    }
    text += "  endloop\n endfacet\n";
    if (i % 3000 == 2999) text += "endsolid\nstray\nsolid next\n";
  }
  return text + "endsolid\n";
}

TEST(StlPlainFacets, GiveWhatTheGeneralParserGives) {
  const std::string text = many_facets();
  const ThreadExecutor threads(3);
  const Model quick = load_text("a.stl", text, {.executor = &threads});
  const Model general = load_text("a.stl", replaced_all(text, "facet normal", "FACET normal"));
  ASSERT_EQ(quick.scene.meshes.size(), 3U);
  ASSERT_EQ(general.scene.meshes.size(), 3U);
  for (std::size_t i = 0; i < 3; ++i) {
    const Primitive& ours = quick.scene.meshes[i].primitives[0];
    const Primitive& theirs = general.scene.meshes[i].primitives[0];
    EXPECT_TRUE(by_corner(ours, ours.positions()) == by_corner(theirs, theirs.positions()));
  }
  ASSERT_EQ(quick.warnings.size(), 1U);
  EXPECT_EQ(to_string(quick.warnings[0]), to_string(general.warnings.at(0)));
}

}  // namespace
}  // namespace meshkiln::test
