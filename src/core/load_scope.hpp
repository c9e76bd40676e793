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

/// What the threads of one load share: its count of memory, and the reason why it has to end.
///
/// Code deep inside a load has no `ReadContext`, so the scope is the thread's, and `parallel_for`
/// carries it into tasks. `platform::allocate` and `checkpoint` throw once the load has been
/// stopped. The reason stays here, so it is not lost if something on the way catches that.
class LoadScope {
 public:
  explicit LoadScope(std::uint64_t memory_bytes) : allowed_(memory_bytes) {}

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

  /// Counts memory until the load ends. Past the limit it fails, and stops the load.
  [[nodiscard]] Result<void> reserve(std::uint64_t bytes);

  /// As `platform::allocate`. A large block stops counting when it is freed.
  [[nodiscard]] std::shared_ptr<void> allocate(std::size_t bytes);

  /// Throws if the load has been stopped, or the poll fails.
  void checkpoint();

  /// The first reason stands.
  void stop(const Diagnostic& reason);
  [[nodiscard]] std::optional<Diagnostic> stop_reason() const;

 private:
  std::uint64_t allowed_;
  /// Shared with blocks, which can outlive the load.
  std::shared_ptr<std::atomic<std::uint64_t>> used_ =
      std::make_shared<std::atomic<std::uint64_t>>(0);
  std::function<Result<void>()> poll_;
  std::atomic<bool> stopped_ = false;
  mutable std::mutex mutex_;
  std::optional<Diagnostic> reason_;
};

/// Unwinds to `load` if the caller has cancelled it. Outside a load it does nothing. It runs the
/// progress callback, so a long loop should call it about once a millisecond.
void checkpoint();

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
