#include "core/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "core/budget.hpp"
#include "core/platform/machine.hpp"

namespace meshkiln {
namespace {

/// Set while this thread runs a task, because executors need not support nested calls.
thread_local bool inside_task = false;

}  // namespace

unsigned ThreadExecutor::concurrency() const {
  return threads_ != 0 ? threads_ : platform::core_count();
}

void ThreadExecutor::run(std::size_t count, const std::function<void(std::size_t)>& task) const {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < count; i = next++) task(i);
  };
  std::vector<std::thread> threads;
  try {
    const std::size_t wanted = std::min<std::size_t>(count, concurrency());
    while (threads.size() + 1 < wanted) threads.emplace_back(work);
  } catch (const std::exception&) {
    // The threads that did start, and this one, do the work.
  }
  work();
  for (std::thread& thread : threads) thread.join();
}

const Executor& serial_executor() {
  static const ThreadExecutor executor(1);
  return executor;
}

const Executor& executor_or_default(const Executor* executor) {
  static const ThreadExecutor built_in;
  return executor != nullptr ? *executor : built_in;
}

void parallel_for(const Executor& executor, std::size_t count,
                  const std::function<void(std::size_t)>& task) {
  Budget* const budget = Budget::current();
  const bool alone = budget != nullptr && budget->is_alone();
  if (count < 2 || inside_task || alone || executor.concurrency() < 2) {
    for (std::size_t i = 0; i < count; ++i) {
      if (i != 0) checkpoint();
      task(i);
    }
    return;
  }
  // An engine's executor may run its other jobs on this thread while it waits.
  const Budget::Entry callers_code(nullptr);
  std::atomic<bool> thrown = false;
  std::exception_ptr exception;
  executor.run(count, [&](std::size_t i) {
    if (thrown) return;
    const bool was_inside = std::exchange(inside_task, true);
    const Budget::Entry entry(budget);
    try {
      checkpoint();
      task(i);
      Budget::end_batch();
    } catch (...) {
      if (!thrown.exchange(true)) exception = std::current_exception();
    }
    inside_task = was_inside;
  });
  if (exception) std::rethrow_exception(exception);
}

Result<void> parallel_try(const Executor& executor, std::size_t count,
                          const std::function<Result<void>(std::size_t)>& task) {
  std::atomic<std::size_t> first_failed = count;
  std::mutex mutex;
  Result<void> outcome;
  parallel_for(executor, count, [&](std::size_t i) {
    if (i > first_failed) return;
    Result<void> result = task(i);
    if (result) return;
    const std::scoped_lock lock(mutex);
    if (i < first_failed) {
      first_failed = i;
      outcome = std::move(result);
    }
  });
  return outcome;
}

void parallel_ranges(const Executor& executor, std::size_t count, std::size_t grain,
                     const std::function<void(std::size_t, std::size_t)>& task) {
  parallel_for(executor, count / grain + (count % grain != 0 ? 1 : 0), [&](std::size_t i) {
    task(i * grain, i * grain + std::min(grain, count - i * grain));
  });
}

}  // namespace meshkiln
