#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "codecs/texture_use.hpp"
#include "meshkiln/save.hpp"
#include "save/write_log.hpp"

namespace meshkiln {

/// Whether an image of a known type is fit to be written as it is. Damage is a warning, and unless
/// the texels can be decoded all the same, as when only an end marker is missing, the answer is no.
[[nodiscard]] bool is_fit_to_copy(const Image& image, const Limits& limits, WriteLog& log);

/// Collects the recipes that a writer needs, and carries each distinct one out once.
class RecipeBook {
 public:
  /// Returns the position of the recipe's image in the result of `bake`.
  std::size_t add(const TextureRecipe& recipe, TextureUse use = TextureUse::color);

  /// Runs in parallel. An image that cannot be made has no data.
  [[nodiscard]] std::vector<Image> bake(const Scene& scene, const SaveOptions& options,
                                        WriteLog& log) const;

 private:
  std::vector<TextureRecipe> recipes_;
  std::vector<TextureUse> uses_;
  std::map<std::string, std::size_t> positions_;
};

/// `portable_image` of each, in parallel. One that cannot be had comes back without data, with a
/// warning unless it was missing or of unknown type all along, which `load` has reported.
[[nodiscard]] std::vector<Image> portable_images(const std::vector<Image>& images,
                                                 const SaveOptions& options, WriteLog& log);

}  // namespace meshkiln
