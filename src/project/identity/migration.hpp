#pragma once

// Sidecars from 0.1.0 hash the vertex colours of OBJ, FBX and COLLADA, and PLY's fractions, while
// they are still sRGB, and georeferenced positions as rounded floats. Such a fingerprint stands for
// as long as its asset is not edited.

#include <functional>
#include <span>
#include <vector>

#include "meshkiln/load.hpp"
#include "project/identity/sidecar.hpp"

namespace meshkiln {

struct Described {
  std::vector<SourceAsset> assets{};
  /// Whether the reader has made vertex colours linear, or may have subtracted an origin.
  bool recolored = false;
};

[[nodiscard]] Described describe_model(const Model& model, const AssetList& list);

/// Gives each asset the traits that it has with sRGB colours, where those are the stored ones.
/// `describe_srgb` loads the model again with `VertexColors::linear` and without `local_origins`,
/// and is called only if it may help.
void keep_stored_fingerprints(Described& described, std::span<const Entry> stored,
                              const std::function<Result<Described>()>& describe_srgb);

}  // namespace meshkiln
