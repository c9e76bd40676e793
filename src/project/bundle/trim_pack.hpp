#pragma once

#include <set>
#include <vector>

#include "meshkiln/runtime/pack.hpp"

namespace meshkiln {

/// The pieces of a pack that has only the assets `kept`. Their data is not copied.
///
/// With a clip, the tables of the other scenes stay too, without their data and refs, since
/// retargeting reads the rest pose from them. They must not be listed in a catalog.
[[nodiscard]] std::vector<Bytes> trim_pack(const runtime::Pack& pack, const std::set<Guid>& kept);

}  // namespace meshkiln
