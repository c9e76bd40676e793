#include "core/platform/files.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "core/platform/entries.hpp"
#include "core/platform/file_copy.hpp"
#include "core/platform/mapping.hpp"
#include "core/platform/shared.hpp"
#include "core/platform/stamps.hpp"
#include "core/platform/windows/system.hpp"
#include "core/try.hpp"

namespace meshkiln::platform {
namespace {

/// One call moves less than 4 GiB.
DWORD portion_of(std::size_t bytes) {
  return static_cast<DWORD>(std::min(bytes, std::size_t{1} << 30));
}

std::int64_t change_time(const Handle& file) {
  FILE_BASIC_INFO times{};
  GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof times);
  return times.ChangeTime.QuadPart;
}

class OpenHandle final : public OpenFile {
 public:
  OpenHandle(const Handle& file, const BY_HANDLE_FILE_INFORMATION& status, const std::string& path)
      : file_(file), opened_(status), changed_(change_time(file)), path_(path) {}

  [[nodiscard]] Result<std::size_t> read_at(std::uint64_t offset,
                                            std::span<std::byte> out) const override {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32);
    DWORD got = 0;
    if (ReadFile(file_.get(), out.data(), portion_of(out.size()), &got, &place) == 0 &&
        GetLastError() != ERROR_HANDLE_EOF) {
      return system_failure(Code::read_failed, "read it", last_error(), path_);
    }
    return std::size_t{got};
  }

  [[nodiscard]] bool has_changed() const override {
    BY_HANDLE_FILE_INFORMATION now{};
    return GetFileInformationByHandle(file_.get(), &now) == 0 ||
           now.nFileSizeLow != opened_.nFileSizeLow || now.nFileSizeHigh != opened_.nFileSizeHigh ||
           CompareFileTime(&now.ftLastWriteTime, &opened_.ftLastWriteTime) != 0 ||
           (change_time(file_) != changed_ && !was_replaced());
  }

 private:
  /// A writer can set the time of writing back, but not that of the change, which also moves when
  /// another file takes the name.
  [[nodiscard]] bool was_replaced() const {
    const std::optional<FileStamp> named = stamp_of(path_);
    return !named || named->identity != joined(opened_.nFileIndexHigh, opened_.nFileIndexLow);
  }

  const Handle& file_;
  const BY_HANDLE_FILE_INFORMATION& opened_;
  std::int64_t changed_;
  const std::string& path_;
};

bool write_all(const Handle& file, std::span<const std::byte> bytes) {
  for (DWORD put = 0; !bytes.empty(); bytes = bytes.subspan(put)) {
    if (WriteFile(file.get(), bytes.data(), portion_of(bytes.size()), &put, nullptr) == 0) {
      return false;
    }
  }
  return true;
}

/// Renames as POSIX does: in one step, and whoever has the old file open keeps it. NTFS can do so
/// from Windows 10 on.
bool rename_over(const std::string& from, const std::wstring& target) {
  // Older headers lack these three.
  constexpr auto rename_with_flags = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
  constexpr DWORD replace_if_exists = 1;
  constexpr DWORD posix_semantics = 2;
  constexpr DWORD flags = replace_if_exists | posix_semantics;
  const auto name_bytes = static_cast<DWORD>(target.size() * sizeof(wchar_t));
  std::vector<char> request(sizeof(FILE_RENAME_INFO) + name_bytes);
  std::memcpy(request.data(), &flags, sizeof flags);
  std::memcpy(&request[offsetof(FILE_RENAME_INFO, FileNameLength)], &name_bytes, sizeof name_bytes);
  std::memcpy(&request[offsetof(FILE_RENAME_INFO, FileName)], target.data(), name_bytes);
  const Handle file = open_shared(from, DELETE);
  return file && SetFileInformationByHandle(file.get(), rename_with_flags, request.data(),
                                            static_cast<DWORD>(request.size())) != 0;
}

