#include "core/platform/file_copy.hpp"

#include <algorithm>

#include "core/buffer.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"

namespace meshkiln::platform {
namespace {

/// What one task reads. It is whole huge pages, so that no two threads clear the same one, and
/// little enough for a load to be cancelled promptly.
constexpr std::size_t piece_size = std::size_t{4} << 20;

Failure changed_while_read(const std::string& path) {
  return fail(Code::file_changed, "it changed while it was being read", {.file = path});
}

}  // namespace

Result<Bytes> copy_contents(const OpenFile& file, std::size_t size, const std::string& path,
                            const Executor* executor) {
  Buffer<std::byte> contents(size);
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
