#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "meshkiln/bytes.hpp"

namespace meshkiln::platform {

/// The deleter of a read-only mapping of a file, by which such a mapping is known.
struct Unmap {
  std::size_t size;
  void operator()(void* start) const;
};

/// Whether `bytes` lie in such a mapping.
[[nodiscard]] bool is_mapped(const Bytes& bytes);

/// If they do, gives their pages back now. They stay readable. Unmapping
/// costs as much for each page, and only this way can threads share the work.
void release_pages(const Bytes& bytes);

/// Calls `visit` on consecutive parts of `bytes` and releases the pages of each afterwards, so that
/// a pass over a mapped file keeps little of it in memory. Stops, and returns false, when `visit`
/// does.
bool for_each_part(const Bytes& bytes,
                   const std::function<bool(std::span<const std::byte>)>& visit);

}  // namespace meshkiln::platform
