#pragma once

// What the child process that runs Assimp is asked to do, as its command line.

#include <span>
#include <string>
#include <vector>

#include "meshkiln/format.hpp"

namespace meshkiln::assimp {

/// `PROGRAM ROOT FILE CREASE_ANGLE WANTED [OPTION VALUE]...`. Paths are relative to ROOT. WANTED
/// has the letters n, m and c for filled normals, materials and clips. The options are
/// --search-path, --allow-root and --limit.
[[nodiscard]] std::vector<std::string> request_for(const std::string& program,
                                                   const std::string& root,
                                                   const ReadContext& context);

/// The options of a request, given the words after FILE. Fails with `invalid_argument`.
[[nodiscard]] Result<LoadOptions> options_of_request(std::span<const std::string> words);

}  // namespace meshkiln::assimp
