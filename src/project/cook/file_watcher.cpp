#include "meshkiln/project/file_watcher.hpp"

#include <chrono>
#include <utility>

#include "project/files/stamps.hpp"

namespace meshkiln {
namespace {

/// Sets `unsettled` if the file was written so recently that another write might not show.
std::uint64_t file_state(const std::string& path, bool& unsettled) {
  const auto stamp = platform::stamp_of(path).value_or(platform::FileStamp{});
  // A file dated in the future would never settle.
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  if (std::chrono::nanoseconds(stamp.changed) <= now && !Stamps::has_settled(stamp)) {
    unsettled = true;
  }
  return mix(stamp.size, static_cast<std::uint64_t>(stamp.modified),
             static_cast<std::uint64_t>(stamp.changed), stamp.identity);
}

}  // namespace

void FileWatcher::watch(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  if (!states_.contains(path)) states_.emplace(path, file_state(path, changed_));
}

void FileWatcher::clear() {
  const std::scoped_lock lock(mutex_);
  states_.clear();
  changed_ = false;
}

bool FileWatcher::poll() {
  const std::scoped_lock lock(mutex_);
  return compare(states_);
}

bool FileWatcher::poll(std::span<const std::string> paths) {
  States files;
  for (const std::string& path : paths) files.try_emplace(files.end(), path);
  const std::scoped_lock lock(mutex_);
  return compare(std::move(files));
}

bool FileWatcher::compare(States files) {
  bool unsettled = false;
  for (auto& [path, state] : files) state = file_state(path, unsettled);
  const bool changing = unsettled || files != states_;
  states_ = std::move(files);
  return std::exchange(changed_, changing) && !changing;
}

}  // namespace meshkiln
