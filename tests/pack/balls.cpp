#include "pack/balls.hpp"

#include <fmt/core.h>

#include <numeric>

#include "meshkiln/project/cook.hpp"
#include "meshkiln/save.hpp"
#include "meshkiln/shapes.hpp"
#include "pack/cooked.hpp"
#include "support/images.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {

std::string ball_file(const std::string& name, int shade) {
  Scene scene = scene_of(value_of(make_sphere({.segments = 40, .rings = 30})));
  const ImageIndex image = scene.add(image_of("a.png", png_file(32, Texels(1024, grey(shade)))));
  const TextureIndex texture = scene.add(Texture{.name = name, .image = image});
  scene.meshes[0].name = name;
  scene.meshes[0].primitives[0].material =
      scene.add(Material{.name = name, .textures = {{.texture = texture}}});
  std::vector<float> times(300);
  std::vector<float> places(900);
  std::iota(times.begin(), times.end(), 0.0f);
  std::iota(places.begin(), places.end(), 0.0f);
  const NodeIndex node = scene.root_lists[0].nodes[0];
  scene.add(Clip{name, {channel_of(node, ChannelTarget::translation, times, places)}});
  return std::string(as_text(value_of(to_glb(scene)).bytes.span()));
}

std::vector<BallVariant> ball_variants() {
  using runtime::TextureFormat;
  return {
      {"plain", "{}"},
      {"twin", "{}"},
      {"compressed", R"({"quantize": true, "meshlets": true, "compressClips": true})"},
      {"bc", R"({"textures": {"encoding": "bc"}})", TextureFormat::bc1},
      {"bc7", R"({"textures": {"encoding": "bcHigh"}})", TextureFormat::bc7},
      {"astc", R"({"textures": {"encoding": "astc"}})", TextureFormat::astc_6x6},
  };
}

void cook_ball_variants(const std::filesystem::path& out) {
  const Scratch project;
  std::string overrides;
  for (const BallVariant& variant : ball_variants()) {
    project.write(variant.name + ".glb", ball_file(variant.name, 128));
    overrides += fmt::format(R"({}{{"files": ["{}.glb"], "settings": {}}})",
                             overrides.empty() ? "" : ",", variant.name, variant.settings);
  }
  project.write("meshkiln.json", fmt::format(R"({{"overrides": [{}]}})", overrides));
  const CookReport report = value_of(cook(project.path(), {.out = out}));
  if (const Diagnostic* error = report.first_error()) end_test(to_string(*error));
}

}  // namespace meshkiln::test
