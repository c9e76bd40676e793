#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <string>

#include "meshkiln/api.hpp"

namespace meshkiln {

/// Experimental. Tells when files have changed and come to rest, so that an exporter has finished
/// writing them. It polls, which works the same on every platform and on network drives. Paths are
/// UTF-8, and any thread may call.
class MESHKILN_API FileWatcher {
 public:
  /// Notes how a file is now, or that it is missing. Call it before reading the file, so that a
  /// write during the read is seen. A file that is already watched keeps its note.
  void watch(const std::string& path);
  void clear();

  /// True once for each change: when the files have stayed as they are since the call before. A
  /// file that was written just before `watch` counts as changed, as file times move in ticks.
  [[nodiscard]] bool poll();
  /// The same, but watches exactly `paths` from now on. A path that comes or goes is a change.
  [[nodiscard]] bool poll(std::span<const std::string> paths);

 private:
  /// By path, a hash of the file's size, times and identity.
  using States = std::map<std::string, std::uint64_t>;

  [[nodiscard]] bool compare(States files);

  std::mutex mutex_;
  States states_;
  bool changed_ = false;
};

}  // namespace meshkiln
