#pragma once

#include <functional>
#include <mutex>
#include <set>

#include "project/cache/action_result.hpp"
#include "project/cache/store.hpp"

namespace meshkiln::cache {

/// One cook's use of a store. A fault looks like a miss, the first becomes the warning, and a store
/// that is down or slow is not asked again. Any thread may call.
class Connection {
 public:
  using Clock = std::chrono::steady_clock;

  Connection(std::unique_ptr<Store> store, const CacheOptions& options,
             std::function<Clock::time_point()> now = Clock::now)
      : store_(std::move(store)),
        timeout_(options.timeout),
        now_(std::move(now)),
        writes_(!options.read_only) {}

  [[nodiscard]] bool reads() const;
  [[nodiscard]] bool writes() const;

  /// `key` is any text; the store sees its hash.
  [[nodiscard]] std::optional<ActionResult> get_entry(std::string_view key);
  [[nodiscard]] bool has_entry(std::string_view key);
  void put_entry(std::string_view key, const ActionResult& entry);

  /// Only if the bytes have that size and hash.
  [[nodiscard]] std::optional<Bytes> get_blob(const BlobId& blob);
  /// Empty unless the store has the blob afterwards.
  [[nodiscard]] std::optional<BlobId> put_blob(const Bytes& bytes);

  void note(Fault fault);
  [[nodiscard]] std::optional<Diagnostic> warning() const;

 private:
  /// Empty on a fault. `call` returns an `Answer`.
  template <class Call>
  auto ask(const Call& call) -> std::optional<typename decltype(call())::value_type>;
  /// The same, with the time that it takes held against the store. `call` sets the bytes it moved.
  template <class Call>
  auto ask_timed(const Call& call);

  std::optional<std::string> entry_path(std::string_view key);
  std::optional<Bytes> get(const std::string& path, std::uint64_t most);
  bool has(const std::string& path);
  bool put(const std::string& path, const Bytes& bytes);

  std::unique_ptr<Store> store_;
  std::chrono::milliseconds timeout_;
  std::function<Clock::time_point()> now_;

  mutable std::mutex mutex_;
  bool reads_ = true;
  bool writes_;
  std::optional<Fault> first_fault_;
  /// Blobs that did not arrive whole, and so are sent even if the store says that it has them.
  std::set<std::string> suspect_;
  int in_flight_ = 0;
  std::chrono::nanoseconds delay_{0};
};

}  // namespace meshkiln::cache
