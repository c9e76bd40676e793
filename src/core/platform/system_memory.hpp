#pragma once

#include <cstddef>
#include <memory>

namespace meshkiln::platform {

/// What `allocate` calls once it has counted the bytes against the running load's limit.
/// Throws `std::bad_alloc`.
[[nodiscard]] std::shared_ptr<void> allocate_from_system(std::size_t bytes);

/// Gives the heap's free pages back to the system. The heap keeps them by thread, so what one
/// thread has freed is otherwise of no use to another.
void trim_heap();

}  // namespace meshkiln::platform
