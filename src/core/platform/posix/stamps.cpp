#include "core/platform/stamps.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <vector>

#include "core/platform/posix/stamp.hpp"
#include "core/platform/shared.hpp"

namespace meshkiln::platform {
namespace {

std::int64_t nanoseconds(const timespec& time) {
  // Unsigned, because a file can claim a date that 64 bits of nanoseconds do not reach.
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000U +
                                   static_cast<std::uint64_t>(time.tv_nsec));
}

}  // namespace

FileStamp stamp_from(const struct stat& status) {
#ifdef __APPLE__
  const timespec modified = status.st_mtimespec;
  const timespec changed = status.st_ctimespec;
#else
  const timespec modified = status.st_mtim;
  const timespec changed = status.st_ctim;
#endif
  return FileStamp{static_cast<std::uint64_t>(status.st_size), nanoseconds(modified),
                   nanoseconds(changed), status.st_ino};
}

bool read_in_parts(const std::string& path, const PartVisitor& visit) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (file < 0) return false;
  const std::unique_ptr<const int, void (*)(const int*)> closer(
      &file, [](const int* number) { close(*number); });
  struct stat status {};
  if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) return false;
  std::vector<std::byte> part(
      std::clamp<std::size_t>(static_cast<std::size_t>(status.st_size), 1, read_part_size));
  while (true) {
    const ssize_t got = read(file, part.data(), part.size());
    if (got == 0) return true;
    if (got < 0 && errno != EINTR) return false;
    if (got > 0) visit(std::span(part).first(static_cast<std::size_t>(got)));
  }
}

std::optional<FileStamp> stamp_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return stamp_from(status);
}

FolderLock lock_folder(const std::string& folder, LockMode mode,
                       const std::function<void()>& on_wait) {
  const int file = open(folder.empty() ? "." : folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (file < 0) return nullptr;
  FolderLock lock(new int(file), [](const int* number) {
    close(*number);
    delete number;
  });
  const int operation = mode == LockMode::shared ? LOCK_SH : LOCK_EX;
  if (flock(file, operation | LOCK_NB) == 0) return lock;
  if (errno != EWOULDBLOCK) return nullptr;
  if (on_wait) on_wait();
  while (flock(file, operation) != 0) {
    if (errno != EINTR) return nullptr;
  }
  return lock;
}

Result<void> flush_file(const std::string& path) {
  const int file = open(path.c_str(), O_WRONLY | O_CLOEXEC);
#ifdef F_FULLFSYNC
  // On macOS, `fsync` leaves the data in the drive's cache.
  if (file >= 0) fcntl(file, F_FULLFSYNC);
#endif
  const int error = file >= 0 && (fsync(file) == 0 || errno == EINVAL) ? 0 : errno;
  if (file >= 0) close(file);
  if (error == 0) return {};
  return system_failure(Code::write_failed, "write it", {error, std::generic_category()}, path);
}

}  // namespace meshkiln::platform
