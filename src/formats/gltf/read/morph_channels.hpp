#pragma once

#include <cstddef>
#include <map>

#include "meshkiln/scene.hpp"

namespace meshkiln::gltf::read {

/// Channels of one number each, by the morph that they move.
using MorphChannels = std::map<std::size_t, Channel>;

/// One channel for all the weights of `node`, which follows each curve whatever its times and
/// interpolation. The other morphs keep their weights at rest.
[[nodiscard]] Channel join_morph_channels(const Scene& scene, NodeIndex node,
                                          const MorphChannels& channels);

}  // namespace meshkiln::gltf::read
