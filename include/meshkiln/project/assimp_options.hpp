#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>

namespace meshkiln {

/// The child process that reads the sources in a format of the bridge. See docs/formats/assimp.md.
struct AssimpOptions {
  /// Empty means `meshkiln-assimp` beside the running program. If that is not there, such a source
  /// fails with `feature_disabled` whenever it has to be read.
  std::filesystem::path program{};
  /// For each source. Zero means no limit, for both.
  std::chrono::seconds time{60};
  std::uint64_t memory_bytes = std::uint64_t{4} << 30;
};

}  // namespace meshkiln
