#pragma once

// Limits and cancelling. A public call makes a `Budget` with `within_budget`. It becomes the
// thread's, `parallel_for` carries it into tasks, and the free functions here act on it. Each of
// them throws `Stopped` once the call is cancelled or past a limit. Without a budget they do
// nothing.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/guard.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/limits.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln {

/// What the threads of one call share: what they have used of its limits, its progress, and the
/// reason why it has to stop. The reason stays here, so it is not lost if `Stopped` is caught.
class Budget {
 public:
  /// As `ProgressCallback`.
  using Progress = std::function<bool(float)>;

  /// How work uses the memory limit. Whether it fits is decided `alone`, which no timing changes.
  enum class Attempt : std::uint8_t {
    /// As the outer budget. Without one, it has the whole limit and any number of threads.
    inherited,
    /// Beside other threads. It leaves a quarter of the limit for their stacks and heaps.
    side_by_side,
    /// `parallel_for` stays on the calling thread.
    alone,
  };

  /// It stops when `outer` does, and shares its count of memory unless that has a higher limit.
  explicit Budget(const Limits& limits, Attempt attempt = Attempt::inherited,
                  Budget* outer = current());
  Budget(const Budget&) = delete;
  Budget& operator=(const Budget&) = delete;
  ~Budget() { *used_ -= reserved_; }

  /// This thread's, or null.
  [[nodiscard]] static Budget* current();

  /// Makes a budget, or none, this thread's for as long as it lives.
  class Entry {
   public:
    explicit Entry(Budget* budget);
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry();

   private:
    Budget* outer_;
    std::uint64_t outer_batch_;
  };

  /// Runs `body` in this budget. If it was stopped, that is the error, whatever `body` returns.
  template <class Body>
  auto run(const Body& body) -> decltype(body()) {
    const Entry entry(this);
    auto result = guarded(body);
    std::optional<Diagnostic> reason = stop_reason();
    // Code that has passed the reason on may have added a location.
    if (!reason || (!result && result.error().code == reason->code)) return result;
    return fail(std::move(*reason));
  }

  /// `progress` must outlive the work, and is told no less than `done`. Not while tasks run.
  void set_progress(const Progress& progress, float done = 0);

  /// From now on each thread counts small blocks in batches, which are not given back, so that
  /// threads which make millions of them do not contend for the counter. Not while tasks run.
  void batch_small_blocks() { batches_ = true; }
  /// Counts this thread's unfinished batch.
  static void end_batch();

  /// Passes on to the outer budget, if the count is shared, a refusal or else what was reserved,
  /// which may stand for a result that lives on.
  void hand_over();

  [[nodiscard]] float done() const { return done_; }
  [[nodiscard]] std::uint64_t used() const { return *used_; }
  /// The most that `count_memory` could be given if no other work ran.
  [[nodiscard]] std::uint64_t room() const;
  [[nodiscard]] bool is_alone() const { return attempt_ == Attempt::alone; }
  /// Whether its owner has chosen the attempt, and so sees to repeating it.
  [[nodiscard]] bool is_attempt() const { return attempt_ != Attempt::inherited; }
  /// Whether it was stopped by the memory limit.
  [[nodiscard]] bool was_refused() const { return refused_; }

  /// Makes each thread throw at its next checkpoint. The first reason stands, and returns true.
  bool stop(const Diagnostic& reason);
  [[nodiscard]] std::optional<Diagnostic> stop_reason() const;

  /// As `platform::allocate`. A block stops counting when it is freed.
  [[nodiscard]] std::shared_ptr<void> allocate(std::size_t bytes);

 private:
  friend void report_progress(float done);
  friend void reserve_memory(std::uint64_t bytes);
  friend std::shared_ptr<void> count_memory(std::uint64_t bytes);
  friend void count_input(std::uint64_t bytes);
  friend void count_derived(std::uint64_t bytes);
  friend void count_decoded(std::uint64_t count, std::uint64_t size);
  friend bool can_derive(std::uint64_t bytes);
  friend void expect_derived(std::uint64_t bytes);

  void ask(float done);
  void take_memory(std::uint64_t bytes);
  [[nodiscard]] std::uint64_t excess(std::uint64_t derived) const;
  [[noreturn]] void refuse(const char* limit, std::uint64_t needed, std::uint64_t allowed);
  [[noreturn]] void unwind() const;

  Budget* outer_;
  bool shares_memory_;
  Attempt attempt_;
  bool batches_ = false;
  std::atomic<bool> stopped_ = false;
  std::atomic<bool> refused_ = false;
  const Progress* progress_ = nullptr;
  std::uint64_t memory_limit_;
  std::uint64_t decoded_limit_;
  /// Shared with blocks, which can outlive the call.
  std::shared_ptr<std::atomic<std::uint64_t>> used_;
  std::atomic<std::uint64_t> reserved_ = 0;
  /// The count, in sixteenths of the limit, past which the heap is trimmed next.
  std::atomic<std::uint64_t> trim_level_ = 8;
  std::atomic<std::uint64_t> input_ = 0;
  std::atomic<std::uint64_t> derived_ = 0;

