#pragma once

// A name changes without any edit when it is read in another code page, or loses its escapes.

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "project/identity/sidecar.hpp"

namespace meshkiln {

/// The entries, with each key and name that stands for the same bytes of the source as one of the
/// assets' spelled like that. Empty if there is no such pair.
[[nodiscard]] std::vector<Entry> respell_entries(std::span<const Entry> entries,
                                                 std::span<const SourceAsset> assets);

/// From each of the paths that is only in `now` to one that is only in `before` and stands for the
/// same bytes, where there is one.
[[nodiscard]] std::map<std::string, std::string> former_spellings(
    const std::set<std::string>& before, const std::set<std::string>& now);

}  // namespace meshkiln
