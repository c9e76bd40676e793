#include "core/platform/file_copy.hpp"

#include <algorithm>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"

namespace meshkiln::platform {
namespace {

/// What one task reads. It is whole huge pages, so that no two threads clear the same one, and
/// little enough for a load to be cancelled promptly.
constexpr std::size_t piece_size = std::size_t{4} << 20;

/// Huge pages are fresh for each file, and so cleared each time. The heap has the pages of the last
/// file at hand, and glibc's keeps more of them once it has seen blocks of this size.
Buffer<std::byte> room_for(std::size_t size) {
  constexpr std::size_t smallest = std::size_t{1} << 20;
  constexpr std::size_t largest = std::size_t{8} << 20;
  if (size < smallest || size > largest) return Buffer<std::byte>(size);
  checkpoint();
  std::shared_ptr<void> counted = count_memory(size);
  return {{::operator new(size),
           [counted = std::move(counted)](void* block) mutable {
             ::operator delete(block);
             counted.reset();
           }},
          size};
}

Failure changed_while_read(const std::string& path) {
  return fail(Code::file_changed, "it changed while it was being read", {.file = path});
}

}  // namespace

Result<Bytes> copy_contents(const OpenFile& file, std::size_t size, const std::string& path,
                            const Executor* executor) {
  Buffer<std::byte> contents = room_for(size);
  const auto read_piece = [&](std::size_t piece) -> Result<void> {
    std::size_t at = piece * piece_size;
    for (const std::size_t end = at + std::min(piece_size, size - at); at < end;) {
      MESHKILN_TRY(const std::size_t got, file.read_at(at, contents.span().subspan(at, end - at)));
      if (got == 0) return changed_while_read(path);
      at += got;
    }
    return {};
  };
  MESHKILN_CHECK(size <= piece_size
                     ? read_piece(0)
                     : parallel_try(executor != nullptr ? *executor : serial_executor(),
                                    (size - 1) / piece_size + 1, read_piece));
  if (file.has_changed()) return changed_while_read(path);
  return std::move(contents).share();
}

}  // namespace meshkiln::platform
