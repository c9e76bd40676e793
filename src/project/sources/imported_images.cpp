#include "project/sources/imported_images.hpp"

#include "core/text.hpp"
#include "core/try.hpp"
#include "image/image_size.hpp"
#include "image/image_type.hpp"
#include "project/identity/reconcile.hpp"

namespace meshkiln {

bool is_image_path(std::string_view path) { return type_claimed_by(path) != ImageType::unknown; }

bool is_imported(const Project& project, const Source& image) {
  if (!is_image_path(image.path) && image.sidecar.importer != image_importer) return false;
  if (project.defaults.exclude(image.path)) return false;
  if (image.error && as_text(image.text.span()).find("\"use\"") != std::string_view::npos)
    return true;
  const Json settings = project.settings_of(image);
  const Json* use = find_member(settings, "use");
  return use != nullptr && !use->is_null();
}

std::vector<Source*> imported_images(Project& project, const Surroundings& place) {
  std::vector<Source*> images;
  for (auto& [path, image] : project.images) {
    if (place.covers(path) && is_imported(project, image)) images.push_back(&image);
  }
  return images;
}

Result<TextureUse> use_of_image(const Project& project, const Source& image) {
  if (image.error) return fail(*image.error);
  if (const auto& error = project.defaults.of(image.path).error) return fail(*error);
  MESHKILN_TRY(const Settings settings,
               read_settings(project.settings_of(image), sidecar_path(image.path)));
  if (settings.use) return *settings.use;
  Diagnostic error = diagnose(MetaMissing{image.path}, {.file = image.path});
  error.message = "the image has not been imported, so nothing says what it is used for";
  error.hint = "run: meshkiln import " + shell_word(project.files.on_disk(image.path));
  return fail(std::move(error));
}

Result<ImportedImage> import_image(Project& project, const std::string& path, ImportMode mode,
                                   std::optional<TextureUse> new_use) {
  ImportedImage imported{.image = {.path = path}};
  MESHKILN_TRY(imported.use, new_use ? Result<TextureUse>(*new_use)
                                     : use_of_image(project, project.copy_of_image(path)));
  MESHKILN_TRY(imported.image.data, project.files.read(path));
  imported.image.type = image_type_of(imported.image.data.span(), path);
  MESHKILN_CHECK(image_size(imported.image));
  MESHKILN_TRY(imported.shared, share_texture(project, path, imported.image.data, imported.use,
                                              mode, new_use.has_value()));
  return imported;
}

}  // namespace meshkiln
