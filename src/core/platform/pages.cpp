#include "core/platform/memory.hpp"

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

#include <memory>

namespace meshkiln::platform {

#if defined(MADV_HUGEPAGE) && defined(MADV_POPULATE_WRITE)

void prepare_pages(void* first, std::size_t bytes) {
  const auto advise_whole_pages = [&](std::size_t page, int advice) {
    void* start = first;
    std::size_t size = bytes;
    if (std::align(page, page, start, size) != nullptr) madvise(start, size / page * page, advice);
  };
  advise_whole_pages(std::size_t{2} << 20, MADV_HUGEPAGE);
  advise_whole_pages(static_cast<std::size_t>(sysconf(_SC_PAGESIZE)), MADV_POPULATE_WRITE);
}

#else

void prepare_pages(void* /*first*/, std::size_t /*bytes*/) {}

#endif

#ifdef __linux__

void discard_pages(void* first, std::size_t bytes) { madvise(first, bytes, MADV_DONTNEED); }

#else

void discard_pages(void* /*first*/, std::size_t /*bytes*/) {}

#endif

}  // namespace meshkiln::platform
