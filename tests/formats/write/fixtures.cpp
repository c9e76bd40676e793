#include "formats/write/fixtures.hpp"

#include <algorithm>
#include <fstream>

#include "codecs/pixels.hpp"

namespace meshkiln::test {
namespace {

/// Gathers what the tests write, since starting the validator costs more than all of them.
class Validator : public testing::Environment {
 public:
  std::filesystem::path new_folder() {
    const std::string test = testing::UnitTest::GetInstance()->current_test_info()->name();
    std::filesystem::path folder = scratch_.path() / (test + std::to_string(++folders_));
    std::filesystem::create_directory(folder);
    return folder;
  }

  void TearDown() override {
    if (folders_ == 0) return;
    const Outcome outcome =
        run_program({"node", source_path("tests/reference/validate_gltf.js"), scratch_.text()});
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  }

 private:
  Scratch scratch_;
  int folders_ = 0;
};

Validator* const validator =
    static_cast<Validator*>(testing::AddGlobalTestEnvironment(new Validator));

}  // namespace

Primitive triangle() {
  Primitive primitive{.index_stream = Stream::of(std::vector<std::uint16_t>{0, 1, 2})};
  set<Vec3>(primitive, Semantic::position, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
  set(primitive, Semantic::normal, std::vector<Vec3>(3, {0, 0, 1}));
  return primitive;
}

Scene triangle_scene() {
  Scene scene;
  scene.default_roots = scene.add(RootList{});
  const MeshIndex mesh = scene.add(Mesh{.name = "Mesh", .primitives = {triangle()}});
  add_root(scene, {.name = "Node", .mesh = mesh});
  return scene;
}

Primitive& only_primitive(Scene& scene) { return scene.meshes.at(0).primitives.at(0); }

NodeIndex add_root(Scene& scene, Node node) {
  return scene.root_lists[0].nodes.emplace_back(scene.add(std::move(node)));
}

Material& assign_material(Scene& scene, Material material) {
  return scene[only_primitive(scene).material = scene.add(std::move(material))];
}

Channel channel_of(ChannelTarget target, std::vector<float> times, std::vector<float> values) {
  return {.node = target == ChannelTarget::pointer ? NodeIndex() : NodeIndex(0),
          .target = target,
          .times = Array<float>(std::move(times)),
          .values = Array<float>(std::move(values))};
}

Channel pointer_channel(std::string pointer, std::vector<float> values) {
  Channel channel = channel_of(ChannelTarget::pointer, {0, 1}, std::move(values));
  channel.pointer = std::move(pointer);
  return channel;
}

Image png_image(std::string name, Texel texel) {
  Pixels pixels({1, 1});
  std::ranges::copy(texel, pixels.rgba.begin());
  return {.name = std::move(name), .type = ImageType::png, .data = encode_png(pixels)};
}

Image tga_image(std::string name, Texel texel) {
  std::vector<std::uint8_t> file{0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, 8};
  file.insert(file.end(), {texel[2], texel[1], texel[0], texel[3]});
  return {.name = std::move(name),
          .type = ImageType::tga,
          .data = Array<std::uint8_t>(std::move(file)).bytes()};
}

Texel texel_of(const Image& image) {
  const Pixels pixels = value_of(decode_image(image, {}));
  return {pixels.rgba[0], pixels.rgba[1], pixels.rgba[2], pixels.rgba[3]};
}

TextureBinding binding_of(Scene& scene, TextureSlot slot, Image image) {
  return {.slot = slot, .texture = scene.add(Texture{.image = scene.add(std::move(image))})};
}

const Image& image_in(const Scene& scene, const Material& material, TextureSlot slot) {
  const TextureBinding* binding = material.texture(slot);
  if (binding == nullptr) end_test(std::string(name_of(slot)) + " is empty");
  return scene.images.at(scene[binding->texture].image.value);
}

RoundTrip round_trip(const Scene& scene, const SaveOptions& options) {
  const Encoded encoded = value_of(to_glb(scene, options));
  const std::string glb(as_text(encoded.bytes.span()));
  std::ofstream(validated_folder() / "scene.glb", std::ios::binary) << glb;
  return {.scene = load_text("scene.glb", glb, {.fill_normals = false}).scene,
          .warnings = messages_of(encoded.warnings),
          .glb = glb,
          .loss = encoded.loss.value_or(CompressionLoss{})};
}

std::filesystem::path validated_folder() { return validator->new_folder(); }

std::vector<std::string> messages_of(const std::vector<Diagnostic>& diagnostics) {
  std::vector<std::string> messages(diagnostics.size());
  std::ranges::transform(diagnostics, messages.begin(), &Diagnostic::message);
  return messages;
}

testing::Matcher<const std::vector<std::string>&> say(const std::vector<std::string>& parts) {
  std::vector<testing::Matcher<const std::string&>> matchers;
  matchers.reserve(parts.size());
  for (const std::string& part : parts) matchers.emplace_back(testing::HasSubstr(part));
  return testing::ElementsAreArray(matchers);
}

}  // namespace meshkiln::test
