#include "core/platform/stamps.hpp"

#include <vector>

#include "core/platform/process.hpp"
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
  // A folder cannot be locked, and a file in it would show. So each folder has a byte, chosen by
  // its identity, in one empty file that all users of the machine share.
  const Handle place = open_shared(folder, FILE_READ_ATTRIBUTES);
  BY_HANDLE_FILE_INFORMATION status{};
  if (!place || GetFileInformationByHandle(place.get(), &status) == 0) return nullptr;
  const auto open_in = [](const char* variable) {
    const std::string data = environment_variable(variable).value_or("C:/ProgramData");
    return std::make_shared<Handle>(
        open_shared(data + "/meshkiln.lock", GENERIC_READ, OPEN_ALWAYS));
  };
  std::shared_ptr<Handle> locks = open_in("ProgramData");
  if (!*locks) locks = open_in("LOCALAPPDATA");
  if (!*locks) return nullptr;

  const auto lock = [&](DWORD flags) {
    OVERLAPPED byte{};
    byte.Offset = status.nFileIndexLow;
    byte.OffsetHigh = (status.nFileIndexHigh ^ status.dwVolumeSerialNumber) & 0x3FFF'FFFF;
    if (mode == LockMode::exclusive) flags |= LOCKFILE_EXCLUSIVE_LOCK;
    return LockFileEx(locks->get(), flags, 0, 1, 0, &byte) != 0;
  };
  if (lock(LOCKFILE_FAIL_IMMEDIATELY)) return locks;
  if (GetLastError() != ERROR_LOCK_VIOLATION) return nullptr;
  if (on_wait) on_wait();
  return lock(0) ? locks : nullptr;
}

Result<void> flush_file(const std::string& path) {
  const Handle file = open_shared(path, GENERIC_WRITE);
  if (file && FlushFileBuffers(file.get()) != 0) return {};
  return system_failure(Code::write_failed, "write it", last_error(), path);
}

}  // namespace meshkiln::platform
