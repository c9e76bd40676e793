#pragma once

// Changes to the materials of a loaded scene. None of them decodes an image.

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/limits.hpp"
#include "meshkiln/result.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln {

class FileSystem;
struct Model;

/// What to set in a material. All else stays as it is.
struct MaterialChange {
  /// By glTF's name without "Factor", such as "baseColor", "roughness" or "ior"; also
  /// "normalScale", "clearcoatNormalScale" and "occlusionStrength". Colours are linear, and a base
  /// colour of three numbers keeps its alpha.
  std::map<std::string, std::vector<float>> values{};
  /// The path of an image file, whose channels must be those of the slot. An empty one empties the
  /// slot. The image takes the UV set, transform and sampler of the one that it replaces, and the
  /// slot's factor becomes 1 unless `values` has it.
  std::map<TextureSlot, std::string> textures{};
  std::optional<AlphaMode> alpha_mode{};
  std::optional<bool> double_sided{};
  std::optional<bool> unlit{};
};

/// By material name. All materials of that name change.
using MaterialChanges = std::map<std::string, MaterialChange>;

struct SetMaterialsOptions {
  Limits limits{};
  /// Null means the disk.
  const FileSystem* file_system = nullptr;
};

/// Changes materials. Textures and images that thereby lose their last user become blank, so that
/// writers leave them out, and the model's warnings about them go. The new images join its `files`.
///
/// Fails, leaving `model` unchanged, with `invalid_reference` for a name that no material has, or
/// as `assign_texture` does.
[[nodiscard]] MESHKILN_API Result<void> set_materials(Model& model, const MaterialChanges& changes,
                                                      const SetMaterialsOptions& options = {});

struct AssignTextureOptions {
  TextureSlot slot = TextureSlot::base_color;
  std::uint32_t uv_set = 0;
  UvTransform transform{};
  Sampler sampler{};
  /// Texels multiply the slot's factor. False sets that factor to 1, so that they show as they
  /// are; the base colour's alpha is kept either way.
  bool keep_factor = false;
  Limits limits{};
  /// Null means the disk.
  const FileSystem* file_system = nullptr;
};

/// Puts the image file at `path` into a slot of `material`, and returns the new texture. Its
/// channels must be those of the slot. What was in the slot stays in the scene for other users.
///
/// Fails, leaving `scene` unchanged, with `invalid_argument`, `empty_path`, `file_not_found`,
/// `read_failed`, `limit_exceeded`, `unsupported_image_type` or `texture_load_failed`.
[[nodiscard]] MESHKILN_API Result<TextureIndex> assign_texture(
    Scene& scene, MaterialIndex material, const std::string& path,
    const AssignTextureOptions& options = {});

struct MinimumRoughnessOptions {
  /// From 0 to 1.
  float minimum = 0.04f;
};

/// Raises any lower roughness to the minimum, and returns how many materials were changed.
///
/// A roughness texture is replaced by a recipe that raises the texels which would fall below it
/// and keeps the others. Basis cannot be decoded, so there only the factor is raised.
///
/// Fails with `invalid_argument`, leaving `scene` unchanged, if the minimum is out of range.
[[nodiscard]] MESHKILN_API Result<std::size_t> apply_minimum_roughness(
    Scene& scene, const MinimumRoughnessOptions& options = {});

}  // namespace meshkiln
