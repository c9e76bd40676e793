#pragma once

// A file that a load has read from the disk is that load's alone. So its memory need not stay
// whole: a reader can give back what it has parsed, and a scene can let go of what it does not use.

#include <atomic>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "meshkiln/bytes.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/scene.hpp"

namespace meshkiln {

/// The same bytes, known from now on as a private copy if they are enough to matter. They must be
/// in memory of this process that nothing else refers to.
[[nodiscard]] Bytes as_private_copy(Bytes file);

/// Lets `SpentText` work on a private copy. Only for a built-in reader: a caller's own may pass the
/// file to one of those and then look at it again.
void allow_spending(const Bytes& file);

/// Gives the memory of a file back while it is being parsed, in whole huge pages.
class SpentText {
 public:
  /// Does nothing unless `allow_spending` was called on `file`, and `text` lies within it.
  SpentText(const Bytes& file, std::string_view text);

  [[nodiscard]] bool is_active() const { return !unspent_.empty(); }

  /// Nothing will read this part of the text again. Parts must not overlap. Several threads may
  /// call at once.
  void add(std::string_view part);

 private:
  /// The whole pages within the text.
  std::span<std::byte> pages_;
  /// The bytes of each that are still needed.
  std::vector<std::atomic<std::size_t>> unspent_;
};

/// Where the scene uses less than half of a private copy, moves that part to memory of its own.
/// Arrays that shared bytes still do.
void unpin_private_copies(Scene& scene, const Executor& executor);

}  // namespace meshkiln
