// Runs `meshkiln view --png` and looks at the pictures.

#include <gmock/gmock.h>

#include <cstdlib>
#include <numbers>

#include "meshkiln/load.hpp"
#include "meshkiln/save.hpp"
#include "meshkiln/shapes.hpp"
#include "support/noisy_texels.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Words = std::vector<std::string>;

constexpr Texel red{255, 0, 0, 255};
constexpr Texel green{0, 255, 0, 255};
constexpr Texel blue{0, 0, 255, 255};
constexpr Texel white{255, 255, 255, 255};

int distance(const Texel& a, const Texel& b) {
  return std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2])});
}

struct Picture {
  ImageSize size;
  Texels texels;

  explicit Picture(const std::string& path) {
    const Pixels pixels = decode_image(image_of(path, read_file(path)), {}).value();
    size = pixels.size;
    texels = texels_of(pixels);
  }

  /// By shares of the width and height, from the top left.
  [[nodiscard]] Texel at(double x, double y) const {
    return texels[static_cast<std::size_t>(y * size.height) * size.width +
                  static_cast<std::size_t>(x * size.width)];
  }
  [[nodiscard]] Texel center() const { return at(0.5, 0.5); }
  [[nodiscard]] Texel background() const { return texels.front(); }
  [[nodiscard]] Texels quarters() const {
    return {at(0.35, 0.35), at(0.65, 0.35), at(0.35, 0.65), at(0.65, 0.65)};
  }

  /// The share of the texels that differ visibly from those of `other`.
  [[nodiscard]] double change_from(const Texels& other) const {
    double changed = 0;
    for (std::size_t i = 0; i < texels.size(); ++i)
      changed += distance(texels[i], other.at(i)) > 20;
    return changed / static_cast<double>(texels.size());
  }
  [[nodiscard]] double coverage() const { return change_from(Texels(texels.size(), background())); }
};

/// Two metres wide, facing +Z, with the image upright.
Mesh square() {
  Primitive face{.index_stream = Stream::of<std::uint16_t>({0, 2, 1, 1, 2, 3})};
  face.set({.stream = Stream::of<Vec3>({{-1, 1, 0}, {1, 1, 0}, {-1, -1, 0}, {1, -1, 0}})});
  face.set({.semantic = Semantic::normal, .stream = Stream::of(std::vector(4, Vec3{0, 0, 1}))});
  face.set(
      {.semantic = Semantic::uv, .stream = Stream::of<Vec2>({{0, 0}, {1, 0}, {0, 1}, {1, 1}})});
  return {.name = "Square", .primitives = {face}};
}

Scene textured(const Material& material, TextureBinding binding, const Texels& texels,
               std::uint32_t width = 2) {
  Scene scene = scene_of(square(), material);
  binding.texture =
      scene.add(Texture{.image = scene.add(image_of("map.png", png_file(width, texels))),
                        .sampler = scene.add(Sampler{.magnify = Filter::nearest})});
  scene.materials[0].set(binding);
  return scene;
}

/// A square of `material` in front of a red one.
Scene in_front_of_red(const Material& material) {
  Scene scene = scene_of(square(), material);
  scene.nodes[0].transform.translation.z = 0.1f;
  const MaterialIndex behind = scene.add(Material{.base_color = {1, 0, 0, 1}, .unlit = true});
  scene.root_lists[0].nodes.push_back(
      scene.add(Node{.mesh = scene.nodes[0].mesh, .materials = {behind}}));
  return scene;
}

class View : public testing::Test {
 protected:
  Outcome view(Words words) const {
    words.insert(words.begin(), "view");
    if (std::ranges::count(words, "--png") == 0) words.insert(words.end(), {"--png", png});
    if (std::ranges::count(words, "--size") == 0) words.insert(words.end(), {"--size", "64"});
    return run_meshkiln(words);
  }

  Picture render(const Words& words) const {
    const Outcome outcome = view(words);
    if (outcome.status != 0) throw std::runtime_error(outcome.err);
    return Picture(png);
  }

  std::string saved(const Scene& scene, const std::string& name = "model.glb") const {
    const Result<Saved> result = save(scene, scratch / name);
    if (!result) throw std::runtime_error(to_string(result.error()));
    return scratch / name;
  }

  Picture front(const Scene& scene, Words words = {}) const {
    words.insert(words.end(), {saved(scene), "--yaw", "0", "--pitch", "0"});
    return render(words);
  }

