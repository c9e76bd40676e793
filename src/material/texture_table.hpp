#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "input/file_search.hpp"
#include "material/tile_paths.hpp"
#include "meshkiln/format.hpp"

namespace meshkiln {

/// Who wants an image, for the warning if it cannot be had.
struct ImageUse {
  std::string_view material;
  /// Such as "base_color" or "opacity".
  std::string_view slot;
  Location where{};
};

/// The `texture_substituted` for a file that `find_anywhere` took for the authored one.
[[nodiscard]] Diagnostic substitution(std::string_view authored_path, const FoundFile& found);

/// Adds a reader's images, samplers and textures to its scene, each distinct one once.
/// Both arguments must outlive it.
class TextureTable {
 public:
  TextureTable(ReadContext& context, Scene& scene);
  ~TextureTable();

  /// Looks for a side file in the places that the author's path suggests. `folder` holds the
  /// file that names it; empty means the model's, and "." the current one.
  [[nodiscard]] FoundFile find_file(std::string_view authored_path, std::string_view folder = {});

  /// The same, and then by its name alone, as images are sought. It reports nothing.
  [[nodiscard]] FoundFile find_anywhere(std::string_view authored_path,
                                        std::string_view folder = {});

  /// Finds, reads and identifies an image without adding it. One that cannot be had comes back
  /// without data, after a warning.
  [[nodiscard]] Image read_image(std::string_view authored_path, const ImageUse& use,
                                 std::string_view folder = {});

  /// The same for one tile of a set that has been found. It must lie beside the set's first file.
  [[nodiscard]] Image read_tile(const Image& set, UvTile tile, const ImageUse& use);

  /// `read_image`, added to the scene.
  ImageIndex add_file(std::string_view authored_path, const ImageUse& use,
                      std::string_view folder = {});

  /// Identifies an embedded image without adding it, and warns if its type is not supported.
  [[nodiscard]] Image embedded_image(Bytes data, std::string_view authored_path,
                                     const ImageUse& use);

  /// The same, added to the scene.
  ImageIndex add_embedded(Bytes data, std::string_view authored_path, const ImageUse& use);

  TextureIndex add_texture(ImageIndex image, const Sampler& sampler);
  TextureIndex add_texture(const TextureRecipe& recipe, const Sampler& sampler);

  /// Adds the first image beside the model whose name starts with `prefix`, if there is one.
  ImageIndex add_file_starting_with(std::string_view prefix, const ImageUse& use);

  /// Whether `image` names an image that was found and is of a known type.
  [[nodiscard]] bool is_usable(ImageIndex image) const;

  void warn(Diagnostic warning);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace meshkiln
