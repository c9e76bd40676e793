#pragma once

#include <cstddef>
#include <memory>

namespace meshkiln::platform {

/// Uninitialised memory, aligned for any scalar, in huge pages if it is large.
/// Throws `std::bad_alloc`.
[[nodiscard]] std::shared_ptr<void> allocate(std::size_t bytes);

/// Tells the system that all of this heap memory is about to be written, so that it can supply the
/// pages in one call, and huge ones where they fit. Only a hint: the contents do not change.
void prepare_pages(void* first, std::size_t bytes);

/// Tells the system that nothing will read these whole pages of a block again, so that it can
/// have them back before the block is freed. Their contents are lost.
void discard_pages(void* first, std::size_t bytes);

/// What `allocate` calls once it has counted the bytes against the running load's limit.
/// Throws `std::bad_alloc`.
[[nodiscard]] std::shared_ptr<void> allocate_from_system(std::size_t bytes);

/// Gives the heap's free pages back to the system. The heap keeps them by thread, so what one
/// thread has freed is otherwise of no use to another.
void trim_heap();

}  // namespace meshkiln::platform
