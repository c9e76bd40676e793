#pragma once

#include <string>

#include "meshkiln/bytes.hpp"
#include "meshkiln/load_options.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln {

/// The caller's file system, or the disk.
[[nodiscard]] const FileSystem& file_system_of(const LoadOptions& options);

/// Every file that a load reads comes through here. Fails as `FileSystem::read` does, or with
/// `limit_exceeded` or `git_lfs_pointer`.
[[nodiscard]] Result<Bytes> read_source_file(const std::string& path, const LoadOptions& options);

/// The same checks, for bytes that the caller brought.
[[nodiscard]] Result<void> check_source_file(const Bytes& bytes, const LoadOptions& options);

}  // namespace meshkiln
