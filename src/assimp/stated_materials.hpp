#pragma once

// What Assimp says of a model's materials. Their images are sought afterwards, and outside the
// child process, so that a project finds, shares and records them as it does any other model's.

#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "meshkiln/format.hpp"

namespace meshkiln::assimp {

struct StatedImage {
  /// As the author wrote it.
  std::string path{};
  /// Empty unless it is embedded.
  Bytes data{};
};

struct StatedMap {
  /// A position in `StatedMaterials::images`. Any other means that there is no map.
  std::uint32_t image = UINT32_MAX;
  /// Each is a `Wrap`.
  std::array<std::uint32_t, 2> wraps{};
  std::uint32_t uv_set = 0;
  UvTransform transform{};
};

/// Any bytes make one, so it passes between processes as it is. A number that is not finite is not
/// stated.
struct StatedValues {
  static constexpr float none = std::numeric_limits<float>::quiet_NaN();

  Vec3 diffuse{}, base_color{}, emissive{};
  float opacity = 1, two_sided = 0, metallic = none, roughness = none, shininess = none;
  StatedMap base_color_map{}, opacity_map{}, metallic_map{}, roughness_map{}, normal_map{},
      bump_map{}, emissive_map{}, occlusion_map{};
};

struct StatedMaterial {
  std::string name{};
  StatedValues values{};
};

struct StatedMaterials {
  std::vector<StatedMaterial> materials{};
  std::vector<StatedImage> images{};
};

/// The scene gets a blank material for each of `stated`. Only what links Assimp has this.
[[nodiscard]] Result<Scene> read_with_blank_materials(ReadContext& context,
                                                      StatedMaterials& stated);

/// Replaces the scene's first materials, of which it must have enough, and reads their images.
void fill_materials(const StatedMaterials& stated, ReadContext& context, Scene& scene);

}  // namespace meshkiln::assimp
