#include "core/load_scope.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "core/limit.hpp"
#include "core/platform/memory.hpp"

namespace meshkiln {
namespace {

constexpr std::uint64_t large_block = std::uint64_t{64} << 10;

thread_local LoadScope* current_scope = nullptr;
thread_local std::uint64_t uncounted_bytes = 0;

struct LoadStopped : std::exception {
  [[nodiscard]] const char* what() const noexcept override { return "the load was stopped"; }
};

struct HeldMemory {
  std::shared_ptr<std::atomic<std::uint64_t>> used;
  std::uint64_t bytes = 0;
  std::shared_ptr<void> block;

  ~HeldMemory() {
    block.reset();
    *used -= bytes;
  }
};

}  // namespace

LoadScope::LoadScope(std::uint64_t memory_bytes, LoadScope* outer, Attempt attempt)
    : outer_(outer != nullptr && outer->limit_ <= memory_bytes ? outer : nullptr),
      limit_(outer_ != nullptr ? outer_->limit_ : memory_bytes),
      attempt_(attempt == Attempt::inherited && outer != nullptr ? outer->attempt_ : attempt),
      used_(outer_ != nullptr ? outer_->used_ : std::make_shared<std::atomic<std::uint64_t>>(0)) {
  if (attempt == Attempt::alone) platform::trim_heap();
  if (outer_ == nullptr) return;
  if (const std::optional<Diagnostic> reason = outer_->stop_reason()) stop(*reason);
}

LoadScope::~LoadScope() { *used_ -= reserved_; }

LoadScope* LoadScope::current() { return current_scope; }

LoadScope::Entry::Entry(LoadScope* scope) : outer_(std::exchange(current_scope, scope)) {}

LoadScope::Entry::~Entry() { current_scope = outer_; }

void LoadScope::batch_small_blocks() {
  batches_ = true;
  uncounted_bytes = 0;
}

Result<void> LoadScope::count(std::uint64_t bytes) {
  const std::uint64_t allowed = attempt_ == Attempt::side_by_side ? limit_ - limit_ / 4 : limit_;
  std::uint64_t before = *used_;
  std::uint64_t needed = 0;
  do {
    needed = before + std::min(bytes, UINT64_MAX - before);
  } while (needed <= allowed && !used_->compare_exchange_weak(before, needed));
  Result<void> fits = check_limit("memory_bytes", needed, allowed);
  if (!fits) {
    refused_ = true;
    stop(fits.error());
  } else if (const std::uint64_t level = needed / (limit_ / 16 + 1); level > trim_level_) {
    // Freed blocks between those that live on can come to a third of the count.
    trim_level_ = level;
    platform::trim_heap();
  }
  return fits;
}

Result<void> LoadScope::reserve(std::uint64_t bytes) {
  return count(bytes).map([&] { reserved_ += bytes; });
}

std::shared_ptr<void> LoadScope::hold(std::uint64_t bytes) {
  auto held = std::make_shared<HeldMemory>();
  held->used = used_;
  if (stopped_ || !count(bytes)) throw LoadStopped();
  held->bytes = bytes;
  return held;
}

std::shared_ptr<void> LoadScope::allocate(std::size_t bytes) {
  // A batch is never given back, so only a count that is far from the limit can afford one.
  if (batches_ && bytes < large_block && used() < limit_ / 8) {
    // The batch shrinks with the limit, and so does what one load can leave to the next.
    const std::uint64_t batch = std::min(large_block, limit_ / 64);
    uncounted_bytes = std::min(uncounted_bytes, batch) + bytes;
    if (uncounted_bytes >= batch && !reserve(std::exchange(uncounted_bytes, 0))) {
      throw LoadStopped();
    }
    return platform::allocate_from_system(bytes);
  }

  checkpoint();
  std::shared_ptr<void> held = hold(bytes);
  std::shared_ptr<void>& block = static_cast<HeldMemory*>(held.get())->block;
  block = platform::allocate_from_system(bytes);
  return {held, block.get()};
}

void LoadScope::hand_over() {
  if (outer_ == nullptr) return;
  if (const std::optional<Diagnostic> reason = refused_ ? stop_reason() : std::nullopt) {
    outer_->refused_ = true;
    outer_->stop(*reason);
  } else {
    outer_->reserved_ += reserved_.exchange(0);
  }
}

std::uint64_t LoadScope::room() const {
  return attempt_ == Attempt::side_by_side ? limit_ : limit_ - std::min(limit_, used());
}

void LoadScope::checkpoint() {
  if (!stopped_ && poll_) {
    if (const Result<void> going = poll_(); !going) stop(going.error());
  }
  if (stopped_) throw LoadStopped();
}

void LoadScope::stop(const Diagnostic& reason) {
  const std::scoped_lock lock(mutex_);
  if (!reason_) reason_ = reason;
  stopped_ = true;
}

std::optional<Diagnostic> LoadScope::stop_reason() const {
  const std::scoped_lock lock(mutex_);
  return reason_;
}

void checkpoint() {
  if (current_scope != nullptr) current_scope->checkpoint();
}

std::shared_ptr<void> count_memory(std::uint64_t bytes) {
  return current_scope != nullptr ? current_scope->hold(bytes) : nullptr;
}

std::shared_ptr<void> platform::allocate(std::size_t bytes) {
  return current_scope != nullptr ? current_scope->allocate(bytes) : allocate_from_system(bytes);
}

}  // namespace meshkiln
