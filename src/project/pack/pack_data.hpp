#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "project/pack/pack_writer.hpp"

namespace meshkiln {

/// The blobs of a pack while it is being made. They follow a table of contents whose size is known
/// last, so they cannot go straight to their place. Instead, whenever enough have gathered, they
/// move to a temporary file, and a mapping of that stands for them.
class PackData {
 public:
  /// `job` must outlive it.
  PackData(std::size_t asset_count, const PackJob& job);

  /// Takes the data of the asset at `index`. Any thread may call, in any order. Fails with
  /// `write_failed` or `read_failed`.
  [[nodiscard]] Result<void> add(std::size_t index, std::vector<Bytes> pieces);

  /// A pack of the data alone, once all assets are added.
  [[nodiscard]] WrittenPack take();

 private:
  struct Leftovers;

  Result<void> move_to_file();

  const std::string& target_;
  std::uint64_t most_held_;
  std::mutex mutex_;
  /// By asset, until those before it are there.
  std::vector<std::optional<std::vector<Bytes>>> waiting_;
  std::size_t next_ = 0;
  std::shared_ptr<Leftovers> leftovers_;
  /// The data so far is `mapped_`, and then `held_`.
  std::vector<Bytes> mapped_;
  std::vector<Bytes> held_;
  std::uint64_t held_size_ = 0;
};

}  // namespace meshkiln
