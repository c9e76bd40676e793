#pragma once

#include <cstddef>

namespace meshkiln::platform {

/// Tells the system that all of this heap memory is about to be written, so that it can supply the
/// pages in one call, and huge ones where they fit. Only a hint: the contents do not change.
void prepare_pages(void* first, std::size_t bytes);

/// Tells the system that nothing will read these whole pages from `allocate` again, so that it can
/// have them back before the block is freed. Their contents are lost.
void discard_pages(void* first, std::size_t bytes);

}  // namespace meshkiln::platform