  std::mutex progress_mutex_;
  float done_ = 0;
  mutable std::mutex reason_mutex_;
  std::optional<Diagnostic> reason_;
};

/// Runs `body` in a budget of its own, within this thread's. No exception gets out.
template <class Body>
auto within_budget(const Limits& limits, const Body& body, const Budget::Progress& progress = {},
                   Budget::Attempt attempt = Budget::Attempt::inherited, float done = 0) {
  return guarded([&] {
    Budget budget(limits, attempt);
    budget.set_progress(progress, done);
    auto result = budget.run(body);
    budget.hand_over();
    return result;
  });
}

/// The same for a `body` whose failure changes nothing. If its threads together pass the memory
/// limit, it runs again on one, unless it is part of work that will.
template <class Body>
auto fit_within(const Limits& limits, const Body& body, const Budget::Progress& progress = {}) {
  if (const Budget* outer = Budget::current(); outer != nullptr && outer->is_attempt()) {
    return within_budget(limits, body, progress);
  }
  return guarded([&] {
    float done = 0;
    {
      Budget budget(limits, Budget::Attempt::side_by_side);
      budget.set_progress(progress);
      auto result = budget.run(body);
      if (!budget.was_refused()) {
        budget.hand_over();
        return result;
      }
      done = budget.done();
    }
    return within_budget(limits, body, progress, Budget::Attempt::alone, done);
  });
}

/// Tells the progress callback what share of the call is done, and asks it whether to go on.
void report_progress(float done);

/// Only asks. A long loop should do so about once a millisecond; `Poller` sees to that.
inline void checkpoint() { report_progress(0); }

// `Limits::memory_bytes`, for memory that is not in a `Buffer`, which counts itself. Call them
// before it is taken.

/// Counts it until the call ends.
void reserve_memory(std::uint64_t bytes);
/// Counts it for as long as the result lives.
[[nodiscard]] std::shared_ptr<void> count_memory(std::uint64_t bytes);

// `Limits::decoded_bytes`. All that a load derives from its input may come to 16 times the input's
// size plus the limit. Call them before the work.

void count_input(std::uint64_t bytes);
/// For input that is converted, copied or read again, which a large file may need much of at once.
void count_derived(std::uint64_t bytes);
/// For a piece that the file does not store, such as an inflated array. It must also fit the limit
/// by itself.
void count_decoded(std::uint64_t count, std::uint64_t size = 1);
/// Whether `count_derived` would pass.
[[nodiscard]] bool can_derive(std::uint64_t bytes);
/// Stops unless it would, but counts nothing. Not while tasks run.
void expect_derived(std::uint64_t bytes);

/// Stops at the largest number, since a file can state counts whose sum does not fit.
[[nodiscard]] constexpr std::uint64_t capped_sum(std::uint64_t a, std::uint64_t b) {
  return b > UINT64_MAX - a ? UINT64_MAX : a + b;
}

/// Keeps a long loop on one thread cancellable and within the memory limit, at the cost of one
/// comparison for most of its turns.
class Poller {
 public:
  /// `interval` is a distance that takes the loop a few milliseconds at most. The progress goes
  /// from `from` to `to` as its position goes from zero to `end`.
  explicit Poller(std::size_t interval, std::size_t end = 0, float from = 0, float to = 0)
      : interval_(interval),
        next_(interval),
        from_(from),
        slope_((to - from) / static_cast<float>(end + 1)) {}

  /// Notes memory that the loop has put into containers. The next poll reserves it.
  void took(std::uint64_t bytes) { unreserved_ += bytes; }

  [[nodiscard]] bool is_due(std::size_t position) const { return position >= next_; }
  void poll(std::size_t position);
  void reach(std::size_t position) {
    if (is_due(position)) poll(position);
  }
  /// For a loop that has no position of its own.
  void add(std::size_t steps) { reach(steps_ += steps); }

 private:
  std::size_t interval_;
  std::size_t next_;
  float from_;
  float slope_;
  std::size_t steps_ = 0;
  std::uint64_t unreserved_ = 0;
};

/// Fails with `limit_exceeded` if `needed` is above `allowed`. `name` is the field of `Limits`.
[[nodiscard]] inline Result<void> check_limit(std::string_view name, std::uint64_t needed,
                                              std::uint64_t allowed) {
  if (needed <= allowed) return {};
  return fail(LimitExceeded{.limit = std::string(name), .needed = needed, .allowed = allowed});
}

}  // namespace meshkiln
