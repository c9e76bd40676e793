#pragma once

#include <array>
#include <cstdint>

namespace meshkiln {

/// How long an encoder searches for a block's best form.
enum class BlockEffort : std::uint8_t { fast, balanced, best };

/// Writes the 16 bytes for 4 by 4 texels of RGBA, aiming at the least squared error. A block of one
/// colour is exact, and an opaque one stays opaque.
void encode_bc7(const std::array<std::uint8_t, 64>& rgba, BlockEffort effort, std::uint8_t* out);

}  // namespace meshkiln
