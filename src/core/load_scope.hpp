#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "meshkiln/result.hpp"

namespace meshkiln {

/// What the threads of one load, save or cook of a source share: its count of memory, and the
/// reason why it has to end.
///
/// Code deep inside a load has no `ReadContext`, so the scope is the thread's, and `parallel_for`
/// carries it into tasks. `platform::allocate` and `checkpoint` throw once the load has been
/// stopped. The reason stays here, so it is not lost if something on the way catches that.
class LoadScope {
 public:
  /// How work uses a limit. Whether it fits is decided `alone`, which no timing can change.
  enum class Attempt : std::uint8_t {
    /// As the outer scope. Without one, it has the whole limit and any number of threads.
    inherited,
    /// Beside other threads. It leaves a quarter of the limit for their stacks and heaps.
    side_by_side,
    /// `parallel_for` stays on the calling thread.
    alone,
  };

  /// It shares the count and the limit of `outer`, unless that is null or has a higher limit.
  explicit LoadScope(std::uint64_t memory_bytes, LoadScope* outer = nullptr,
                     Attempt attempt = Attempt::inherited);
  LoadScope(const LoadScope&) = delete;
  LoadScope& operator=(const LoadScope&) = delete;
  ~LoadScope();

  /// This thread's, or null outside a load.
  [[nodiscard]] static LoadScope* current();

  /// Makes a scope, or none, this thread's for as long as it lives.
  class Entry {
   public:
    explicit Entry(LoadScope* scope);
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry();

   private:
    LoadScope* outer_;
  };

  /// Sets what `checkpoint` asks whether to go on. Not while tasks run.
  void set_poll(std::function<Result<void>()> poll) { poll_ = std::move(poll); }

  /// From now on small blocks are counted in batches, as by `reserve`, so that the threads of a
  /// reader which make millions of them do not contend for the counter. Not while tasks run.
  void batch_small_blocks();

  /// Counts memory until the scope ends. Past the limit it fails, and stops the scope.
  [[nodiscard]] Result<void> reserve(std::uint64_t bytes);

  /// Counts memory for as long as the result lives. Past the limit it stops the scope and throws.
  [[nodiscard]] std::shared_ptr<void> hold(std::uint64_t bytes);

  /// As `platform::allocate`. A block stops counting when it is freed.
  [[nodiscard]] std::shared_ptr<void> allocate(std::size_t bytes);

  /// Passes on to the outer scope, if the count is shared, a refusal or else what was reserved,
  /// which may stand for a result that lives on.
  void hand_over();

  [[nodiscard]] std::uint64_t used() const { return *used_; }
  /// The most that `hold` could be given if no other work ran.
  [[nodiscard]] std::uint64_t room() const;
  [[nodiscard]] bool is_alone() const { return attempt_ == Attempt::alone; }
  /// Whether it was stopped by the memory limit.
  [[nodiscard]] bool was_refused() const { return refused_; }

  /// Throws if the load has been stopped, or the poll fails.
  void checkpoint();

  /// The first reason stands.
  void stop(const Diagnostic& reason);
  [[nodiscard]] std::optional<Diagnostic> stop_reason() const;

 private:
  [[nodiscard]] Result<void> count(std::uint64_t bytes);

  /// Null unless the count is shared.
  LoadScope* outer_;
  std::uint64_t limit_;
  Attempt attempt_;
  /// Shared with blocks, which can outlive the load.
  std::shared_ptr<std::atomic<std::uint64_t>> used_;
  std::atomic<std::uint64_t> reserved_ = 0;
  /// The count, in sixteenths of the limit, past which the heap is trimmed next.
  std::atomic<std::uint64_t> trim_level_ = 8;
  bool batches_ = false;
  std::atomic<bool> refused_ = false;
  std::function<Result<void>()> poll_;
  std::atomic<bool> stopped_ = false;
  mutable std::mutex mutex_;
  std::optional<Diagnostic> reason_;
};

/// Unwinds to `load` if the caller has cancelled it. Outside a load it does nothing. It runs the
/// progress callback, so a long loop should call it about once a millisecond.
void checkpoint();

/// `LoadScope::hold` of this thread's scope, if there is one. For memory that no `Buffer` counts,
/// such as a library's own: call it before that is taken.
[[nodiscard]] std::shared_ptr<void> count_memory(std::uint64_t bytes);

/// Calls `checkpoint` after every so many steps, for work that no loop index measures.
class StepCounter {
 public:
  explicit constexpr StepCounter(std::size_t steps_per_poll) : steps_per_poll_(steps_per_poll) {}

  void add(std::size_t steps) {
    unpolled_ += steps;
    if (unpolled_ < steps_per_poll_) return;
    unpolled_ = 0;
    checkpoint();
  }

 private:
  std::size_t steps_per_poll_;
  std::size_t unpolled_ = 0;
};

}  // namespace meshkiln