/// Elsewhere a file that is in use cannot be replaced, but it can be moved out of the way. It then
/// has the name of a temporary file for as long as the system refuses to delete it.
bool rename_after_moving_aside(const std::wstring& source, const std::string& to) {
  if (kind_at(to) != FileKind::file) return false;
  const std::wstring target = long_path(to);
  for (unsigned attempt = 0;; ++attempt) {
    const std::wstring aside = long_path(temporary_path(to, GetCurrentProcessId(), attempt));
    if (MoveFileExW(target.c_str(), aside.c_str(), 0) == 0) {
      if (GetLastError() == ERROR_ALREADY_EXISTS) continue;
      return false;
    }
    if (MoveFileExW(source.c_str(), target.c_str(), 0) == 0) {
      MoveFileExW(aside.c_str(), target.c_str(), 0);
      return false;
    }
    DeleteFileW(aside.c_str());
    return true;
  }
}

}  // namespace

void Unmap::operator()(void* start) const { UnmapViewOfFile(start); }

Result<Bytes> read_file(const std::string& path, bool may_map, const ReadFileOptions& options) {
  if (path.find('\0') != std::string::npos) return no_such_file(path);
  const Handle file = open_shared(path, GENERIC_READ);
  if (!file) {
    const std::error_code error = last_error();
    return means_absent(error) ? no_such_file(path)
                               : system_failure(Code::read_failed, "open it", error, path);
  }
  if (GetFileType(file.get()) != FILE_TYPE_DISK) return not_a_file(path, false);
  BY_HANDLE_FILE_INFORMATION status{};
  if (GetFileInformationByHandle(file.get(), &status) == 0) {
    return system_failure(Code::read_failed, "open it", last_error(), path);
  }
  if ((status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0) return not_a_file(path, true);

  MESHKILN_TRY(const std::size_t size,
               size_to_read(joined(status.nFileSizeHigh, status.nFileSizeLow), options));
  if (may_map && size >= smallest_mapped_file) {
    // The view outlives both handles.
    const Handle mapping(CreateFileMappingW(file.get(), nullptr, PAGE_READONLY, 0, 0, nullptr));
    if (void* view = mapping ? MapViewOfFile(mapping.get(), FILE_MAP_READ, 0, 0, size) : nullptr) {
      return Bytes({static_cast<const std::byte*>(view), size},
                   std::shared_ptr<void>(view, Unmap{size}));
    }
  }
  return copy_contents(OpenHandle(file, status, path), size, path, options.executor);
}

Result<std::string> write_temporary(const std::string& target, std::span<const Bytes> pieces) {
  for (unsigned attempt = 0;; ++attempt) {
    std::string path = temporary_path(target, GetCurrentProcessId(), attempt);
    Handle file = open_shared(path, GENERIC_WRITE, CREATE_NEW);
    if (!file && GetLastError() == ERROR_FILE_EXISTS) continue;
    if (!file) return system_failure(Code::write_failed, "create it", last_error(), target);
    const auto write = [&](std::span<const std::byte> bytes) { return write_all(file, bytes); };
    if (write_pieces(pieces, write) && file.close()) return path;

    const std::error_code error = last_error();
    file.close();
    DeleteFileW(long_path(path).c_str());
    return system_failure(Code::write_failed, "write it", error, target);
  }
}

Result<void> replace_file(const std::string& from, const std::string& to, IfInUse in_use) {
  const std::wstring source = long_path(from);
  const std::wstring target = long_path(to);
  // Whether a read-only file may go is for the caller to decide, as it is on POSIX.
  const DWORD attributes = GetFileAttributesW(target.c_str());
  const bool read_only =
      attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY) != 0;
  if (read_only) SetFileAttributesW(target.c_str(), attributes & ~DWORD{FILE_ATTRIBUTE_READONLY});
  // Indexers and virus scanners hold a fresh file open for a moment.
  for (DWORD pause = 1;; pause *= 2) {
    if (rename_over(from, target) ||
        MoveFileExW(source.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING) != 0) {
      return {};
    }
    const std::error_code error = last_error();
    const bool held =
        error.value() == ERROR_SHARING_VIOLATION || error.value() == ERROR_ACCESS_DENIED;
    // If it is the new file that is held, the old one must stay until that has passed.
    const bool is_in_the_way = held && in_use == IfInUse::move_aside && open_shared(from, DELETE);
    if (is_in_the_way && rename_after_moving_aside(source, to)) return {};
    if (!held || pause > 256) {
      if (read_only) SetFileAttributesW(target.c_str(), attributes);
      return system_failure(Code::write_failed, "replace it", error, to);
    }
    Sleep(pause);
  }
}

}  // namespace meshkiln::platform
