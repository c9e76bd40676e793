// Lines of 100 MB.

#include <fmt/core.h>

#include <map>

#include "meshkiln/save.hpp"
#include "save/summary.hpp"
#include "untrusted/many.hpp"
#include "untrusted/models.hpp"

namespace meshkiln::test {
namespace {

constexpr std::size_t long_line = std::size_t{1000} * many;

/// `text` with `filler` repeated to the length of a long line, after the first `place`.
std::string stretched(std::string text, std::string_view place, std::string_view filler) {
  const std::size_t at = text.find(place);
  if (at == std::string::npos) end_test("the model lacks " + std::string(place));
  std::string line(filler);
  while (line.size() < long_line)
    line.append(line, 0, std::min(line.size(), long_line - line.size()));
  line.resize(line.size() - line.size() % filler.size());
  return text.insert(at + place.size(), line);
}

TEST(LongLine, OfBlanksDigitsOrACommentChangesNothingInAnyTextFormat) {
  struct Stretch {
    std::string file;
    std::string_view place;
    std::string_view filler;
  };
  std::map<std::string, std::string> models;
  for (const auto& [name, text] : strips(1)) models[name] = text;
  const Scratch folder;
  value_of(save(load_text("a.obj", models["strip.obj"]).scene, folder / "strip.gltf"));
  models["strip.gltf"] = folder.read("strip.gltf");

  for (const auto& [file, place, filler] : std::vector<Stretch>{{"strip.obj", "v 0.5", "0"},
                                                                {"strip.obj", "f 2 3 4", " # \\"},
                                                                {"strip.gltf", "{", " "},
                                                                {"strip.fbx", "0.5", "0"},
                                                                {"strip.dae", "0.5", "0"},
                                                                {"strip.dae", "<mesh>", "<!-- -->"},
                                                                {"strip.usda", "(0.5", "0"},
                                                                {"text.stl", "vertex 0.5", "0"},
                                                                {"text.ply", "\n0.5", " "}}) {
    const Model model =
        value_of(load(to_bytes(stretched(models[file], place, filler)), folder / file));
    EXPECT_THAT(model.warnings, testing::IsEmpty()) << file;
    const Summary summary = summarize(model.scene);
    EXPECT_EQ(summary.geometry.triangles, 2) << file;
    EXPECT_EQ(summary.bounds.max, (Vec3{0.5f, 1, 0})) << file;
  }
}

TEST(LongLine, OfCornersIsOnePolygon) {
  // Each takes 30 bytes of the line.
  constexpr std::size_t corners = long_line / 30;
  std::string text = "vt 0 0\nvn 0 0 1\n";
  std::string face = "f";
  for (std::size_t i = 0; i < corners; ++i) {
    // A comb, so that every other corner is concave.
    text += i + 2 < corners ? fmt::format("v {} {} 0\n", corners - i, 1 + i % 2)
                            : fmt::format("v {} 0 0\n", i + 1 < corners ? 3 : corners);
    face += fmt::format(" {:09}/{:09}/{:09}", i + 1, 1, 1);
  }
  EXPECT_EQ(first_primitive(load_text("a.obj", text + face)).triangle_count(), corners - 2);
}

}  // namespace
}  // namespace meshkiln::test
