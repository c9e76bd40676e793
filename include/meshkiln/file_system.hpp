#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/bytes.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln {

enum class FileKind : std::uint8_t { missing, file, folder, other };

/// Where models and their side files come from. Derive from it for archives and virtual file
/// systems. Paths are UTF-8 with forward slashes; several threads may call at once.
class MESHKILN_API FileSystem {
 public:
  virtual ~FileSystem() = default;

  /// The whole file. Fails with `file_not_found`, `read_failed` or `file_changed`.
  ///
  /// Inside it, a call of the library that allocates may throw a `std::exception` to stop the load.
  /// Let that pass: `load` returns it as its error.
  [[nodiscard]] virtual Result<Bytes> read(const std::string& path) const = 0;

  [[nodiscard]] virtual FileKind kind(const std::string& path) const = 0;

  /// The names in a folder, in any order; "" is the current folder. Empty if it cannot be listed,
  /// which only costs the searches that ignore letter case.
  [[nodiscard]] virtual std::vector<std::string> list(const std::string& folder) const = 0;

  /// The path with every link followed, by which side files are confined; an empty result refuses
  /// the file. A file system without links need not override it.
  [[nodiscard]] virtual std::string resolve(const std::string& path) const { return path; }

  /// A file's size, if that can be told without reading it, so that a limit refuses it at once.
  [[nodiscard]] virtual std::optional<std::uint64_t> size(const std::string& /*path*/) const {
    return std::nullopt;
  }
};

enum class ReadMode : std::uint8_t {
  /// Large files are mapped and used in place, which saves the time and memory of a copy. Only for
  /// files that nothing writes to while they load or a scene refers to them: that changes the
  /// scene, or ends the process.
  map,
  /// Files are read into memory, so nothing that happens to them later matters. One that is written
  /// to while it is read fails with `file_changed`.
  copy,
};

/// The machine's own files. Devices and pipes are refused.
class MESHKILN_API DiskFileSystem final : public FileSystem {
 public:
  explicit DiskFileSystem(ReadMode mode = ReadMode::copy) : mode_(mode) {}

  [[nodiscard]] ReadMode mode() const { return mode_; }

  [[nodiscard]] Result<Bytes> read(const std::string& path) const override;
  [[nodiscard]] FileKind kind(const std::string& path) const override;
  [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override;
  [[nodiscard]] std::string resolve(const std::string& path) const override;
  [[nodiscard]] std::optional<std::uint64_t> size(const std::string& path) const override;

 private:
  ReadMode mode_;
};

/// Files held in memory. Folders exist where files lie in them.
class MESHKILN_API MemoryFileSystem final : public FileSystem {
 public:
  /// Adds or replaces a file. Not safe while another thread reads.
  void add(const std::string& path, Bytes contents);

  [[nodiscard]] Result<Bytes> read(const std::string& path) const override;
  [[nodiscard]] FileKind kind(const std::string& path) const override;
  [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override;

 private:
  std::map<std::string, Bytes> files_;
};

}  // namespace meshkiln
