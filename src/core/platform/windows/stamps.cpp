#include "core/platform/stamps.hpp"

#include <vector>

#include "core/platform/shared.hpp"
#include "core/platform/windows/system.hpp"

namespace meshkiln::platform {
namespace {

/// From units of 100 ns since 1601. Unsigned, because a file can claim any date.
std::int64_t nanoseconds(LARGE_INTEGER time) {
  constexpr std::uint64_t start_of_1970 = 116'444'736'000'000'000;
  return static_cast<std::int64_t>((static_cast<std::uint64_t>(time.QuadPart) - start_of_1970) *
                                   100);
}

std::uint64_t joined(DWORD high, DWORD low) { return std::uint64_t{high} << 32 | low; }

}  // namespace

std::optional<FileStamp> stamp_of(const std::string& path) {
  const Handle file = open_shared(path, FILE_READ_ATTRIBUTES);
  BY_HANDLE_FILE_INFORMATION status{};
  FILE_BASIC_INFO times{};
  if (!file || GetFileInformationByHandle(file.get(), &status) == 0 ||
      GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof times) == 0 ||
      (status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0) {
    return std::nullopt;
  }
  return FileStamp{joined(status.nFileSizeHigh, status.nFileSizeLow),
                   nanoseconds(times.LastWriteTime), nanoseconds(times.ChangeTime),
                   joined(status.nFileIndexHigh, status.nFileIndexLow)};
}

bool read_in_parts(const std::string& path, const PartVisitor& visit) {
  const Handle file = open_shared(path, GENERIC_READ);
  if (!file || GetFileType(file.get()) != FILE_TYPE_DISK) return false;
  std::vector<std::byte> part(read_part_size);
  DWORD got = 0;
  while (ReadFile(file.get(), part.data(), static_cast<DWORD>(part.size()), &got, nullptr) != 0) {
    if (got == 0) return true;
    visit(std::span(part).first(got));
  }
  return false;
}

FolderLock lock_folder(const std::string& folder, LockMode mode,
                       const std::function<void()>& on_wait) {
  // A folder cannot be locked, but a named stream of it can, and no listing shows that.
  const Handle exists = open_shared(folder, FILE_READ_ATTRIBUTES);
  if (!exists) return nullptr;
  std::wstring name = long_path(folder);
  if (name.ends_with(L'\\') && !name.ends_with(L":\\")) name.pop_back();
  const auto stream = std::make_shared<Handle>(
      open_shared(narrow(name) + ":meshkiln-lock", GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS));
  if (!*stream) return nullptr;

  const auto lock = [&](DWORD flags) {
    OVERLAPPED first_byte{};
    if (mode == LockMode::exclusive) flags |= LOCKFILE_EXCLUSIVE_LOCK;
    return LockFileEx(stream->get(), flags, 0, 1, 0, &first_byte) != 0;
  };
  if (lock(LOCKFILE_FAIL_IMMEDIATELY)) return stream;
  if (GetLastError() != ERROR_LOCK_VIOLATION) return nullptr;
  if (on_wait) on_wait();
  return lock(0) ? stream : nullptr;
}

Result<void> flush_file(const std::string& path) {
  const Handle file = open_shared(path, GENERIC_WRITE);
  if (file && FlushFileBuffers(file.get()) != 0) return {};
  return system_failure(Code::write_failed, "write it", last_error(), path);
}

}  // namespace meshkiln::platform
