#pragma once

// A name changes without any edit when it is read in another code page, or loses its escapes.

#include <span>
#include <vector>

#include "project/identity/sidecar.hpp"

namespace meshkiln {

/// The entries, with each key and name that stands for the same bytes of the source as one of the
/// assets' spelled like that. Empty if there is no such pair.
[[nodiscard]] std::vector<Entry> respell_entries(std::span<const Entry> entries,
                                                 std::span<const SourceAsset> assets);

}  // namespace meshkiln
