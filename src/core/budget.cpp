#include "core/budget.hpp"

#include <algorithm>

#include "core/platform/memory.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln {
namespace {

constexpr std::uint64_t large_block = std::uint64_t{64} << 10;
constexpr std::uint64_t derived_per_input_byte = 16;

// An `Entry` sets both and puts them back, so no call sees what another has left on a thread.
thread_local Budget* current_budget = nullptr;
thread_local std::uint64_t batched_bytes = 0;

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

Budget::Budget(const Limits& limits, Attempt attempt, Budget* outer)
    : outer_(outer),
      shares_memory_(outer != nullptr && outer->memory_limit_ <= limits.memory_bytes),
      attempt_(attempt == Attempt::inherited && outer != nullptr ? outer->attempt_ : attempt),
      memory_limit_(shares_memory_ ? outer->memory_limit_ : limits.memory_bytes),
      decoded_limit_(limits.decoded_bytes),
      used_(shares_memory_ ? outer->used_ : std::make_shared<std::atomic<std::uint64_t>>(0)) {
  if (attempt == Attempt::alone) platform::trim_heap();
  if (outer != nullptr && outer->stopped_) stop(*outer->stop_reason());
}

Budget* Budget::current() { return current_budget; }

Budget::Entry::Entry(Budget* budget)
    : outer_(std::exchange(current_budget, budget)),
      outer_batch_(std::exchange(batched_bytes, 0)) {}

Budget::Entry::~Entry() {
  current_budget = outer_;
  batched_bytes = outer_batch_;
}

void Budget::set_progress(const Progress& progress, float done) {
  progress_ = progress ? &progress : nullptr;
  done_ = done;
}

void Budget::end_batch() {
  if (batched_bytes == 0) return;
  current_budget->take_memory(batched_bytes);
  current_budget->reserved_ += std::exchange(batched_bytes, 0);
}

void Budget::hand_over() {
  if (!shares_memory_) return;
  if (refused_) {
    if (outer_->stop(*stop_reason())) outer_->refused_ = true;
  } else {
    outer_->reserved_ += reserved_.exchange(0);
  }
}

std::uint64_t Budget::room() const {
  return memory_limit_ - (attempt_ == Attempt::side_by_side ? 0 : std::min(memory_limit_, used()));
}

bool Budget::stop(const Diagnostic& reason) {
  const std::scoped_lock lock(reason_mutex_);
  if (reason_) return false;
  reason_ = reason;
  stopped_ = true;
  return true;
}

std::optional<Diagnostic> Budget::stop_reason() const {
  const std::scoped_lock lock(reason_mutex_);
  return reason_;
}

void Budget::unwind() const { throw Stopped(*stop_reason()); }

void Budget::refuse(const char* limit, std::uint64_t needed, std::uint64_t allowed) {
  stop(diagnose(LimitExceeded{limit, needed, allowed}));
  unwind();
}

void Budget::ask(float done) {
  if (outer_ != nullptr && !stopped_) {
    outer_->ask(0);
    if (outer_->stopped_) stop(*outer_->stop_reason());
  }
  if (progress_ == nullptr) return;
  std::unique_lock lock(progress_mutex_, std::try_to_lock);
  // A thread with nothing to report need not wait for the one that is asking just now.
  if (!lock && done > 0) lock.lock();
  if (!lock || stopped_) return;
  done_ = std::max(done_, std::min(done, 1.0f));
  const Entry callers_code(nullptr);
  if (!(*progress_)(done_)) stop(diagnose(Code::cancelled, "the call was cancelled"));
}

void Budget::take_memory(std::uint64_t bytes) {
  if (stopped_) unwind();
  const std::uint64_t allowed =
      memory_limit_ - (attempt_ == Attempt::side_by_side ? memory_limit_ / 4 : 0);
  std::uint64_t before = *used_;
  std::uint64_t needed = 0;
  do {
    needed = capped_sum(before, bytes);
  } while (needed <= allowed && !used_->compare_exchange_weak(before, needed));
  if (needed > allowed) {
    if (stop(diagnose(LimitExceeded{"memory_bytes", needed, allowed}))) refused_ = true;
    unwind();
  }
  if (const std::uint64_t level = needed / (memory_limit_ / 16 + 1); level > trim_level_) {
    // Freed blocks between those that live on can come to a third of the count.
    trim_level_ = level;
    platform::trim_heap();
  }
}

std::shared_ptr<void> Budget::allocate(std::size_t bytes) {
  // A batch is never given back, so only a count that is far from the limit can afford one.
  if (batches_ && bytes < large_block && used() < memory_limit_ / 8) {
    if ((batched_bytes += bytes) >= std::min(large_block, memory_limit_ / 64)) end_batch();
    return platform::allocate_from_system(bytes);
  }
  checkpoint();
  std::shared_ptr<void> held = count_memory(bytes);
  std::shared_ptr<void>& block = static_cast<HeldMemory*>(held.get())->block;
  block = platform::allocate_from_system(bytes);
  return {held, block.get()};
}

std::uint64_t Budget::excess(std::uint64_t derived) const {
  return derived - std::min(derived, input_ * derived_per_input_byte);
}

std::shared_ptr<void> platform::allocate(std::size_t bytes) {
  return current_budget != nullptr ? current_budget->allocate(bytes) : allocate_from_system(bytes);
}

void report_progress(float done) {
  Budget* const budget = current_budget;
  if (budget == nullptr) return;
  budget->ask(done);
  if (budget->stopped_) budget->unwind();
}

void reserve_memory(std::uint64_t bytes) {
  if (current_budget == nullptr || bytes == 0) return;
  current_budget->take_memory(bytes);
  current_budget->reserved_ += bytes;
}

std::shared_ptr<void> count_memory(std::uint64_t bytes) {
  if (current_budget == nullptr) return nullptr;
  auto held = std::make_shared<HeldMemory>();
  held->used = current_budget->used_;
  current_budget->take_memory(bytes);
  held->bytes = bytes;
  return held;
}

void count_input(std::uint64_t bytes) {
  if (current_budget != nullptr) current_budget->input_ += bytes;
}

void count_derived(std::uint64_t bytes) {
  Budget* const budget = current_budget;
  if (budget == nullptr) return;
  // Clamped, so that the total cannot wrap round before it is refused.
  const std::uint64_t total = budget->derived_ += std::min(bytes, std::uint64_t{1} << 50);
  const std::uint64_t allowed = budget->decoded_limit_;
  // How far past the limit the total has got depends on the other threads, so it is not told.
  if (budget->excess(total) > allowed) budget->refuse("decoded_bytes", allowed + 1, allowed);
  checkpoint();
}

void count_decoded(std::uint64_t count, std::uint64_t size) {
  const std::uint64_t bytes = size != 0 && count > UINT64_MAX / size ? UINT64_MAX : count * size;
  if (current_budget != nullptr && bytes > current_budget->decoded_limit_) {
    current_budget->refuse("decoded_bytes", bytes, current_budget->decoded_limit_);
  }
  count_derived(bytes);
}

bool can_derive(std::uint64_t bytes) {
  const Budget* const budget = current_budget;
  return budget == nullptr ||
         budget->excess(capped_sum(budget->derived_, bytes)) <= budget->decoded_limit_;
}

void expect_derived(std::uint64_t bytes) {
  if (can_derive(bytes)) return;
  Budget& budget = *current_budget;
  budget.refuse("decoded_bytes", budget.excess(capped_sum(budget.derived_, bytes)),
                budget.decoded_limit_);
}

void Poller::poll(std::size_t position) {
  next_ = position + interval_;
  reserve_memory(std::exchange(unreserved_, 0));
  report_progress(from_ + slope_ * static_cast<float>(position));
}

}  // namespace meshkiln
