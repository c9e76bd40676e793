#include "save/bake_images.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "codecs/damage.hpp"
#include "codecs/pixels.hpp"
#include "codecs/portable_image.hpp"
#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"
#include "image/image_size.hpp"

namespace meshkiln {
namespace {

std::vector<Image> make_images(std::size_t count,
                               const std::function<Result<Image>(std::size_t)>& make,
                               const SaveOptions& options, WriteLog& log) {
  std::vector<Result<Image>> results(count);
  parallel_for(executor_or_default(options.executor), count,
               [&](std::size_t i) { results[i] = make(i); });
  std::vector<Image> images(count);
  for (std::size_t i = 0; i < count; ++i) {
    if (!results[i]) {
      log.add(std::move(results[i].error()), {});
    } else if (results[i]->data.empty() || is_fit_to_copy(*results[i], options.limits, log)) {
      images[i] = std::move(*results[i]);
    }
  }
  return images;
}

/// For each recipe, the bytes that it and those before it decode over and over, or zero if it adds
/// none. Any number of materials can ask for one image with a factor of their own.
std::vector<std::uint64_t> redecoded_bytes(const Scene& scene,
                                           const std::vector<TextureRecipe>& recipes) {
  constexpr std::size_t usual_uses = 4;
  std::vector<std::size_t> uses(scene.images.size());
  std::vector<std::uint64_t> bytes;
  std::uint64_t total = 0;
  for (const TextureRecipe& recipe : recipes) {
    const std::uint64_t before = total;
    std::set<ImageIndex> sources;
    for (const ChannelSource& source : recipe.channels) sources.insert(source.image);
    for (const ImageIndex image : sources) {
      if (!image || ++uses[image.value] <= usual_uses) continue;
      const std::uint64_t texels = image_size(scene[image]).value_or(ImageSize{}).texels();
      total += std::min(texels, std::uint64_t{1} << 32) * 4;
    }
    bytes.push_back(total == before ? 0 : total);
  }
  return bytes;
}

}  // namespace

bool is_fit_to_copy(const Image& image, const Limits& limits, WriteLog& log) {
  Result<void> undamaged = check_undamaged(image);
  if (undamaged) return true;
  log.add(std::move(undamaged.error()), {});
  return decode_image(image, limits).has_value();
}

std::size_t RecipeBook::add(const TextureRecipe& recipe, TextureUse use) {
  std::string key = fmt::format("{} {}", static_cast<int>(recipe.kind), static_cast<int>(use));
  for (const ChannelSource& source : recipe.channels) {
    key += fmt::format(" {} {} {} {} {}", source.image.value, static_cast<int>(source.channel),
                       source.scale, source.offset, source.minimum);
  }
  const auto [entry, is_new] = positions_.try_emplace(std::move(key), recipes_.size());
  if (is_new) {
    recipes_.push_back(recipe);
    uses_.push_back(use);
  }
  return entry->second;
}

std::vector<Image> RecipeBook::bake(const Scene& scene, const SaveOptions& options,
                                    WriteLog& log) const {
  const std::vector<std::uint64_t> redecoded = redecoded_bytes(scene, recipes_);
  const std::uint64_t allowed = options.limits.decoded_bytes;
  const auto make = [&](std::size_t i) -> Result<Image> {
    // The same figure for all, so that their warnings merge.
    if (redecoded[i] > allowed) MESHKILN_CHECK(check_limit("decoded_bytes", allowed + 1, allowed));
    return portable_image(scene, recipes_[i], options.limits, uses_[i]);
  };
  return make_images(recipes_.size(), make, options, log);
}

std::vector<Image> portable_images(const std::vector<Image>& images, const SaveOptions& options,
                                   WriteLog& log) {
  const auto make = [&](std::size_t i) -> Result<Image> {
    if (images[i].data.empty()) return Image{};
    if (images[i].type == ImageType::unknown &&
        image_type_of(images[i].data.span()) == ImageType::unknown) {
      return Image{};
    }
    return portable_image(images[i], options.limits);
  };
  return make_images(images.size(), make, options, log);
}

}  // namespace meshkiln
