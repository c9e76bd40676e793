#pragma once

#include <cstdint>

#include "meshkiln/api.hpp"

namespace meshkiln {

/// A share of the memory that this machine, or the process's container, has.
[[nodiscard]] MESHKILN_API std::uint64_t default_memory_limit();

/// Sizes past which a file is refused with `limit_exceeded`.
struct Limits {
  /// Any one file: the model or a side file.
  std::uint64_t file_bytes = std::uint64_t{16} << 30;
  /// The memory that one call takes, on all its threads, for bulk data and tables. Mapped files do
  /// not count.
  std::uint64_t memory_bytes = default_memory_limit();
  /// Any one piece that is decompressed or made from a count; and all that a load derives from a
  /// model, beyond 16 times the model's size.
  std::uint64_t decoded_bytes = std::uint64_t{2} << 30;
  /// Vertices or corners in one mesh. Values above the default have no effect.
  std::uint64_t elements = INT32_MAX;
  std::uint64_t nodes = 10'000'000;
  /// Nodes on the way from a root to a leaf.
  std::uint64_t depth = 1'000'000;
  /// Nodes made by copying others, as instancing does.
  std::uint64_t instances = 2'000'000;
  /// Levels of nesting in a file's syntax.
  std::uint64_t nesting = 256;
  /// Animation keys baked from one file's curves.
  std::uint64_t keys = 100'000'000;
  /// The width or height of an image that is decoded.
  std::uint64_t image_side = 16384;
};

}  // namespace meshkiln
