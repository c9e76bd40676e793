#pragma once

// A load that runs while its caller goes on. `Registry::load_async` starts one.

#include <functional>
#include <memory>
#include <utility>

#include "meshkiln/api.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/runtime/asset.hpp"

namespace meshkiln::runtime {

struct AsyncOptions {
  /// The load is one task of it. Null means up to a thread for each core. It must live until the
  /// load is done.
  const Executor* executor = nullptr;
  /// Called once, with what `wait` will return: on a thread of the registry, or within the call of
  /// `load_async` or `cancel` that ends the load. It may start other loads, and must neither throw
  /// nor wait for a pending one.
  std::function<void(const Result<Handle<Asset>>&)> on_done{};
};

/// Any thread may call any function. Copies stand for the same load, and keep its asset alive.
/// Without them, the load still runs.
class MESHKILN_API PendingLoad {
 public:
  /// Once this is true, `wait` returns at once.
  [[nodiscard]] bool is_done() const;

  /// Not in a task of the load's executor, which may need that thread.
  [[nodiscard]] Result<Handle<Asset>> wait() const;

  /// Makes the load fail with `cancelled`, without waiting. One that has started stops after the
  /// file that it is reading. Other loads of the same asset go on. False if it is too late.
  bool cancel() const;

 private:
  friend class LoadQueue;
  struct Request;
  explicit PendingLoad(std::shared_ptr<Request> request) : request_(std::move(request)) {}

  std::shared_ptr<Request> request_;
};

/// The same for a known kind of asset.
template <class T>
class Pending : public PendingLoad {
 public:
  [[nodiscard]] Result<Handle<T>> wait() const {
    return PendingLoad::wait().map(
        [](const Handle<Asset>& asset) { return std::static_pointer_cast<const T>(asset); });
  }

 private:
  friend class Registry;
  explicit Pending(PendingLoad load) : PendingLoad(std::move(load)) {}
};

}  // namespace meshkiln::runtime
