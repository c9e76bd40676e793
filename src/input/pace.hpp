#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "core/try.hpp"
#include "meshkiln/format.hpp"

namespace meshkiln {

/// Keeps a long loop on one thread cancellable and within `Limits::memory_bytes`, at the cost of
/// one comparison for most of its turns.
class Pace {
 public:
  /// The loop takes the progress from `from` to `to`, as its position goes from zero to `end`.
  /// `interval` is a distance that takes it a few milliseconds at most.
  Pace(ReadContext& context, std::size_t end, std::size_t interval, float from, float to)
      : context_(context),
        interval_(interval),
        from_(from),
        step_((to - from) / static_cast<float>(end + 1)) {}

  /// Counts memory that the loop has put into containers of its own.
  void took(std::uint64_t bytes) { unreported_ += bytes; }

  [[nodiscard]] bool is_due(std::size_t position) const { return position >= next_; }

  /// Fails with `cancelled` or `limit_exceeded`.
  [[nodiscard]] Result<void> report(std::size_t position) {
    next_ = position + interval_;
    MESHKILN_CHECK(context_.reserve(std::exchange(unreported_, 0)));
    return context_.advance(from_ + step_ * static_cast<float>(position));
  }

  [[nodiscard]] Result<void> reach(std::size_t position) {
    return is_due(position) ? report(position) : Result<void>();
  }

 private:
  ReadContext& context_;
  std::size_t interval_;
  float from_;
  float step_;
  std::size_t next_ = 0;
  std::uint64_t unreported_ = 0;
};

}  // namespace meshkiln
