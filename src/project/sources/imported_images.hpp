#pragma once

// Image files that are sources in their own right, because their settings give them a "use".

#include <optional>
#include <string>
#include <vector>

#include "project/sources/sidecar_update.hpp"

namespace meshkiln {

/// Whether a file that is named as a source is an image, and not a model.
[[nodiscard]] bool is_image_path(std::string_view path);

/// False if it is excluded. True where a fault hides which use is meant, so that the image fails
/// and is not dropped.
[[nodiscard]] bool is_imported(const Project& project, const Source& image);
/// Those that `place` covers, sorted by path.
[[nodiscard]] std::vector<Source*> imported_images(Project& project, const Surroundings& place);

/// Fails if its sidecar or settings are in error, or with `meta_missing` if they give none.
[[nodiscard]] Result<TextureUse> use_of_image(const Project& project, const Source& image);

struct ImportedImage {
  Image image{};
  TextureUse use = TextureUse::color;
  SharedTexture shared{};
};

/// Reads the image, and sees to it that its sidecar has a texture for its use. `new_use` goes into
/// the sidecar's settings. Any thread may call.
[[nodiscard]] Result<ImportedImage> import_image(Project& project, const std::string& path,
                                                 ImportMode mode,
                                                 std::optional<TextureUse> new_use = {});

}  // namespace meshkiln
