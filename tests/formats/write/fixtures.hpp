#pragma once

#include <array>
#include <string>
#include <vector>

#include "meshkiln/save.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {

/// The corners (0, 0, 0), (1, 0, 0) and (0, 1, 0), with normals along +Z.
[[nodiscard]] Primitive triangle();

/// One root node "Node" with one mesh "Mesh" of one `triangle`.
[[nodiscard]] Scene triangle_scene();

[[nodiscard]] Primitive& only_primitive(Scene& scene);

NodeIndex add_root(Scene& scene, Node node);

/// Adds a material and puts it on the first primitive.
Material& assign_material(Scene& scene, Material material = {});

template <class T>
void set(Primitive& primitive, Semantic semantic, std::vector<T> values, std::uint32_t number = 0) {
  primitive.set({.semantic = semantic, .set = number, .stream = Stream::of(std::move(values))});
}

/// `components` numbers for each element, without gaps.
template <class T>
Stream stream_of(std::vector<T> numbers, StreamFormat format) {
  const std::size_t count = numbers.size() / format.components;
  return {Array<T>(std::move(numbers)).bytes(), format, count, format.size()};
}

[[nodiscard]] Channel channel_of(ChannelTarget target, std::vector<float> times,
                                 std::vector<float> values);
[[nodiscard]] Channel pointer_channel(std::string pointer, std::vector<float> values);

using Texel = std::array<std::uint8_t, 4>;

/// Images of one texel.
[[nodiscard]] Image png_image(std::string name, Texel texel);
[[nodiscard]] Image tga_image(std::string name, Texel texel);
[[nodiscard]] Texel texel_of(const Image& image);

/// A binding of a new texture with this image.
[[nodiscard]] TextureBinding binding_of(Scene& scene, TextureSlot slot, Image image);

/// The image in a slot that must be filled.
[[nodiscard]] const Image& image_in(const Scene& scene, const Material& material, TextureSlot slot);

struct RoundTrip {
  /// What `load` makes of the GLB.
  Scene scene;
  /// The messages of the writer's warnings.
  std::vector<std::string> warnings;
  std::string glb;
  /// All zero unless it was compressed.
  CompressionLoss loss;
};

/// Writes a GLB and loads it again. The Khronos validator judges it when the last test is over.
[[nodiscard]] RoundTrip round_trip(const Scene& scene, const SaveOptions& options = {});

/// A new folder, whose glTF files the validator judges too.
[[nodiscard]] std::filesystem::path validated_folder();

[[nodiscard]] std::vector<std::string> messages_of(const std::vector<Diagnostic>& diagnostics);

/// Matches one message for each of `parts`, in order, that holds that part.
[[nodiscard]] testing::Matcher<const std::vector<std::string>&> say(
    const std::vector<std::string>& parts);

}  // namespace meshkiln::test
