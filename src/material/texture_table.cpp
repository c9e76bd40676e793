#include "material/texture_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "core/detail_fields.hpp"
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

/// Of a path of any platform.
std::string_view authored_name(std::string_view path) {
  const std::string_view bare = without_quotes(path);
  return bare.substr(bare.find_last_of("/\\") + 1);
}

Image named_image(std::string_view authored_path) {
  const std::string path = to_utf8(authored_path);
  return {.name = std::string(stem_of(authored_name(path))), .authored_path = path};
}

Diagnostic miss_of(const std::string& path, const FoundFile& found, const ImageUse& use) {
  TextureMissing detail{std::string(use.material), std::string(use.slot), path, found.tried};
  const std::vector<std::string>& rivals = found.rivals;
  detail.tried.insert(detail.tried.end(), rivals.begin(), rivals.end());
  Diagnostic warning = diagnose(std::move(detail), use.where);
  if (rivals.size() == 1) {
    warning.hint = fmt::format("restore it, or delete the sidecar that it left to take '{}'",
                               to_utf8(rivals[0]));
  } else if (!rivals.empty()) {
    warning.message += fmt::format("; '{}' and '{}' are equally near, and differ",
                                   to_utf8(rivals[0]), to_utf8(rivals[1]));
    warning.hint =
        R"(copy the right one beside the model, or add its folder to --search-path or "searchPaths")";
  }
  return warning;
}

}  // namespace

Diagnostic substitution(std::string_view authored_path, const FoundFile& found) {
  const std::string path = to_utf8(authored_path);
  const std::string taken = to_utf8(found.path);
  Description description{.message = fmt::format("took '{}' for '{}'", taken, authored_name(path)),
                          .json = detail_fields("path", path, "found", taken)};
  if (extension_of(taken) == ".mtl") {
    description.expected = "a material library where the model says";
    description.hint = "check that it is the right material library";
  }
  return diagnose(Code::texture_substituted, std::move(description), {});
}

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
    if (reported.insert(image.authored_path).second) {
      context.warn(miss_of(image.authored_path, found, use));
    }
    return image;
  }

  FoundFile find_file(std::string_view authored_path, std::string_view folder) {
    return find_file_or_tile(authored_path,
                             [&](std::string_view path) { return search.find(path, folder); });
  }

  FoundFile find_anywhere(std::string_view authored_path, std::string_view folder) {
    // Any tile at hand comes before a lower one from afar.
    if (names_tiles(authored_path)) {
      if (FoundFile found = find_file(authored_path, folder); found.is_allowed) return found;
    }
    return find_file_or_tile(
        authored_path, [&](std::string_view path) { return search.find_anywhere(path, folder); });
  }

  FoundFile find_image(std::string_view authored_path, const ImageUse& use,
                       std::string_view folder) {
    FoundFile found = find_anywhere(authored_path, folder);
    warn_if_substituted(authored_path, found, use);
    return found;
  }

  /// A tile from elsewhere would be another model's.
  FoundFile find_tile(const Image& set, const std::string& authored_path) {
    const std::string folder = normalize_path(folder_of(set.path));
    const std::string start = folder.empty() ? "." : folder;
    const std::string_view pattern = set.authored_path;
    const bool has_folder_per_tile =
        names_tiles(pattern.substr(0, pattern.find_last_of("/\\") + 1));
    if (has_folder_per_tile) return search.find(authored_path, start);

    const auto is_elsewhere = [&](const std::string& path) {
      return normalize_path(folder_of(path)) != folder;
    };
    FoundFile found = search.find_anywhere(authored_path, start);
    if (found.path.empty() ? std::ranges::any_of(found.rivals, is_elsewhere)
                           : is_elsewhere(found.path)) {
      return {.path = {}, .tried = {join_paths(folder, authored_name(authored_path))}};
    }
    return found;
  }

  void warn_if_substituted(std::string_view authored_path, const FoundFile& found,
                           const ImageUse& use) {
    if (!found.substituted || !substituted.emplace(authored_path).second) return;
    Diagnostic warning = substitution(authored_path, found);
    warning.where = use.where;
    context.warn(std::move(warning));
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
  /// The authored paths that have had a warning for a miss, and for a substitution.
  std::unordered_set<std::string> reported;
  std::unordered_set<std::string> substituted;
  /// By their bytes, which the scene keeps alive.
  std::unordered_map<std::string_view, ImageIndex> embedded_images;
  std::map<decltype(key_of(Sampler{})), SamplerIndex> samplers;
  std::map<TextureKey, TextureIndex> textures;
};

TextureTable::TextureTable(ReadContext& context, Scene& scene)
    : state_(std::make_unique<State>(context, scene)) {}

TextureTable::~TextureTable() = default;

FoundFile TextureTable::find_file(std::string_view authored_path, std::string_view folder) {
  return state_->find_file(authored_path, folder);
}

FoundFile TextureTable::find_anywhere(std::string_view authored_path, std::string_view folder) {
  return state_->find_anywhere(authored_path, folder);
}

Image TextureTable::read_image(std::string_view authored_path, const ImageUse& use,
                               std::string_view folder) {
  const FoundFile found = state_->find_image(authored_path, use, folder);
  return found.path.empty() ? state_->missing(authored_path, found, use)
                            : state_->read(found.path, authored_path, use);
}

Image TextureTable::read_tile(const Image& set, UvTile tile, const ImageUse& use) {
  const std::string path = path_of_tile(set.authored_path, tile);
  const FoundFile found = state_->find_tile(set, path);
  if (found.path.empty()) return state_->missing(path, found, use);
  // The first file has been reported for the set.
  if (found.path != set.path) state_->warn_if_substituted(path, found, use);
  return state_->read(found.path, path, use);
}

ImageIndex TextureTable::add_file(std::string_view authored_path, const ImageUse& use,
                                  std::string_view folder) {
  const FoundFile found = state_->find_image(authored_path, use, folder);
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
