#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "core/budget.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln {

/// Calls `attempt(i)` and then `finish(i)` for each i below `count`, in parallel, with one memory
/// limit for all attempts together. Each has a `Budget` of its own.
///
/// An attempt that is refused memory is repeated on one thread while no other runs, and only that
/// outcome stands. So it must be safe to repeat, and hold no counted memory once it returns. What a
/// refusal throws ends only that attempt.
///
/// `finish` may be empty. Once one has failed, all attempts stop, and its error is the result.
[[nodiscard]] Result<void> share_memory(
    std::uint64_t memory_bytes, const Executor& executor, std::size_t count,
    const std::function<void(std::size_t)>& attempt,
    const std::function<Result<void>(std::size_t)>& finish = {});

}  // namespace meshkiln
