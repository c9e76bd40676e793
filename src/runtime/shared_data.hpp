#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "meshkiln/file_system.hpp"
#include "meshkiln/runtime/pack.hpp"

namespace meshkiln::runtime {

/// As `Pack::open`, and also fails with `pack_damaged` unless it is the shared pack of `id`.
[[nodiscard]] Result<Pack> open_shared_pack(Bytes bytes, const std::string& path,
                                            const ContentId& id);

/// The shared packs that a registry has open, each once. Any thread may call, and waits only for
/// one that is reading the same file.
class SharedData {
 public:
  /// Keeps a shared pack from memory for good.
  void add(const std::shared_ptr<const Pack>& shared);

  /// The shared pack with the data of `entry`, or null if `pack` has that itself. One that is not
  /// open is read from beside `pack`, or else beside `catalog`. Fails with `pack_missing`,
  /// `pack_damaged` or `pack_too_new`, or as reading does.
  [[nodiscard]] Result<std::shared_ptr<const Pack>> of(const Pack& pack, const PackEntry& entry,
                                                       const FileSystem& files,
                                                       const std::string& catalog, bool verify);

 private:
  struct Slot {
    std::mutex mutex;
    std::shared_ptr<const Pack> added;
    std::weak_ptr<const Pack> open;
  };

  Slot& slot_of(const ContentId& id);

  std::mutex mutex_;
  std::map<ContentId, Slot> slots_;
};

}  // namespace meshkiln::runtime