  Scratch scratch;
  std::string png = scratch / "out.png";
  const Material plain{.name = "Plain", .metallic = 0};
  const Material unlit{.name = "Unlit", .unlit = true};
  const Texels corners{red, green, blue, white};
};

TEST_F(View, ATextureIsTheRightWayUp) {
  EXPECT_EQ(front(textured(unlit, {}, corners)).quarters(), corners);
}

TEST_F(View, AGeoreferencedModelLooksAsItDoesAtZero) {
  Scene scene = textured(unlit, {}, corners);
  scene.nodes[0].transform.scale = {0.1f, 0.1f, 0.1f};
  const Picture at_zero = front(scene);
  scene.nodes[0].transform.translation = {4'500'000, 5'412'345, 231};
  EXPECT_LT(front(scene).change_from(at_zero.texels), 0.01);
}

TEST_F(View, APictureReplacesATextureOrAReadOnlyFileOnlyByForce) {
  const std::string model = saved(textured(unlit, {}, corners), "a.gltf");
  const std::string texture = scratch / "a_image.png";
  EXPECT_THAT(view({model, "--png", texture}).err, HasSubstr("error[overwrite-refused]"));
  EXPECT_EQ(Picture(texture).texels, corners);

  scratch.write("out.png", "checked in");
  std::filesystem::permissions(png, std::filesystem::perms::owner_read);
  EXPECT_THAT(view({model}).err, HasSubstr("error[file-read-only]"));
  EXPECT_EQ(scratch.read("out.png"), "checked in");
  EXPECT_EQ(render({model, "--force"}).size, (ImageSize{64, 64}));
}

TEST_F(View, ATextureIsTheRightWayUpInObjWhoseVRunsUpwards) {
  scratch.write("map.png", png_file(2, corners));
  scratch.write("a.mtl", "newmtl M\nKd 1 1 1\nmap_Kd -clamp on map.png\n");
  const Picture picture =
      render({scratch.write("a.obj",
                            "mtllib a.mtl\nusemtl M\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
                            "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"),
              "--yaw", "0", "--pitch", "0"});
  EXPECT_GT(picture.at(0.3, 0.3)[0], picture.at(0.3, 0.3)[2] + 100);
  EXPECT_GT(picture.at(0.3, 0.7)[2], picture.at(0.3, 0.7)[0] + 100);
}

TEST_F(View, ATextureTransformTurnsTheImageAsGltfSays) {
  // (u, v) becomes (v, 1 - u).
  const UvTransform quarter_turn{.offset = {0, 1}, .rotation = std::numbers::pi_v<float> / 2};
  EXPECT_THAT(front(textured(unlit, {.transform = quarter_turn}, corners)).quarters(),
              ElementsAre(blue, red, white, green));
}

TEST_F(View, TheKilnLooksAlikeInEveryFormat) {
  const Picture glb = render({source_path("samples/kiln.glb"), "--size", "96"});
  EXPECT_GT(glb.coverage(), 0.15);
  for (const char* other : {"samples/kiln.obj", "samples/kiln.fbx"}) {
    EXPECT_LT(render({source_path(other), "--size", "96"}).change_from(glb.texels), 0.002) << other;
  }
}

TEST_F(View, AClipMovesTheMeshAlikeInGlbAndFbx) {
  const auto walking = [&](const char* file, const char* time) {
    return render({source_path(file), "--clip", "Walk", "--time", time, "--yaw", "80"});
  };
  const Picture later = walking("samples/robot.glb", "0.25");
  EXPECT_GT(walking("samples/robot.glb", "0").change_from(later.texels), 0.02);
  EXPECT_LT(walking("samples/robot.fbx", "0.25").change_from(later.texels), 0.005);
}

