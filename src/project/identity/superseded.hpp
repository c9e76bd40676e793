#pragma once

// 0.1.0 made assets of textures that a material now passes over: those of specular-glossiness
// beside a fallback with maps, and a bump map beside a normal map that it could not decode.

#include <cstdint>
#include <functional>
#include <span>

#include "meshkiln/load.hpp"
#include "project/identity/sidecar.hpp"

namespace meshkiln {

/// How a project holds an image.
enum class ImageHome : std::uint8_t { model, own_sidecar, none_yet };

/// Changes `list` so that the IDs in `stored` of such textures still load. That of a baked texture
/// goes to the image now in its slot, which the model's pack then holds. Other images stay assets.
void keep_superseded_textures(const Model& model, std::span<const Entry> stored,
                              const std::function<ImageHome(const Image&)>& home_of,
                              AssetList& list);

}  // namespace meshkiln
