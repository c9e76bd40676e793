#pragma once

#include <sys/stat.h>

#include "core/platform/stamps.hpp"

namespace meshkiln::platform {

[[nodiscard]] FileStamp stamp_from(const struct stat& status);

}  // namespace meshkiln::platform