TEST_F(View, QuantisedVerticesAndMeshletsLookAsLosslessOnesDo) {
  // Each attribute shows: UVs beyond 0 to 1, a normal map, and tangents of both signs.
  Scene scene = textured(plain, {.slot = TextureSlot::normal},
                         {{218, 128, 218, 255}, {128, 37, 218, 255}, {37, 128, 218, 255}, blue});
  Primitive ball = make_sphere({.radius = 3}).value().primitives[0];
  std::vector<Vec2> uvs;
  std::vector<Vec4> tangents;
  for (const Vec2 uv : ball.uvs()) uvs.push_back({uv.x * 3 - 0.3f, uv.y * 2 + 0.6f});
  for (const Vec4 v : ball.tangents()) tangents.push_back({v.x, v.y, v.z, v.z < 0 ? -1.0f : 1.0f});
  ball.set({.semantic = Semantic::uv, .stream = Stream::of(uvs)});
  ball.set({.semantic = Semantic::tangent, .stream = Stream::of(tangents)});
  ball.material = MaterialIndex(0);
  scene.meshes[0].primitives = {ball};
  const std::string model = saved(scene);

  for (const char* yaw : {"10", "170"}) {
    const Picture exact = render({model, "--yaw", yaw});
    EXPECT_GT(exact.coverage(), 0.15);
    EXPECT_LT(render({model, "--yaw", yaw, "--quantize"}).change_from(exact.texels), 0.002);
  }
  const Picture coarse = render({model, "--lod", "2"});
  EXPECT_LT(render({model, "--lod", "2", "--meshlets"}).change_from(coarse.texels), 0.002);
}

TEST_F(View, ACompressedClipMovesQuantisedMeshletsAsALosslessOneDoes) {
  Words words{source_path("samples/robot.glb"), "--clip", "Walk", "--time", "0.27", "--yaw", "80"};
  const Picture exact = render(words);
  words.insert(words.end(), {"--compress-clips", "--quantize", "--meshlets"});
  EXPECT_LT(render(words).change_from(exact.texels), 0.002);
}

TEST_F(View, ACompressedGlbLooksLikeTheLosslessOne) {
  const std::string web = scratch / "web.glb";
  const auto change = [&](const char* sample, Words flags, Words pose = {}) {
    flags.insert(flags.begin(), {"convert", source_path(sample), web});
    EXPECT_EQ(run_meshkiln(flags).status, 0);
    pose.insert(pose.end(), {"--size", "96", source_path(sample)});
    const Picture lossless = render(pose);
    pose.back() = web;
    return render(pose).change_from(lossless.texels);
  };
  EXPECT_LT(change("samples/robot.glb", {"--compress"}, {"--clip", "Walk", "--time", "0.25"}),
            0.002);
  EXPECT_LT(change("samples/kiln.glb", {"--compress", "--texture-format", "webp"}), 0.002);
  EXPECT_LT(change("samples/kiln.glb", {"--compress", "--texture-format", "jpeg"}), 0.002);
  // The measure does notice when the bricks are gone.
  EXPECT_GT(change("samples/kiln.glb", {"--compress", "--texture-size", "1"}), 0.002);
}

TEST_F(View, AClipOfAnotherFilePlaysOnTheCharacter) {
  const std::string robot = source_path("samples/robot.glb");
  Scene still = load(robot).value().scene;
  Scene moves = still;
  still.clips.clear();
  std::erase_if(moves.clips, [](const Clip& clip) { return clip.name != "Walk"; });
  for (Node& node : moves.nodes) node.name = "other:" + node.name;
  const Picture own = render({robot, "--clip", "Walk", "--time", "0.25", "--yaw", "80"});
  Words words{saved(still), "--add-clips", saved(moves, "Stroll.glb"), "--time", "0.25",
              "--yaw",      "80"};
  EXPECT_LT(render(words).change_from(own.texels), 0.005);
  words.insert(words.end(), {"--clip", "Stroll"});
  EXPECT_LT(render(words).change_from(own.texels), 0.005);
  EXPECT_THAT(view({saved(scene_of(square())), "--add-clips", robot}).err,
              HasSubstr("invalid-reference"));
}

TEST_F(View, AMorphMovesVertices) {
  Scene scene = scene_of(square(), unlit);
  scene.meshes[0].morphs = {{.weight = 0.5f}};
  // At half its weight, the top edge closes to a point.
  scene.meshes[0].primitives[0].targets = {
      {.attributes = {{.stream = Stream::of<Vec3>({{2, 0, 0}, {-2, 0, 0}, {}, {}})}}}};
  const Picture picture = front(scene);
  EXPECT_EQ(picture.at(0.3, 0.3), picture.background());
  EXPECT_EQ(picture.at(0.5, 0.3), white);
  EXPECT_EQ(front(scene, {"--quantize"}).change_from(picture.texels), 0);
}

