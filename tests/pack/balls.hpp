#pragma once

// A model that is large enough for shared packs, and a project that stores it in every way.

#include <filesystem>
#include <string>
#include <vector>

#include "meshkiln/runtime/material.hpp"

namespace meshkiln::test {

/// A GLB file of a sphere 1 m across, with a grey texture of 32 by 32 texels and a clip that moves
/// it to (3t, 3t + 1, 3t + 2) for 299 seconds. All of them are called `name`. The frozen folders
/// were cooked from it, so only add to it.
[[nodiscard]] std::string ball_file(const std::string& name, int shade);

/// The model NAME.glb, a ball of shade 128.
struct BallVariant {
  std::string name;
  std::string settings;
  runtime::TextureFormat format = runtime::TextureFormat::rgba8;
};

/// One for each way to store data. A new encoding adds its own.
[[nodiscard]] std::vector<BallVariant> ball_variants();

/// Cooks a project of all variants into `out`.
void cook_ball_variants(const std::filesystem::path& out);

}  // namespace meshkiln::test
