#pragma once

#include <span>
#include <string>
#include <vector>

#include "meshkiln/diagnostic.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln::step {

/// For each texture and image of a scene, whether its materials once used it and no longer do.
struct Replaced {
  std::vector<bool> textures{};
  std::vector<bool> images{};
};

/// `before` are the scene's materials as they were.
[[nodiscard]] Replaced find_replaced(const Scene& scene, std::span<const Material> before);

/// For each image, whether no material uses it.
[[nodiscard]] std::vector<bool> find_unused_images(const Scene& scene);

/// Makes the warnings of a load fit the scene's present materials: those about replaced images go,
/// and the hazards of materials are found anew. `file` is the model's.
void revise_warnings(std::vector<Diagnostic>& warnings, const Scene& scene,
                     const Replaced& replaced, const std::string& file);

}  // namespace meshkiln::step