TEST_F(View, EachInstanceIsDrawnAndAMirroredOneIsNotCulled) {
  Scene scene = scene_of(square(), unlit);
  scene.nodes[0].instances.transforms = Array<Transform>(std::vector<Transform>{
      {.translation = {-2, 0, 0}}, {.translation = {2, 0, 0}, .scale = {-1, 1, 1}}});
  const Picture picture = front(scene);
  EXPECT_EQ(picture.at(0.2, 0.5), white);
  EXPECT_EQ(picture.center(), picture.background());
  EXPECT_EQ(picture.at(0.8, 0.5), white);
}

TEST_F(View, VertexColoursMultiplyTheBaseColour) {
  Scene scene = scene_of(square(), {.base_color = {1, 1, 0, 1}, .unlit = true});
  scene.meshes[0].primitives[0].set(
      {.semantic = Semantic::color, .stream = Stream::of(std::vector(4, Vec3{0, 1, 1}))});
  EXPECT_EQ(front(scene).center(), green);
}

TEST_F(View, MapsBendOccludeAndLightTheSurface) {
  // The sky is above, so the texel that leans up is the brighter.
  const Texel up{128, 218, 218, 255};
  const Texel down{128, 37, 218, 255};
  const Texels bent =
      front(textured(plain, {.slot = TextureSlot::normal}, {up, down, up, down})).quarters();
  EXPECT_GT(bent[0][1], bent[1][1] + 40);

  const Texels occluded =
      front(textured(plain, {.slot = TextureSlot::occlusion}, corners)).quarters();
  EXPECT_GT(occluded[0][0], 150);
  EXPECT_EQ(occluded[1], grey(0));

  const Material lamp{.base_color = {0, 0, 0, 1}, .emissive = {1, 0, 1}};
  const Texels glowing = front(textured(lamp, {.slot = TextureSlot::emissive}, corners)).quarters();
  EXPECT_LT(distance(glowing[0], red), 50);
  EXPECT_LT(distance(glowing[1], grey(0)), 20);
}

/// The mean, over the texels, of the largest difference in a channel.
double mean_distance(const Picture& a, const Picture& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.texels.size(); ++i) sum += distance(a.texels[i], b.texels.at(i));
  return sum / static_cast<double>(a.texels.size());
}

TEST_F(View, CompressedColoursLookLikeTheLosslessOnes) {
  const Material glass{.alpha_mode = AlphaMode::blend, .unlit = true};
  const Scene scene = textured(glass, {}, noisy_texels(32, 32, true), 32);
  const Picture lossless = front(scene);
  ASSERT_GT(lossless.coverage(), 0.2);
  const double coarse = mean_distance(front(scene, {"--textures", "bc3"}), lossless);
  EXPECT_LT(coarse, 5);
  for (const auto& [encoding, share] : {std::pair{"bc7", 0.5}, {"astc", 0.75}}) {
    const double error = mean_distance(front(scene, {"--textures", encoding}), lossless);
    EXPECT_GT(error, 0) << encoding;
    EXPECT_LT(error, coarse * share) << encoding;
  }
}

TEST_F(View, CompressedNormalMapsLightTheSurfaceLikeTheLosslessOnes) {
  const Texel up{150, 218, 215, 255};
  const Texel aside{37, 100, 213, 255};
  const Scene scene = textured(plain, {.slot = TextureSlot::normal}, {up, aside, aside, up});
  const Picture lossless = front(scene);
  ASSERT_GT(mean_distance(front(scene_of(square(), plain)), lossless), 5);
  for (const char* encoding : {"bc7", "bcHigh", "astc"}) {
    EXPECT_LT(mean_distance(front(scene, {"--textures", encoding}), lossless), 0.5) << encoding;
  }
}

