#pragma once

// The part of the seam to the operating system for file times, identities and locks.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "meshkiln/result.hpp"

namespace meshkiln::platform {

/// What changes when a file does. Times are nanoseconds since 1970.
struct FileStamp {
  std::uint64_t size = 0;
  std::int64_t modified = 0;
  /// When the file or its attributes last changed, which no program can set back.
  std::int64_t changed = 0;
  std::uint64_t identity = 0;
  friend bool operator==(const FileStamp&, const FileStamp&) = default;
};

/// Empty unless there is a regular file.
[[nodiscard]] std::optional<FileStamp> stamp_of(const std::string& path);

inline constexpr std::size_t read_part_size = std::size_t{256} << 10;
using PartVisitor = std::function<void(std::span<const std::byte>)>;

/// Passes a regular file's contents to `visit` a little at a time. False if it cannot be read.
[[nodiscard]] bool read_in_parts(const std::string& path, const PartVisitor& visit);

enum class LockMode : std::uint8_t { shared, exclusive };

/// Held until its last copy goes or the process ends, however it ends.
using FolderLock = std::shared_ptr<void>;

/// Locks a folder against other processes and threads, without creating a file in it. If it has to
/// wait, it calls `on_wait` first. Null if the folder is absent or its file system has no locks. On
/// Windows, it does not hold off other machines.
[[nodiscard]] FolderLock lock_folder(const std::string& folder, LockMode mode,
                                     const std::function<void()>& on_wait);

/// Returns once the file's contents would survive a power loss. Fails with `write_failed`.
[[nodiscard]] Result<void> flush_file(const std::string& path);

}  // namespace meshkiln::platform
