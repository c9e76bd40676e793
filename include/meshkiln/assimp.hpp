#pragma once

// The optional bridge to Assimp. Link `meshkiln::assimp`.

#include "meshkiln/api.hpp"
#include "meshkiln/format.hpp"

namespace meshkiln {

/// The formats that only Assimp reads, such as 3DS, X, LWO and MD5, for
/// `LoadOptions::formats`. It claims no extension of a built-in format.
///
/// Assimp runs in the calling process, where `Limits` does not bind it and a malformed file can
/// crash it. Use it on files that you trust.
[[nodiscard]] MESHKILN_API Format assimp_format();

}  // namespace meshkiln
