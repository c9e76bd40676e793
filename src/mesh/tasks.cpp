#include "mesh/tasks.hpp"

#include <vector>

#include "core/parallel.hpp"

namespace meshkiln {

void run_sized(const Executor& executor, std::span<const std::size_t> sizes, TaskKind kind,
               const std::function<void(std::size_t)>& task) {
  constexpr std::size_t worth_a_thread = 20'000;
  constexpr std::size_t worth_every_thread = 200'000;

  std::vector<std::size_t> shared;
  std::size_t shared_size = 0;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (kind == TaskKind::parallel && sizes[i] >= worth_every_thread) {
      task(i);
    } else {
      shared.push_back(i);
      shared_size += sizes[i];
    }
  }
  parallel_for(shared_size < worth_a_thread ? serial_executor() : executor, shared.size(),
               [&](std::size_t i) { task(shared[i]); });
}

}  // namespace meshkiln
