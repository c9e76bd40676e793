#include "core/platform/memory.hpp"

#include <cstdlib>
#include <new>

namespace meshkiln::platform {

// Large pages need a privilege that accounts do not have by default.
std::shared_ptr<void> allocate_from_system(std::size_t bytes) {
  void* memory = std::malloc(bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return {memory, &std::free};
}

// All threads share the process's heap.
void trim_heap() {}

}  // namespace meshkiln::platform
