#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "meshkiln/runtime/pending.hpp"

namespace meshkiln::runtime {

/// Hands loads to executors, in the order in which they come. `Executor::run` returns only when its
/// task is done, so a thread has to wait in it for each load: at most `concurrency()` of them for
/// one executor, and none while there is nothing to load. Any thread may call.
class LoadQueue {
 public:
  /// It does not throw, and should give up once `cancelled` is set.
  using Job = std::function<Result<Handle<Asset>>(const std::atomic<bool>& cancelled)>;

  LoadQueue();
  LoadQueue(const LoadQueue&) = delete;
  LoadQueue& operator=(const LoadQueue&) = delete;
  /// Cancels all loads, and waits for those that have started.
  ~LoadQueue();

  [[nodiscard]] PendingLoad start(Job job, AsyncOptions options);
  /// A load that needs no work.
  [[nodiscard]] static PendingLoad finished(Handle<Asset> asset, AsyncOptions options);

 private:
  using Request = std::shared_ptr<PendingLoad::Request>;
  struct Lanes;
  /// Its threads share this, since `on_done` may drop the last copy of the registry.
  std::shared_ptr<Lanes> lanes_;
};

[[nodiscard]] Failure cancelled_load();

}  // namespace meshkiln::runtime
