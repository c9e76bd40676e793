#include "runtime/load_queue.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "core/guard.hpp"
#include "core/parallel.hpp"

namespace meshkiln::runtime {

Failure cancelled_load() {
  Failure failure = fail(Code::cancelled, "the load was cancelled");
  failure.value().expected = "a load that is left to finish";
  return failure;
}

struct PendingLoad::Request {
  /// Whoever gets true has `job` and `options` to itself, and must call `finish`.
  bool take() { return !taken.exchange(true); }

  void run() {
    finish(guarded([&] {
      Result<Handle<Asset>> outcome = cancelled_load();
      executor_or_default(options.executor).run(1, [&](std::size_t /*only*/) {
        outcome = job(cancelled);
      });
      return outcome;
    }));
  }

  void finish(Result<Handle<Asset>> outcome) {
    {
      const std::scoped_lock lock(mutex);
      result = cancelled ? Result<Handle<Asset>>(cancelled_load()) : outcome;
    }
    // A load that was cancelled keeps nothing alive.
    outcome = Handle<Asset>();
    if (options.on_done) options.on_done(*result);
    job = nullptr;
    options = {};
    const std::scoped_lock lock(mutex);
    done = true;
    ended.notify_all();
  }

  LoadQueue::Job job{};
  AsyncOptions options{};
  std::atomic<bool> taken = false;
  std::atomic<bool> cancelled = false;

  std::mutex mutex{};
  std::condition_variable ended{};
  /// Set once, before `on_done` is called.
  std::optional<Result<Handle<Asset>>> result{};
  bool done = false;
};

bool PendingLoad::is_done() const {
  const std::scoped_lock lock(request_->mutex);
  return request_->done;
}

Result<Handle<Asset>> PendingLoad::wait() const {
  std::unique_lock lock(request_->mutex);
  request_->ended.wait(lock, [&] { return request_->done; });
  return guarded([&] { return *request_->result; });
}

bool PendingLoad::cancel() const {
  // `on_done` may destroy this object.
  const std::shared_ptr<Request> request = request_;
  {
    const std::scoped_lock lock(request->mutex);
    if (request->result) return request->cancelled;
    request->cancelled = true;
  }
  if (request->take()) request->finish(cancelled_load());
  return true;
}

struct LoadQueue::Lanes {
  struct Lane {
    std::deque<Request> waiting{};
    unsigned threads = 0;
  };
  struct Feeder {
    std::thread thread{};
    /// What it is running. The executor may be gone once that is done.
    std::weak_ptr<PendingLoad::Request> request{};
    bool has_ended = false;
  };

  /// Null when the feeder is to end.
  Request next(const Executor* executor, Feeder& feeder) {
    const std::scoped_lock lock(mutex);
    Lane& lane = by_executor.at(executor);
    if (lane.waiting.empty()) {
      if (--lane.threads == 0) by_executor.erase(executor);
      feeder.has_ended = true;
      return nullptr;
    }
    Request request = std::move(lane.waiting.front());
    lane.waiting.pop_front();
    feeder.request = request;
    return request;
  }

  void feed(const Executor* executor, Feeder& feeder) {
    while (const Request request = next(executor, feeder)) {
      if (request->take()) request->run();
    }
  }

  /// Under the mutex, which those threads take no more.
  void join_ended() {
    feeders.remove_if([](Feeder& feeder) {
      if (feeder.has_ended && feeder.thread.joinable()) feeder.thread.join();
      return feeder.has_ended;
    });
  }

  std::mutex mutex{};
  std::map<const Executor*, Lane> by_executor{};
  std::list<Feeder> feeders{};
};

LoadQueue::LoadQueue() : lanes_(std::make_shared<Lanes>()) {}

LoadQueue::~LoadQueue() {
  std::vector<Request> requests;
  {
    const std::scoped_lock lock(lanes_->mutex);
    for (auto& item : lanes_->by_executor) {
      for (Request& request : std::exchange(item.second.waiting, {}))
        requests.push_back(std::move(request));
    }
    for (const Lanes::Feeder& feeder : lanes_->feeders) requests.push_back(feeder.request.lock());
  }
  for (Request& request : requests) {
    if (request) PendingLoad(std::move(request)).cancel();
  }
  for (Lanes::Feeder& feeder : lanes_->feeders) {
    if (feeder.thread.get_id() == std::this_thread::get_id()) feeder.thread.detach();
    if (feeder.thread.joinable()) feeder.thread.join();
  }
}

PendingLoad LoadQueue::start(Job job, AsyncOptions options) {
  const Executor* executor = &executor_or_default(options.executor);
  const unsigned most_threads = std::max(executor->concurrency(), 1U);
  const auto request = std::make_shared<PendingLoad::Request>();
  request->job = std::move(job);
  request->options = std::move(options);

  const Result<void> queued = guarded([&]() -> Result<void> {
    const std::scoped_lock lock(lanes_->mutex);
    lanes_->join_ended();
    Lanes::Lane& lane = lanes_->by_executor[executor];
    if (lane.threads < most_threads) {
      // It counts as ended if its thread cannot be started.
      Lanes::Feeder& feeder = lanes_->feeders.emplace_back(Lanes::Feeder{.has_ended = true});
      feeder.thread =
          std::thread([lanes = lanes_, executor, &feeder] { lanes->feed(executor, feeder); });
      feeder.has_ended = false;
      ++lane.threads;
    }
    lane.waiting.push_back(request);
    return {};
  });
  if (!queued && request->take()) request->finish(fail(queued.error()));
  return PendingLoad(request);
}

PendingLoad LoadQueue::finished(Handle<Asset> asset, AsyncOptions options) {
  const auto request = std::make_shared<PendingLoad::Request>();
  request->options = std::move(options);
  request->take();
  request->finish(std::move(asset));
  return PendingLoad(request);
}

}  // namespace meshkiln::runtime
