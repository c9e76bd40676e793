#include "core/platform/files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include "core/platform/file_copy.hpp"
#include "core/platform/mapping.hpp"
#include "core/platform/posix/stamp.hpp"
#include "core/platform/shared.hpp"
#include "core/try.hpp"

namespace meshkiln::platform {
namespace {

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(); }

  [[nodiscard]] int get() const { return number_; }
  bool close() { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

 private:
  int number_;
};

Failure errno_failure(Code code, std::string_view action, const std::string& path) {
  return system_failure(code, action, {errno, std::generic_category()}, path);
}

class OpenDescriptor final : public OpenFile {
 public:
  OpenDescriptor(const Descriptor& file, const struct stat& status, const std::string& path)
      : file_(file), opened_(status), path_(path) {}

  [[nodiscard]] Result<std::size_t> read_at(std::uint64_t offset,
                                            std::span<std::byte> out) const override {
    while (true) {
      const ssize_t got = pread(file_.get(), out.data(), out.size(), static_cast<off_t>(offset));
      if (got >= 0) return static_cast<std::size_t>(got);
      if (errno != EINTR) return errno_failure(Code::read_failed, "read it", path_);
    }
  }

  [[nodiscard]] bool has_changed() const override {
    struct stat status {};
    if (fstat(file_.get(), &status) != 0) return true;
    const FileStamp before = stamp_from(opened_);
    const FileStamp now = stamp_from(status);
    // A writer can set `modified` back, but not `changed`, which also moves with the count of
    // links.
    const bool relinked = status.st_nlink != opened_.st_nlink || status.st_nlink == 0;
    return now.size != before.size || now.modified != before.modified ||
           (now.changed != before.changed && !relinked);
  }

 private:
  const Descriptor& file_;
  const struct stat& opened_;
  const std::string& path_;
};

bool write_all(const Descriptor& file, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t put = write(file.get(), bytes.data(), bytes.size());
    if (put < 0 && errno != EINTR) return false;
    if (put > 0) bytes = bytes.subspan(static_cast<std::size_t>(put));
  }
  return true;
}

}  // namespace

Result<Bytes> read_file(const std::string& path, bool may_map, const ReadFileOptions& options) {
  if (path.find('\0') != std::string::npos) return no_such_file(path);
  // Opening a pipe would otherwise wait for a writer.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  if (file.get() < 0 && (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG)) {
    return no_such_file(path);
  }
  struct stat status {};
  if (file.get() < 0 || fstat(file.get(), &status) != 0) {
    return errno_failure(Code::read_failed, "open it", path);
  }
  if (!S_ISREG(status.st_mode)) return not_a_file(path, S_ISDIR(status.st_mode));

  MESHKILN_TRY(const std::size_t size,
               size_to_read(static_cast<std::uint64_t>(status.st_size), options));
  if (may_map && size >= smallest_mapped_file) {
    void* mapping = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
    if (mapping != MAP_FAILED) {
      return Bytes({static_cast<const std::byte*>(mapping), size},
                   std::shared_ptr<void>(mapping, Unmap{size}));
    }
  }
  return copy_contents(OpenDescriptor(file, status, path), size, path, options.executor);
}

Result<std::string> write_temporary(const std::string& target, std::span<const Bytes> pieces) {
  for (unsigned attempt = 0;; ++attempt) {
    std::string path = temporary_path(target, getpid(), attempt);
    Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file.get() < 0 && errno == EEXIST) continue;
    if (file.get() < 0) return errno_failure(Code::write_failed, "create it", target);
    const auto write = [&](std::span<const std::byte> bytes) { return write_all(file, bytes); };
    if (write_pieces(pieces, write) && file.close()) return path;

    Failure failure = errno_failure(Code::write_failed, "write it", target);
    unlink(path.c_str());
    return failure;
  }
}

Result<void> replace_file(const std::string& from, const std::string& to, IfInUse /*in_use*/) {
  if (std::rename(from.c_str(), to.c_str()) == 0) return {};
  return errno_failure(Code::write_failed, "replace it", to);
}

}  // namespace meshkiln::platform
