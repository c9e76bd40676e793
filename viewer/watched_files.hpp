#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "core/platform/stamps.hpp"
#include "meshkiln/file_system.hpp"

namespace meshkiln::viewer {

/// The disk, noting each file that a load reads or looks for in vain.
class WatchedFiles final : public FileSystem {
 public:
  explicit WatchedFiles(ReadMode mode = ReadMode::copy) : disk_(mode) {}

  [[nodiscard]] Result<Bytes> read(const std::string& path) const override;
  [[nodiscard]] FileKind kind(const std::string& path) const override;
  [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override {
    return disk_.list(folder);
  }
  [[nodiscard]] std::string resolve(const std::string& path) const override {
    return disk_.resolve(path);
  }
  [[nodiscard]] std::optional<std::uint64_t> size(const std::string& path) const override;

  void watch(const std::string& path) const;
  void clear();

  /// Whether the files have changed, and then stayed as they are from the last call to this one.
  /// The wait lets an exporter finish writing. Not to be called during a load.
  [[nodiscard]] bool poll();

 private:
  DiskFileSystem disk_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::optional<platform::FileStamp>> stamps_;
  bool changing_ = false;
};

}  // namespace meshkiln::viewer
