#pragma once

#include <cstdint>
#include <span>

#include "meshkiln/api.hpp"
#include "meshkiln/bytes.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln {

/// Experimental. A PNG file of 8-bit RGBA texels with straight alpha, given in rows from the top
/// without padding. Channels that an opaque or grey image does not need are left out.
///
/// Fails with `invalid_argument` if a side is zero, or `rgba` does not hold exactly those texels.
[[nodiscard]] MESHKILN_API Result<Bytes> encode_png(std::span<const std::uint8_t> rgba,
                                                    std::uint32_t width, std::uint32_t height);

}  // namespace meshkiln
