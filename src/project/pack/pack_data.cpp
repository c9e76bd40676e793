#include "project/pack/pack_data.hpp"

#include <algorithm>
#include <iterator>

#include "core/platform/entries.hpp"
#include "core/platform/files.hpp"
#include "core/platform/shared.hpp"
#include "core/try.hpp"

namespace meshkiln {

/// Temporary files that are still there. Windows deletes none while it is mapped.
struct PackData::Leftovers {
  std::vector<std::string> paths;

  ~Leftovers() {
    for (const std::string& path : paths) platform::remove_entry(path);
  }
};

// What goes through a file is written twice, so a pack of the usual size stays in memory.
PackData::PackData(std::size_t asset_count, const PackJob& job)
    : target_(job.target),
      most_held_(std::clamp<std::uint64_t>(job.limits.memory_bytes / 16,
                                           platform::smallest_mapped_file, 256 << 20)),
      waiting_(asset_count),
      leftovers_(std::make_shared<Leftovers>()) {}

Result<void> PackData::add(std::size_t index, std::vector<Bytes> pieces) {
  const std::scoped_lock lock(mutex_);
  waiting_[index] = std::move(pieces);
  for (; next_ < waiting_.size() && waiting_[next_]; ++next_) {
    for (Bytes& piece : *waiting_[next_]) {
      held_size_ += piece.size();
      held_.push_back(std::move(piece));
    }
    waiting_[next_].reset();
  }
  const bool more_to_come = next_ < waiting_.size();
  if (target_.empty() || held_size_ < most_held_ || !more_to_come) return {};
  return move_to_file();
}

Result<void> PackData::move_to_file() {
  MESHKILN_TRY(const std::string path, platform::write_temporary(target_, held_));
  leftovers_->paths.push_back(path);
  MESHKILN_TRY(Bytes mapped, platform::read_file(path, true));
  if (platform::remove_entry(path)) leftovers_->paths.pop_back();
  mapped_.push_back(std::move(mapped));
  held_.clear();
  held_size_ = 0;
  return {};
}

WrittenPack PackData::take() {
  WrittenPack pack{.backing = std::move(leftovers_), .pieces = std::move(mapped_)};
  std::ranges::move(held_, std::back_inserter(pack.pieces));
  return pack;
}

}  // namespace meshkiln
