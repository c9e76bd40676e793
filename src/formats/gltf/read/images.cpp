#include "core/budget.hpp"
#include "core/try.hpp"
#include "formats/gltf/read/assembly.hpp"
#include "formats/gltf/read/data_uri.hpp"
#include "formats/gltf/read/places.hpp"
#include "material/texture_table.hpp"

namespace meshkiln::gltf::read {
namespace {

/// For each image, a material and slot that use it.
std::vector<ImageUse> uses_of_images(const Assembly& file) {
  const Scene& scene = file.scene;
  std::vector<ImageUse> uses(scene.images.size());
  const auto note = [&](const Material& material, const TextureBinding& binding) {
    if (binding.texture.value >= scene.textures.size()) return;
    const Texture& texture = scene[binding.texture];
    if (!texture.image || !uses[texture.image.value].slot.empty()) return;
    const ImageUse use{material.name, name_of(binding.slot)};
    uses[texture.image.value] = use;
    for (const ImageIndex image : texture.alternatives) uses[image.value] = use;
  };
  for (const Material& material : scene.materials) {
    for (const TextureBinding& binding : material.textures) note(material, binding);
  }
  for (const SpecularGlossiness& source : file.document.specular_glossiness) {
    note(scene.materials[source.material], source.diffuse_texture);
    note(scene.materials[source.material], source.specular_glossiness_texture);
  }
  return uses;
}

Result<Bytes> embedded_bytes(const Assembly& file, const ImageRecord& record) {
  if (record.view == absent) {
    if (record.uri.empty()) return fail(Code::invalid_value, "it has no URI and no buffer view");
    return decode_data_uri(record.uri, file.context, {});
  }
  if (!file.buffers.has_view(record.view)) return fail(no_such("buffer view", record.view, {}));
  MESHKILN_TRY(const ViewData view, file.buffers.view(record.view));
  return view.share(view.bytes);
}

/// Whether the error is about the load as a whole, and so is not to be passed over with an image.
bool ends_load(Code code) {
  return code == Code::side_file_refused || code == Code::limit_exceeded;
}

/// Without data, after a warning, if it cannot be had.
Result<Image> load_image(const Assembly& file, TextureTable& table, std::size_t index,
                         const ImageUse& use) {
  const ImageRecord& record = file.document.images[index];
  if (record.view == absent && !record.uri.empty() && !is_data_uri(record.uri)) {
    return table.read_image(record.uri, use);
  }
  const std::string& name = file.scene.images[index].name;
  const std::string label = name.empty() ? fmt::format("#{}", index) : name;
  Result<Bytes> bytes = embedded_bytes(file, record);
  if (!bytes) {
    if (ends_load(bytes.error().code)) return fail(std::move(bytes.error()));
    file.context.warn(diagnose(TextureLoadFailed{label, bytes.error().message}, use.where));
    return Image();
  }
  Image image = table.embedded_image(std::move(*bytes), label, use);
  image.name.clear();
  image.authored_path.clear();
  return image;
}

/// Projects often ship a texture's DDS or WebP image alone.
void replace_absent_fallback(const Scene& scene, Texture& texture) {
  for (ImageIndex& other : texture.alternatives) {
    if (scene[texture.image].data.empty() && scene[other].type != ImageType::unknown) {
      std::swap(texture.image, other);
    }
  }
}

}  // namespace

Result<void> read_images(const Assembly& file) {
  constexpr float progress = 0.95f;
  Scene& scene = file.scene;
  for (std::size_t i = 0; i < scene.textures.size(); ++i) {
    if (scene.textures[i].image) continue;
    file.context.warn(diagnose(TextureLoadFailed{"", fmt::format("texture {} has no source", i)},
                               pointer("/textures/{}", i)));
  }
  if (scene.images.empty()) return {};

  TextureTable table(file.context, scene);
  std::vector<ImageUse> uses = uses_of_images(file);
  for (std::size_t i = 0; i < scene.images.size(); ++i) {
    report_progress(progress);
    uses[i].where = pointer("/images/{}", i);
    MESHKILN_TRY(Image image, load_image(file, table, i, uses[i]));
    Image& parsed = scene.images[i];
    if (!parsed.name.empty()) image.name = std::move(parsed.name);
    image.metadata = std::move(parsed.metadata);
    parsed = std::move(image);
  }
  for (Texture& texture : scene.textures) replace_absent_fallback(scene, texture);
  return {};
}

}  // namespace meshkiln::gltf::read
