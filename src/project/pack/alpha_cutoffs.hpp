#pragma once

#include <cstdint>
#include <vector>

#include "project/identity/assets.hpp"

namespace meshkiln {

/// For each of `assets.textures`, the least alpha that passes the test of a masked material whose
/// base colour it is, or zero. Of several the highest counts, so that none thins out in the mips.
[[nodiscard]] std::vector<std::uint8_t> alpha_cutoffs(const Scene& scene, const AssetList& assets);

}  // namespace meshkiln
