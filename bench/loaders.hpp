#pragma once

// Each of these takes a file to triangulated, single-indexed vertices, reads the result once and
// returns the seconds that took. Freeing is not timed. They throw if the file cannot be read.

#include <string>

#include "meshkiln/file_system.hpp"
#include "meshkiln/load_options.hpp"

namespace meshkiln::bench {

/// `threads` 0 leaves their number to `load`.
[[nodiscard]] double time_meshkiln(const std::string& path, unsigned threads,
                                   ReadMode mode = ReadMode::copy, LoadOptions options = {});
[[nodiscard]] double time_assimp(const std::string& path);
[[nodiscard]] double time_tinyobjloader(const std::string& path);
[[nodiscard]] double time_tinygltf(const std::string& path);

/// The floor: maps and reads the file's own bytes, without its side files, and parses nothing.
[[nodiscard]] double time_touch(const std::string& path);

}  // namespace meshkiln::bench
