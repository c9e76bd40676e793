#include "core/platform/mapping.hpp"

#ifndef _WIN32
#include <sys/mman.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <memory>

namespace meshkiln::platform {

bool is_mapped(const Bytes& bytes) { return std::get_deleter<Unmap>(bytes.owner()) != nullptr; }

#ifndef _WIN32

void Unmap::operator()(void* start) const { munmap(start, size); }

void release_pages(const Bytes& bytes) {
  if (!is_mapped(bytes)) return;
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  void* start = const_cast<std::byte*>(bytes.data());
  std::size_t size = bytes.size();
  if (std::align(page, page, start, size) != nullptr)
    madvise(start, size / page * page, MADV_DONTNEED);
}

#else

void release_pages(const Bytes& /*bytes*/) {}

#endif

bool for_each_part(const Bytes& bytes,
                   const std::function<bool(std::span<const std::byte>)>& visit) {
  constexpr std::size_t part_size = std::size_t{2} << 20;
  for (std::size_t at = 0; at < bytes.size(); at += part_size) {
    const Bytes part = bytes.slice(at, std::min(part_size, bytes.size() - at));
    if (!visit(part.span())) return false;
    release_pages(part);
  }
  return true;
}

}  // namespace meshkiln::platform
