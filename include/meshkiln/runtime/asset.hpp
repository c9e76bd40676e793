#pragma once

#include <memory>

#include "meshkiln/runtime/pack.hpp"

namespace meshkiln::runtime {

/// A loaded asset. It is immutable, may be shared between threads, and keeps its pack and the
/// assets that it refers to alive, also after its registry is reloaded or gone.
template <class T>
using Handle = std::shared_ptr<const T>;

/// The base of the seven kinds. Their views and `Bytes` point into the pack; nothing is copied.
struct Asset : AssetInfo {
  /// Null only for the default material.
  std::shared_ptr<const Pack> pack{};
  /// Where its data lies instead, or null. All assets with its `content` have the same one.
  std::shared_ptr<const Pack> shared_pack{};
};

}  // namespace meshkiln::runtime
