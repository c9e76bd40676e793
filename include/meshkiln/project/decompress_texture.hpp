#pragma once

#include "meshkiln/api.hpp"
#include "meshkiln/limits.hpp"
#include "meshkiln/result.hpp"
#include "meshkiln/runtime/material.hpp"

namespace meshkiln {

/// The texture with every mip in RGBA8, for a tool or a GPU that lacks its block format. Its
/// `channels` still apply. Fails with `invalid_argument` for a KTX2 file or a mip of the wrong
/// size, and with `limit_exceeded`.
[[nodiscard]] MESHKILN_API Result<runtime::TextureAsset> decompress_texture(
    const runtime::TextureAsset& texture, const Limits& limits = {});

}  // namespace meshkiln
