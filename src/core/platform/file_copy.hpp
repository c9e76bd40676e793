#pragma once

// Reading an open file into memory, the same way on every system.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "meshkiln/bytes.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln::platform {

class OpenFile {
 public:
  virtual ~OpenFile() = default;

  /// Returns how many bytes it read, which is 0 at the end. Several threads may call at once.
  [[nodiscard]] virtual Result<std::size_t> read_at(std::uint64_t offset,
                                                    std::span<std::byte> out) const = 0;

  /// Whether it has been written to since it was opened. A file that another has replaced, or that
  /// was deleted, is still whole.
  [[nodiscard]] virtual bool has_changed() const = 0;
};

/// The `size` bytes that the file had when it was opened, or `file_changed`. A null executor means
/// the calling thread.
[[nodiscard]] Result<Bytes> copy_contents(const OpenFile& file, std::size_t size,
                                          const std::string& path, const Executor* executor);

}  // namespace meshkiln::platform
