#pragma once

// Paths are UTF-8.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "meshkiln/bytes.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln::platform {

struct ReadFileOptions {
  /// A larger file is refused unread, as being past `Limits::file_bytes`.
  std::uint64_t most_bytes = UINT64_MAX;
  /// Shares out the copying of a large file. Null means the calling thread.
  const Executor* executor = nullptr;
};

/// A regular file's contents. With `may_map`, a large file is mapped instead of copied. A copy
/// fails with `file_changed` if the file is written to meanwhile.
[[nodiscard]] Result<Bytes> read_file(const std::string& path, bool may_map,
                                      const ReadFileOptions& options = {});

/// Creates a file with a fresh name beside `target`, writes `pieces` to it and returns its path.
/// A failure leaves nothing behind.
[[nodiscard]] Result<std::string> write_temporary(const std::string& target,
                                                  std::span<const Bytes> pieces);

/// What to do where a disk on Windows cannot rename over a file that is in use. Moving it aside
/// takes two steps, between which a crash leaves no file: that is only for what can be made again.
enum class IfInUse : std::uint8_t { move_aside, fail };

/// Renames `from` over `to`, in one step if the system can.
[[nodiscard]] Result<void> replace_file(const std::string& from, const std::string& to,
                                        IfInUse in_use = IfInUse::move_aside);

}  // namespace meshkiln::platform