TEST_F(View, TheDriverDecodesBlocksAsTheViewerDoesWithoutIt) {
  const Material glass{.alpha_mode = AlphaMode::blend, .unlit = true};
  const std::string model = saved(textured(glass, {}, noisy_texels(32, 32, true), 32));
  const auto drawn = [&](const char* encoding, const std::string& extensions) {
    const Outcome outcome =
        run_program({"env", "MESA_EXTENSION_OVERRIDE=" + extensions, built_path("meshkiln-view"),
                     model, "--textures", encoding, "--png", png, "--size", "64"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return Picture(png);
  };
  // Mesa rounds differently when it makes the sRGB of a compressed texture linear.
  for (const auto& [encoding, off] : {std::pair{"bc7", "-GL_ARB_texture_compression_bptc"},
                                      {"astc", "-GL_KHR_texture_compression_astc_ldr"}}) {
    EXPECT_LT(mean_distance(drawn(encoding, off), drawn(encoding, "")), 0.2) << encoding;
  }
}

TEST_F(View, SpecularMapsTintAndWeakenTheReflection) {
  // As converted from specular-glossiness: without its map this is a white mirror.
  const Material mirror{
      .base_color = {0, 0, 0, 1}, .metallic = 0, .roughness = 0.5f, .specular_color = {25, 25, 25}};
  const Texels tinted =
      front(textured(mirror, {.slot = TextureSlot::specular_color}, corners)).quarters();
  EXPECT_GT(tinted[0][0], 100);
  EXPECT_LT(tinted[0][1], 20);

  const Texel clear{255, 255, 255, 0};
  const Texels weakened =
      front(textured(mirror, {.slot = TextureSlot::specular}, {white, clear, white, clear}))
          .quarters();
  EXPECT_GT(weakened[0][0], 100);
  EXPECT_EQ(weakened[1], grey(0));
}

TEST_F(View, ASmoothMetalMirrorsTheLampsAndAMatteSurfaceDoesNot) {
  const auto brightest = [&](const Material& material) {
    return std::ranges::max(front(scene_of(make_sphere().value(), material)).texels)[0];
  };
  const Vec4 dark{0.2f, 0.2f, 0.2f, 1};
  EXPECT_GT(brightest({.base_color = dark, .metallic = 1, .roughness = 0.1f}), 235);
  EXPECT_LT(brightest({.base_color = dark, .metallic = 0, .roughness = 1}), 160);
}

TEST_F(View, AlphaModesAndGlassShowWhatIsBehind) {
  Material veil{.base_color = {0, 0, 1, 0.5f}, .alpha_cutoff = 0.6f, .unlit = true};
  EXPECT_EQ(front(in_front_of_red(veil)).center(), blue);
  veil.alpha_mode = AlphaMode::mask;
  EXPECT_EQ(front(in_front_of_red(veil)).center(), red);
  veil.alpha_mode = AlphaMode::blend;
  // Half of each in linear light.
  EXPECT_LE(distance(front(in_front_of_red(veil)).center(), {188, 0, 188, 255}), 2);

  const Texel glass =
      front(in_front_of_red({.metallic = 0, .roughness = 0, .transmission = 1})).center();
  EXPECT_GT(glass[0], 230);
  EXPECT_LT(glass[1], 70);
}

TEST_F(View, ATextureThatCannotBeDecodedIsAPlaceholder) {
  const std::string model = saved(textured(unlit, {}, corners), "model.gltf");
  for (const std::string& name : scratch.files()) {
    if (name.ends_with(".png")) scratch.write(name, scratch.read(name).substr(0, 45));
  }
  EXPECT_THAT(view({model}).err, HasSubstr("warning[texture-load-failed]"));
  const Texel texel = Picture(png).center();
  EXPECT_GT(texel[0], 50);
  EXPECT_EQ(texel[1], 0);
  EXPECT_EQ(texel[2], texel[0]);
}

TEST_F(View, DebugViewsShowNormalsUvsEdgesAndBackFaces) {
  Scene scene = scene_of(square(), plain);
  EXPECT_LE(distance(front(scene, {"--view", "normals"}).center(), {128, 128, 255, 255}), 1);

  const Picture uv = front(scene, {"--view", "uv"});
  EXPECT_GT(uv.at(0.7, 0.3)[0], uv.at(0.7, 0.3)[1] + 30);
  EXPECT_GT(uv.at(0.3, 0.7)[1], uv.at(0.3, 0.7)[0] + 30);

  const Picture wires = front(scene, {"--view", "wireframe"});
  EXPECT_GT(wires.at(0.5, 0.49)[2], wires.at(0.35, 0.35)[2] + 60);

  const Texel facing = front(scene, {"--view", "backfaces"}).center();
  EXPECT_GT(facing[2], facing[0]);
  scene.nodes[0].transform.rotation = {0, 1, 0, 0};
  const Texel turned = front(scene, {"--view", "backfaces"}).center();
  EXPECT_GT(turned[0], turned[2] + 150);
  EXPECT_EQ(front(scene).coverage(), 0);
}

TEST_F(View, ALevelOfDetailIsShownWhetherAuthoredOrMadeOnTheSpot) {
  Scene scene = in_front_of_red({.base_color = {0, 1, 0, 1}, .unlit = true});
  scene.nodes[0].name = "Wall_LOD0";
  scene.nodes[1].name = "Wall_LOD1";
  EXPECT_EQ(front(scene).center(), green);
  EXPECT_EQ(front(scene, {"--lod", "1"}).center(), red);

  const Scene ball = scene_of(make_sphere().value());
  const Picture full = front(ball, {"--view", "wireframe"});
  EXPECT_GT(front(ball, {"--view", "wireframe", "--lod", "3"}).change_from(full.texels), 0.05);
}

TEST_F(View, CollisionShapesAreOutlinedInGreen) {
  const auto greens = [&](const Scene& scene, const Words& words) {
    return std::ranges::count_if(front(scene, words).texels,
                                 [](Texel t) { return t[1] > t[2] + 50; });
  };
  Scene scene = scene_of(make_cube().value());
  EXPECT_EQ(greens(scene, {"--view", "collision"}), 0);
  EXPECT_GT(greens(scene, {"--collision", "convex"}), 50);
  scene.root_lists[0].nodes.push_back(scene.add(Node{.name = "USP_Cube", .mesh = MeshIndex(0)}));
  EXPECT_GT(greens(scene, {"--view", "collision"}), 50);
}

TEST_F(View, TheSkeletonViewDrawsBonesThroughTheMesh) {
  const Picture picture = render({source_path("samples/robot.glb"), "--view", "skeleton"});
  EXPECT_GT(std::ranges::count_if(picture.texels, [](Texel t) { return t[0] > t[2] + 80; }), 40);
}

TEST_F(View, ARigWithoutAMeshIsShownAsItsSkeleton) {
  Scene rig;
  const NodeIndex tip = rig.add(Node{.transform = {.translation = {0, 1, 0}}});
  rig.default_roots = rig.add(RootList{.nodes = {rig.add(Node{.children = {tip}})}});
  const Picture alone = front(rig);
  EXPECT_GT(alone.coverage(), 0.005);

  const NodeIndex camera = rig.add(Node{.transform = {.translation = {0, 0, 400}}});
  rig[rig.default_roots].nodes.push_back(camera);
  EXPECT_EQ(front(rig).texels, alone.texels);
}

TEST_F(View, ATurntableGoesOnceAroundOnOneSheetOrInNumberedFiles) {
  Material two_sided = unlit;
  two_sided.double_sided = true;
  const Picture sheet = front(textured(two_sided, {}, corners), {"--turntable", "2"});
  EXPECT_EQ(sheet.size, (ImageSize{128, 64}));
  EXPECT_EQ(sheet.at(0.175, 0.35), red);
  EXPECT_EQ(sheet.at(0.675, 0.35), green);

  ASSERT_EQ(view({scratch / "model.glb", "--turntable", "3", "--size", "40x30", "--png",
                  scratch / "turn-##.png"})
                .status,
            0);
  EXPECT_THAT(scratch.files(),
              ElementsAre("model.glb", "out.png", "turn-00.png", "turn-01.png", "turn-02.png"));
  EXPECT_EQ(Picture(scratch / "turn-02.png").size, (ImageSize{40, 30}));
}

TEST_F(View, AFolderGivesAContactSheetThatABrokenModelDoesNotStop) {
  saved(scene_of(square(), {.base_color = {1, 0, 0, 1}, .unlit = true}), "props/a.glb");
  scratch.write("props/b.glb", "not a model");
  scratch.write("props/notes.txt", "not a model either");
  saved(scene_of(square(), {.base_color = {0, 0, 1, 1}, .unlit = true}), "props/more/c.glb");

  const Outcome outcome = view({scratch / "props"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("b.glb"));
  const Picture sheet(png);
  EXPECT_EQ(sheet.size, (ImageSize{128, 128}));
  EXPECT_EQ(sheet.at(0.25, 0.25), red);
  EXPECT_EQ(sheet.at(0.25, 0.75), blue);
  EXPECT_GT(std::ranges::count(sheet.texels, grey(235)), 100) << "the labels";
}

TEST_F(View, AGuidShowsItsAssetFromACookedProject) {
  saved(textured(unlit, {}, corners), "game/sign.glb");
  ASSERT_EQ(run_meshkiln({"cook", scratch / "game"}).status, 0);
  const std::string sidecar = scratch.read("game/sign.glb.meta.json");
  const auto show = [&](const char* key) {
    const std::size_t field = sidecar.find("guid", sidecar.find(key));
    const std::string guid = sidecar.substr(sidecar.find('-', field) - 8, 36);
    return render({guid, "--project", scratch / "game", "--yaw", "0", "--pitch", "0"});
  };
  std::filesystem::remove(scratch / "game/sign.glb");

  EXPECT_EQ(show("version").quarters(), corners) << "the source";
  EXPECT_EQ(show("\"scene").quarters(), corners);
  EXPECT_EQ(show("mesh:Square").quarters(), corners);
  const Picture ball = show("material:Unlit");
  EXPECT_EQ(ball.quarters(), corners);
  EXPECT_EQ(ball.at(0.25, 0.25), ball.background());

  const Outcome unknown =
      view({"--guid", "01234567-89ab-7def-8123-456789abcdef", "--project", scratch / "game"});
  EXPECT_EQ(unknown.status, 1);
  EXPECT_THAT(unknown.err, HasSubstr("error[unknown-guid]"));
}

TEST_F(View, AProfileChoosesTheOutputThatAGuidComesFrom) {
  saved(textured(unlit, {}, corners), "game/sign.glb");
  scratch.write("game/meshkiln.json", R"({"profiles": {"kiosk": {}}})");
  ASSERT_EQ(run_meshkiln({"cook", scratch / "game", "--profile", "kiosk"}).status, 0);
  const std::string sidecar = scratch.read("game/sign.glb.meta.json");
  const std::string guid = sidecar.substr(sidecar.find('-', sidecar.find("guid")) - 8, 36);
  const Picture picture = render(
      {guid, "--project", scratch / "game", "--profile", "kiosk", "--yaw", "0", "--pitch", "0"});
  EXPECT_EQ(picture.quarters(), corners);
}

TEST_F(View, TheExampleOnThePublicApiDrawsWhatTheCommandDoes) {
  const std::string robot = source_path("samples/robot.glb");
  const Outcome example = run_program({built_path("viewer/viewer_example"), robot, png});
  ASSERT_EQ(example.status, 0) << example.err;
  EXPECT_EQ(run_meshkiln({"view", robot, "--png", scratch / "command.png"}).status, 0);
  EXPECT_TRUE(read_file(png) == scratch.read("command.png"));
}

TEST_F(View, WrongFlagsExitWithTwoAndWriteNothing) {
  const std::string robot = source_path("samples/robot.glb");
  for (const Words& words : std::vector<Words>{{robot, "--size", "0"},
                                               {robot, "--size", "64x"},
                                               {robot, "--size", "99999x1"},
                                               {robot, "--turntable", "0"},
                                               {robot, "--time", "nan"},
                                               {robot, "--view", "xray"},
                                               {robot, "--profile", "mobile"},
                                               {robot, "--png", scratch / "out.jpg"},
                                               {"--guid", "robot"},
                                               {}}) {
    EXPECT_EQ(view(words).status, 2) << testing::PrintToString(words);
  }
  const Outcome no_clip = view({robot, "--clip", "Dance"});
  EXPECT_EQ(no_clip.status, 2);
  EXPECT_THAT(no_clip.err, HasSubstr("Walk"));
  EXPECT_EQ(view({scratch / "absent.glb"}).status, 1);
  EXPECT_THAT(scratch.files(), ElementsAre());
}

TEST_F(View, WithoutOpenGlOrADisplayItSaysWhatToDo) {
  const std::string viewer = built_path("meshkiln-view");
  const std::string robot = source_path("samples/robot.glb");
  const Outcome no_driver = run_program(
      {"env", "__EGL_VENDOR_LIBRARY_DIRS=" + scratch / "none", viewer, robot, "--png", png});
  // The loader takes the first file of the name, and fails on it.
  scratch.write("lib/libEGL.so.1", "");
  const Outcome no_library =
      run_program({"env", "LD_LIBRARY_PATH=" + scratch / "lib", viewer, robot, "--png", png});
  for (const Outcome& outcome : {no_driver, no_library}) {
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("libgl1-mesa-dri"));
  }

  const Outcome no_display = run_program({"env", "-i", viewer, robot});
  EXPECT_EQ(no_display.status, 1);
  EXPECT_THAT(no_display.err, HasSubstr("--png"));
}

}  // namespace
}  // namespace meshkiln::test
