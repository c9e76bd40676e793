#include "core/share_memory.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <set>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"

namespace meshkiln {
namespace {

bool attempt_fits(Budget& own, const Budget& shared,
                  const std::function<void(std::size_t)>& attempt, std::size_t i) {
  const Budget::Entry entry(&own);
  try {
    attempt(i);
  } catch (...) {
    if (!own.was_refused() && !shared.stop_reason()) throw;
  }
  return !own.was_refused();
}

}  // namespace

// An executor's tasks must not wait for each other. So a refusal ends the round: the attempts that
// are running finish, those that were refused are repeated, and the next round takes the rest.
Result<void> share_memory(std::uint64_t memory_bytes, const Executor& executor, std::size_t count,
                          const std::function<void(std::size_t)>& attempt,
                          const std::function<Result<void>(std::size_t)>& finish) {
  const Limits limits{.memory_bytes = memory_bytes};
  Budget shared(limits, Budget::Attempt::inherited, nullptr);
  const auto fits = [&](std::size_t i, Budget::Attempt how) {
    Budget own(limits, how, &shared);
    return attempt_fits(own, shared, attempt, i);
  };
  const auto conclude = [&](std::size_t i) -> Result<void> {
    if (std::optional<Diagnostic> reason = shared.stop_reason()) return fail(std::move(*reason));
    Result<void> finished = finish ? finish(i) : Result<void>();
    if (!finished) shared.stop(finished.error());
    return finished;
  };

  std::atomic<std::size_t> next = 0;
  while (next < count) {
    std::atomic<bool> ending = false;
    std::mutex mutex;
    std::set<std::size_t> refused;
    const auto work = [&](std::size_t /*worker*/) -> Result<void> {
      while (!ending) {
        const std::size_t i = next++;
        if (i >= count) break;
        if (!fits(i, Budget::Attempt::side_by_side)) {
          ending = true;
          const std::scoped_lock lock(mutex);
          refused.insert(i);
        } else if (Result<void> finished = conclude(i); !finished) {
          ending = true;
          return finished;
        }
      }
      return {};
    };
    const std::size_t workers = std::clamp<std::size_t>(executor.concurrency(), 1, count);
    MESHKILN_CHECK(parallel_try(executor, workers, work));
    for (const std::size_t i : refused) {
      fits(i, Budget::Attempt::alone);
      MESHKILN_CHECK(conclude(i));
    }
  }
  return {};
}

}  // namespace meshkiln
