#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "meshkiln/executor.hpp"

namespace meshkiln {

/// Whether a task spreads its own work over the executor.
enum class TaskKind : std::uint8_t { serial, parallel };

/// Calls `task(i)` for each entry of `sizes`, which counts the corners that it works on. Little
/// work starts no thread, and a large parallel task gets the executor to itself.
void run_sized(const Executor& executor, std::span<const std::size_t> sizes, TaskKind kind,
               const std::function<void(std::size_t)>& task);

}  // namespace meshkiln
