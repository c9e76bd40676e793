#include "input/source_file.hpp"

#include "core/budget.hpp"
#include "core/guard.hpp"
#include "core/parallel.hpp"
#include "core/platform/files.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "input/private_copy.hpp"
#include "meshkiln/file_system.hpp"

namespace meshkiln {
namespace {

bool is_lfs_pointer(const Bytes& bytes) {
  constexpr std::size_t largest_pointer = 1024;
  return bytes.size() <= largest_pointer &&
         text_head(bytes.span()).starts_with("version https://git-lfs.github.com/spec/");
}

/// As `disk.read`, but on the load's threads.
Result<Bytes> read_from_disk(const DiskFileSystem& disk, const std::string& path,
                             const LoadOptions& options) {
  const bool may_map = disk.mode() == ReadMode::map;
  MESHKILN_TRY(Bytes bytes,
               platform::read_file(path, may_map,
                                   {.most_bytes = options.limits.file_bytes,
                                    .executor = &executor_or_default(options.executor)}));
  return may_map ? std::move(bytes) : as_private_copy(std::move(bytes));
}

Result<Bytes> read_within_limit(const std::string& path, const LoadOptions& options) {
  const FileSystem& files = file_system_of(options);
  if (const auto* disk = dynamic_cast<const DiskFileSystem*>(&files)) {
    return guarded([&] { return read_from_disk(*disk, path, options); });
  }
  MESHKILN_CHECK(
      check_limit("file_bytes", files.size(path).value_or(0), options.limits.file_bytes));
  return files.read(path);
}

Result<Bytes> read_checked(const std::string& path, const LoadOptions& options) {
  MESHKILN_TRY(Bytes bytes, read_within_limit(path, options));
  MESHKILN_CHECK(check_source_file(bytes, options));
  return bytes;
}

}  // namespace

const FileSystem& file_system_of(const LoadOptions& options) {
  static const DiskFileSystem disk;
  return options.file_system != nullptr ? *options.file_system : disk;
}

Result<void> check_source_file(const Bytes& bytes, const LoadOptions& options) {
  if (is_lfs_pointer(bytes)) {
    return fail(Code::git_lfs_pointer, "this is a Git LFS pointer, not the file it stands for");
  }
  return check_limit("file_bytes", bytes.size(), options.limits.file_bytes);
}

Result<Bytes> read_source_file(const std::string& path, const LoadOptions& options) {
  Result<Bytes> bytes = read_checked(path, options);
  if (!bytes && bytes.error().where.file.empty()) bytes.error().where.file = path;
  return bytes;
}

}  // namespace meshkiln
