#include "pack/cooked.hpp"

#include "support/images.hpp"
#include "support/seeds.hpp"

namespace meshkiln::test {
namespace {

Primitive triangle(float z, MaterialIndex material) {
  return {.attributes = {{Semantic::position, 0,
                          Stream::of(std::vector<Vec3>{{0, 0, z}, {1, 0, z}, {0, 1, z}})},
                         {Semantic::normal, 0, Stream::of(std::vector<Vec3>(3, {0, 0, 1}))},
                         {Semantic::uv, 0, Stream::of(std::vector<Vec2>{{0, 0}, {1, 0}, {0, 1}})}},
          .index_stream = Stream::of(std::vector<std::uint16_t>{0, 1, 2}),
          .material = material};
}

void add_materials(Scene& scene) {
  const ImageIndex image =
      scene.add(image_of("bark.png", png_file(2, {grey(0), grey(255), grey(255), grey(0)})));
  const SamplerIndex sampler =
      scene.add(Sampler{.wrap_u = Wrap::clamp, .magnify = Filter::nearest});
  const TextureIndex texture = scene.add(Texture{.image = image, .sampler = sampler});
  scene.add(Material{.name = "Wood",
                     .base_color = {1, 0.5f, 0.25f, 1},
                     .metallic = 0,
                     .alpha_mode = AlphaMode::mask,
                     .double_sided = true,
                     .textures = {{.texture = texture, .transform = {.offset = {0.5f, 0}}}},
                     .metadata = {.extras = R"({"sound":"knock"})"}});
  scene.add(Material{.name = "Glass",
                     .ior = 1.25f,
                     .transmission = 0.75f,
                     .thickness = 0.5f,
                     .attenuation_distance = 3,
                     .attenuation_color = {0, 1, 0}});
}

void add_character(Scene& scene) {
  const NodeIndex left = scene.add(Node{.name = "Leg", .transform = {{1, 0, 0}}});
  const NodeIndex right = scene.add(Node{.name = "Leg", .transform = {{-1, 0, 0}}});
  const NodeIndex tail = scene.add(Node{});
  const NodeIndex hips = scene.add(Node{.name = "Hips", .children = {left, right, tail}});
  const SkinIndex skin =
      scene.add(Skin{.name = "Bones",
                     .joints = {tail, left, right, hips},
                     .inverse_bind = {{}, to_matrix({{-1, 0, 0}}), to_matrix({{1, 0, 0}}), {}}});

  Primitive skinned = triangle(0, {});
  skinned.set({Semantic::joints, 0, Stream::of(std::vector<Joints>{{0}, {1}, {2}})});
  skinned.set({Semantic::weights, 0, Stream::of(std::vector<Vec4>(3, {1}))});
  skinned.targets = {{{{Semantic::position, 0, Stream::of(std::vector<Vec3>(3, {0, 0, 1}))}}}};
  const MeshIndex mesh =
      scene.add(Mesh{.name = "Body", .primitives = {skinned}, .morphs = {{"Smile", 0}}});
  const NodeIndex rig = scene.add(Node{.name = "Rig", .children = {hips}});
  const NodeIndex body = scene.add(Node{.name = "Body", .mesh = mesh, .skin = skin});
  scene.root_lists[0].nodes = {rig, body};

  using enum ChannelTarget;
  scene.add(Clip{"Kick", {channel_of(right, translation, {0, 1}, {-1, 0, 0, 1, 0, 0})}});
  scene.add(Clip{"Jump",
                 {channel_of(hips, translation, {0, 2}, {0, 0, 0, 0, 4, 0}),
                  channel_of(body, weights, {0, 2}, {0, 1})}});
}

void add_props(Scene& scene) {
  const MaterialIndex wood(0);
  const MaterialIndex glass(1);
  Mesh crate{"Crate", {triangle(1, wood), triangle(2, glass), triangle(3, wood)}};
  crate.primitives[0].variants = {{scene.add(MaterialVariant{"Winter"}), glass}};
  const MeshIndex mesh = scene.add(crate);
  const Array<Transform> places(std::vector<Transform>{{{0, 10, 0}}, {{0, 20, 0}}});
  const CameraIndex camera = scene.add(Camera{.vertical_fov = 0.5f, .far_plane = 90});
  const LightIndex light = scene.add(Light{.type = LightType::spot, .intensity = 40});
  for (const Node& node : std::vector<Node>{
           {.name = "Crate", .transform = {{5, 0, 0}}, .mesh = mesh, .metadata = {R"({"hp":3})"}},
           {.name = "Crates",
           .mesh = mesh,
           .materials = {{}, wood, {}},
           .instances = {places,
                         {{Semantic::custom, 0, Stream::of(std::vector{7.0f, 8.0f}),
                           Origin::authored, "_ID"}}}},
           {.name = "Eye", .camera = camera},
           {.name = "Lamp", .light = light, .visible = false}}) {
    scene.root_lists[0].nodes.push_back(scene.add(node));
  }
}

}  // namespace

Channel channel_of(NodeIndex node, ChannelTarget target, std::vector<float> times,
                   std::vector<float> values) {
  return {.node = node,
          .target = target,
          .times = Array<float>(std::move(times)),
          .values = Array<float>(std::move(values))};
}

Scene every_kind_scene() {
  Scene scene{.name = "every kind"};
  scene.default_roots = scene.add(RootList{.name = "Main"});
  add_materials(scene);
  add_character(scene);
  add_props(scene);
  return scene;
}

Scene compressible_scene() {
  Scene scene = every_kind_scene();
  for (Primitive& part : scene.meshes[1].primitives) {
    part.set({Semantic::tangent, 0, Stream::of(std::vector<Vec4>(3, {0.6f, 0.8f, 0, -1}))});
  }
  using enum ChannelTarget;
  const NodeIndex hips = node_named(scene, "Hips");
  const NodeIndex crate = node_named(scene, "Crate");
  Clip shake{"Shake",
             {channel_of(hips, rotation, {0, 1, 2, 3},
                         {0, 0, 0, 1, 0.6f, 0, 0, 0.8f, 0, 0.8f, 0, 0.6f, 0, 0, 0.6f, 0.8f}),
              channel_of(hips, scale, {0, 3}, {1, 1, 1, 1, 1, 1}),
              channel_of(hips, translation, {0, 3}, {0, 2, 0, 0, 2, 0}),
              channel_of(crate, scale, {1, 2}, {1, 1, 1, 2, 1, 0.5f}),
              channel_of(crate, translation, {0, 2},
                         {0, 0, 0, 5, 0, 0, 1, 2, 0, 0, -1, 3, 6, 1, 0, 0, 0, 0})}};
  shake.channels[3].interpolation = Interpolation::step;
  shake.channels[4].interpolation = Interpolation::cubic;
  scene.add(shake);
  return scene;
}

Bytes pack_of(const Scene& scene, const CookSceneOptions& options) {
  Bytes pack = value_of(cook_scene(scene, options)).pack;
  keep_seed({{"a.pack", std::string(as_text(pack.span()))}});
  return pack;
}

Cooked::Cooked(const Bytes& pack)
    : scene(value_of(registry.load<runtime::SceneAsset>(value_of(registry.add_pack(pack))))) {}

Guid Cooked::guid_of(std::string_view key) const {
  std::string keys;
  for (const runtime::CatalogEntry& entry : value_of(registry.entries())) {
    if (entry.key == key) return entry.guid;
    keys += " " + entry.key;
  }
  end_test(std::string(key) + " is not among" + keys);
}

float furthest_apart(const Cooked& first, const Cooked& second, int poses) {
  runtime::Instance a = first.instance();
  runtime::Instance b = second.instance();
  float most = 0;
  const auto compare_after = [&](float seconds) {
    a.update(seconds);
    b.update(seconds);
    if (a.draws().size() != b.draws().size()) end_test("the draws differ in number");
    for (std::size_t i = 0; i < a.draws().size(); ++i) {
      const std::vector<Vec3> from = value_of(posed_vertices(a.draws()[i])).positions;
      const std::vector<Vec3> to = value_of(posed_vertices(b.draws()[i])).positions;
      for (std::size_t k = 0; k < from.size(); ++k) {
        if (!is_finite(to.at(k))) end_test("a vertex is not finite");
        most = std::max(most, length(to[k] - from[k]));
      }
    }
  };
  compare_after(0);
  for (std::size_t clip = 0; clip < first.scene->clips.size(); ++clip) {
    a.play(first.scene->clips[clip]);
    b.play(second.scene->clips.at(clip));
    // An odd step, which misses the times that the cook has measured.
    const float step = a.playing()->duration / (static_cast<float>(poses) + 0.37f);
    for (int pose = 0; pose < poses; ++pose) compare_after(step);
  }
  return most;
}

}  // namespace meshkiln::test
