#pragma once

#include <cstddef>
#include <cstdint>

#include "core/hints.hpp"

#ifdef _M_X64
#include <xmmintrin.h>
#endif

namespace meshkiln {

/// Asks for the cache line `bytes` after `place`, which need not exist. The processor's own
/// prefetching starts slowly, and stops at each page. GCC drops a call that it has not yet inlined
/// when it finds that the function has no effect.
MESHKILN_ALWAYS_INLINE inline void prefetch(const void* place, std::size_t bytes = 0) {
  [[maybe_unused]] const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(place) + bytes;
#if defined(__GNUC__) || defined(__clang__)
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not be moved out of its array.
  __builtin_prefetch(reinterpret_cast<const void*>(address));
#elif defined(_M_X64)
  _mm_prefetch(reinterpret_cast<const char*>(address), _MM_HINT_T0);
#endif
}

}  // namespace meshkiln
