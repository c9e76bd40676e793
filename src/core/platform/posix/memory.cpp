#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "core/platform/memory.hpp"

namespace meshkiln::platform {
namespace {

// Builds with assertions use the heap, because a sanitizer cannot see overruns in a mapping.
#if defined(MADV_HUGEPAGE) && defined(NDEBUG)
constexpr std::size_t huge_page = std::size_t{2} << 20;

std::shared_ptr<void> allocate_huge(std::size_t bytes) {
  if (bytes < huge_page) return nullptr;
  // A last page that would be mostly empty stays small.
  const std::size_t advised = (bytes + huge_page * 3 / 4) / huge_page * huge_page;
  const std::size_t reserved = std::max(bytes, advised) + huge_page;
  void* base = mmap(nullptr, reserved, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (base == MAP_FAILED) throw std::bad_alloc();
  void* aligned = static_cast<char*>(base) + (-reinterpret_cast<std::uintptr_t>(base) % huge_page);
  madvise(aligned, advised, MADV_HUGEPAGE);
  return {aligned, [base, reserved](void*) { munmap(base, reserved); }};
}
#else
std::shared_ptr<void> allocate_huge(std::size_t /*bytes*/) { return nullptr; }
#endif

}  // namespace

std::shared_ptr<void> allocate_from_system(std::size_t bytes) {
  if (std::shared_ptr<void> memory = allocate_huge(bytes)) return memory;
  void* memory = std::malloc(bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return {memory, &std::free};
}

void trim_heap() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace meshkiln::platform
