#pragma once

// Sidecars from 0.1.0 hash a model as that release read it: with vertex colours that are still
// sRGB, georeferenced positions as rounded floats, and its materials. Such a fingerprint stands for
// as long as its asset is not edited.

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "meshkiln/load.hpp"
#include "project/identity/sidecar.hpp"

namespace meshkiln {

/// How a model is read.
enum class Reading : std::uint8_t {
  as_set,
  /// With the default vertex colours, so that their setting changes no fingerprint.
  for_fingerprints,
  as_release_0_1,
};

[[nodiscard]] LoadOptions options_for(Reading reading, LoadOptions as_set);

struct Described {
  std::vector<SourceAsset> assets{};
  /// Whether 0.1.0 may have read its meshes or nodes otherwise.
  bool geometry_corrected = false;
  /// The same for its materials.
  bool materials_corrected = false;
};

[[nodiscard]] Described describe_model(const Model& model, const AssetList& list);

/// Gives each asset the traits that 0.1.0 gave it, where those are the stored ones.
/// `describe_released` loads the model again as that release did, and is called only if it may
/// help.
void keep_stored_fingerprints(Described& described, std::span<const Entry> stored,
                              const std::function<Result<Described>()>& describe_released);

}  // namespace meshkiln
