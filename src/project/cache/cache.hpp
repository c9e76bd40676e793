#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "core/budget.hpp"
#include "project/cache/connection.hpp"
#include "project/output/receipt.hpp"

namespace meshkiln::cache {

/// What another cook says that it made.
struct Record {
  Receipt receipt{};
  BlobId pack{};
  /// One for each of the receipt's shared packs.
  std::vector<BlobId> shared{};
};

/// Receipts and packs by their fingerprints. Nothing fails: trouble looks like a miss, and leaves a
/// warning. Any thread may call. A pack counts against the thread's `Budget`, which can throw.
///
/// A model's fingerprint covers side files that only a load can name. So its entry is also filed as
/// the latest for what is known before a load, and a hit there saves the load too.
class Cache {
 public:
  /// Null if the options name no cache. Fails with `invalid_argument` or `feature_disabled`.
  [[nodiscard]] static Result<std::unique_ptr<Cache>> open(const CacheOptions& options,
                                                           const Limits& limits);

  Cache(std::unique_ptr<Store> store, const CacheOptions& options, const Limits& limits);

  /// By `Receipt::name`, which the entry's inputs then give.
  [[nodiscard]] std::optional<Record> find(const std::string& name);
  /// An entry that has these inputs, but for `files` and `textures`. The caller must compare those.
  [[nodiscard]] std::optional<Record> find_latest(const CookInputs& inputs);

  /// The entry's pack, if it is sound, is the one that the receipt describes, and holds just the
  /// assets that `sidecar` has for it. The shared packs that it needs are then in `shared`.
  [[nodiscard]] std::optional<WrittenPack> fetch(const Record& entry, const Sidecar& sidecar,
                                                 SharedPacks& shared);

  /// Adds the pack in this file, and the shared packs beside it that it needs, unless the cache is
  /// read-only.
  void share(const Receipt& receipt, const std::string& pack_file);
  /// The same, unless the cache has an entry for it.
  void offer(const Receipt& receipt, const std::string& pack_file);

  /// Appends the first trouble, if there was any.
  void add_warning(std::vector<Diagnostic>& warnings) const;

 private:
  /// A shared pack is sent once, however many packs need it.
  struct Upload {
    std::mutex mutex;
    bool tried = false;
    std::optional<BlobId> blob;
  };

  /// The bytes hold their memory against the budget.
  std::optional<Bytes> download(const BlobId& blob);
  std::optional<BlobId> upload(const std::string& file,
                               const std::function<bool(const Bytes&)>& is_sound);
  std::optional<BlobId> upload_shared(const std::string& file, const ContentId& id);
  /// Whether the memory limit leaves room for them. If not, that is the warning.
  bool has_room_for(std::uint64_t bytes);
  std::optional<Record> read_entry(const std::string& key);
  [[nodiscard]] std::string exact_key(const std::string& name) const;
  [[nodiscard]] std::string latest_key(CookInputs inputs) const;

  Connection connection_;
  std::string key_prefix_;
  std::mutex mutex_;
  std::map<ContentId, Upload> uploads_;
};

}  // namespace meshkiln::cache
