#pragma once

#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace meshkiln {

/// Collects the side files of one load. Each `ReadContext` that is made on this thread while it
/// lives reports to it, so also one that a reader makes for an archive's contents.
class FilesRead {
 public:
  FilesRead();
  FilesRead(const FilesRead&) = delete;
  FilesRead& operator=(const FilesRead&) = delete;
  ~FilesRead();

  /// Null outside a load.
  [[nodiscard]] static FilesRead* current();

  /// Any thread may call it.
  void add(std::string path);

  /// Sorted, and each once.
  [[nodiscard]] std::vector<std::string> paths() const { return {paths_.begin(), paths_.end()}; }

 private:
  FilesRead* outer_;
  std::mutex mutex_;
  std::set<std::string> paths_;
};

}  // namespace meshkiln
