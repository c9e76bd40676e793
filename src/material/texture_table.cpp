#include "material/texture_table.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "core/paths.hpp"
#include "core/text.hpp"
#include "image/image_size.hpp"
#include "image/image_type.hpp"
#include "input/file_search.hpp"
#include "material/tile_paths.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln {
namespace {

/// The sampler, the image or the recipe's kind, and five words for each channel.
using TextureKey = std::array<std::uint32_t, 23>;

TextureKey key_of(const Texture& texture) {
  TextureKey key{texture.sampler.value, texture.image.value};
  if (!texture.recipe) return key;
  std::size_t next = 2;
  key[next++] = static_cast<std::uint32_t>(texture.recipe->kind);
  for (const ChannelSource& source : texture.recipe->channels) {
    key[next++] = source.image.value;
    key[next++] = static_cast<std::uint32_t>(source.channel);
    for (const float value : {source.scale, source.offset, source.minimum}) {
      key[next++] = std::bit_cast<std::uint32_t>(value);
    }
  }
  return key;
}

auto key_of(const Sampler& sampler) {
  return std::tuple(sampler.wrap_u, sampler.wrap_v, sampler.magnify, sampler.minify, sampler.mip,
                    sampler.name, sampler.metadata.extras);
}

/// An image with the names that follow from a path of any platform.
Image named_image(std::string_view authored_path) {
  const std::string path = to_utf8(authored_path);
  const std::string_view bare = without_quotes(path);
  const std::string_view file_name = bare.substr(bare.find_last_of("/\\") + 1);
  return {.name = std::string(stem_of(file_name)), .authored_path = path};
}

}  // namespace

struct TextureTable::State {
  State(ReadContext& read_context, Scene& target)
      : context(read_context), scene(target), search(read_context) {}

  /// The image at `path`, which is read and reported on only the first time.
  Image read(const std::string& path, std::string_view authored_path, const ImageUse& use) {
    Image image = named_image(authored_path);
    const auto [entry, added] = contents.try_emplace(path);
    Result<Bytes>& bytes = entry->second;
    if (added) bytes = context.read_side_file(path, SideFileKind::image);
    // Without a path, nothing later can be led to a file that was refused.
    if (bytes || bytes.error().code != Code::side_file_refused) image.path = path;
    if (!bytes) {
      if (added) warn_unread(path, bytes.error(), use);
      return image;
    }
    image.data = *bytes;
    image.type = image_type_of(image.data.span(), path);
    if (added) warn_if_unsound(image, use);
    return image;
  }

  void warn_unread(const std::string& path, Diagnostic error, const ImageUse& use) {
    if (error.code != Code::side_file_refused) {
      error = diagnose(TextureLoadFailed{.image = path, .reason = error.message});
    }
    error.where = use.where;
    context.warn(std::move(error));
  }

  Image missing(std::string_view authored_path, const FoundFile& found, const ImageUse& use) {
    Image image = named_image(authored_path);
    context.warn(diagnose(TextureMissing{.material = std::string(use.material),
                                         .slot = std::string(use.slot),
                                         .path = image.authored_path,
                                         .tried = found.tried},
                          use.where));
    return image;
  }

  void warn_if_unsound(const Image& image, const ImageUse& use) {
    Result<ImageSize> size = image_size(image);
    if (size) return;
    size.error().where = use.where;
    context.warn(std::move(size.error()));
  }

  ImageIndex add_found(const std::string& path, std::string_view authored_path,
                       const ImageUse& use) {
    ImageIndex& index = found_images[names_tiles(authored_path) ? path + "\n" : path];
    if (!index) index = scene.add(read(path, authored_path, use));
    return index;
  }

  SamplerIndex add_sampler(const Sampler& sampler) {
    if (sampler == Sampler{}) return {};
    SamplerIndex& index = samplers[key_of(sampler)];
    if (!index || scene[index] != sampler) index = scene.add(sampler);
    return index;
  }

  TextureIndex add_texture(Texture texture) {
    TextureIndex& index = textures[key_of(texture)];
    if (!index) index = scene.add(std::move(texture));
    return index;
  }

  ReadContext& context;
  Scene& scene;
  FileSearch search;
  /// By the path where they were found.
  std::unordered_map<std::string, Result<Bytes>> contents;
  /// The same, with a line break after it for a set of tiles that starts with that file.
  std::unordered_map<std::string, ImageIndex> found_images;
  /// By authored path.
  std::unordered_map<std::string, ImageIndex> missing_images;
  /// By their bytes, which the scene keeps alive.
  std::unordered_map<std::string_view, ImageIndex> embedded_images;
  std::map<decltype(key_of(Sampler{})), SamplerIndex> samplers;
  std::map<TextureKey, TextureIndex> textures;
};

TextureTable::TextureTable(ReadContext& context, Scene& scene)
    : state_(std::make_unique<State>(context, scene)) {}

TextureTable::~TextureTable() = default;

FoundFile TextureTable::find_file(std::string_view authored_path, std::string_view folder) {
  return find_file_or_tile(
      authored_path, [&](std::string_view path) { return state_->search.find(path, folder); });
}

Image TextureTable::read_image(std::string_view authored_path, const ImageUse& use,
                               std::string_view folder) {
  const FoundFile found = find_file(authored_path, folder);
  return found.path.empty() ? state_->missing(authored_path, found, use)
                            : state_->read(found.path, authored_path, use);
}

ImageIndex TextureTable::add_file(std::string_view authored_path, const ImageUse& use,
                                  std::string_view folder) {
  const FoundFile found = find_file(authored_path, folder);
  if (!found.path.empty()) return state_->add_found(found.path, authored_path, use);

  Image image = state_->missing(authored_path, found, use);
  ImageIndex& index = state_->missing_images[image.authored_path];
  if (!index) index = state_->scene.add(std::move(image));
  return index;
}

Image TextureTable::embedded_image(Bytes data, std::string_view authored_path,
                                   const ImageUse& use) {
  Image image = named_image(authored_path);
  image.type = image_type_of(data.span(), authored_path);
  image.data = std::move(data);
  state_->warn_if_unsound(image, use);
  return image;
}

ImageIndex TextureTable::add_embedded(Bytes data, std::string_view authored_path,
                                      const ImageUse& use) {
  ImageIndex& index = state_->embedded_images[as_text(data.span())];
  if (!index) index = state_->scene.add(embedded_image(std::move(data), authored_path, use));
  return index;
}

TextureIndex TextureTable::add_texture(ImageIndex image, const Sampler& sampler) {
  return state_->add_texture({.image = image, .sampler = state_->add_sampler(sampler)});
}

TextureIndex TextureTable::add_texture(const TextureRecipe& recipe, const Sampler& sampler) {
  return state_->add_texture({.recipe = recipe, .sampler = state_->add_sampler(sampler)});
}

ImageIndex TextureTable::add_file_starting_with(std::string_view prefix, const ImageUse& use) {
  for (const std::string& path : state_->search.beside_model(prefix)) {
    if (can_decode(type_claimed_by(path)) && state_->context.files().kind(path) == FileKind::file) {
      return state_->add_found(path, file_name_of(path), use);
    }
  }
  return {};
}

bool TextureTable::is_usable(ImageIndex image) const {
  return image && state_->scene[image].type != ImageType::unknown;
}

void TextureTable::warn(Diagnostic warning) { state_->context.warn(std::move(warning)); }

}  // namespace meshkiln
