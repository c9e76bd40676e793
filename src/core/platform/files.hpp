#pragma once

// Paths are UTF-8.

#include <span>
#include <string>
#include <vector>

#include "meshkiln/bytes.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln::platform {

/// A regular file's contents. With `may_map`, a large file is mapped instead of copied.
[[nodiscard]] Result<Bytes> read_file(const std::string& path, bool may_map);

/// The names in a folder, in any order. Empty if it cannot be read.
[[nodiscard]] std::vector<std::string> list_folder(const std::string& folder);

/// Creates a file with a fresh name beside `target`, writes `pieces` to it and returns its path.
/// A failure leaves nothing behind.
[[nodiscard]] Result<std::string> write_temporary(const std::string& target,
                                                  std::span<const Bytes> pieces);

/// Renames `from` over `to` in one step.
[[nodiscard]] Result<void> replace_file(const std::string& from, const std::string& to);

}  // namespace meshkiln::platform
