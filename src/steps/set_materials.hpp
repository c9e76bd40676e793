#pragma once

// The parts of `set_materials`, for the option table and for the cook, which finds images itself.

#include <functional>
#include <string>

#include "meshkiln/material_steps.hpp"
#include "steps/option.hpp"

namespace meshkiln::step {

/// Its rows only set fields. `check_materials` checks those that a program has set.
[[nodiscard]] option::Row material_change_row(MaterialChange& change);
/// Fails with `invalid_argument`, naming the value as in "materials.Shell.roughness".
[[nodiscard]] Result<void> check_materials(const MaterialChanges& changes);
/// The slot's name in settings, such as "baseColor".
[[nodiscard]] std::string_view setting_name_of(TextureSlot slot);
/// The values and flags of a change that has passed `check_materials`.
void set_material_values(Material& material, const MaterialChange& change);

/// The `invalid_reference` for a name that none of the scene's materials has.
[[nodiscard]] Diagnostic unknown_material(const Scene& scene, const std::string& name);

/// Adds the image at `path` to the scene, or finds it there.
using AddImage = std::function<Result<ImageIndex>(const std::string& path)>;

/// Only adds to the scene's textures and images, so every index holds.
[[nodiscard]] Result<void> change_material(Scene& scene, MaterialIndex index,
                                           const MaterialChange& change, const AddImage& add_image);

/// The whole step. It returns the paths that it has read.
[[nodiscard]] Result<std::vector<std::string>> set_materials(Scene& scene,
                                                             std::vector<Diagnostic>& warnings,
                                                             const MaterialChanges& changes,
                                                             const SetMaterialsOptions& options);

/// Fails unless it is an image of a known type. Null for `files` means the disk.
[[nodiscard]] Result<Image> read_image_file(const std::string& path, const FileSystem* files,
                                            const Limits& limits);

}  // namespace meshkiln::step
