#pragma once

namespace meshkiln::platform {

/// The file that forgets what is written to it.
#ifdef _WIN32
inline constexpr const char* null_device = "NUL";
#else
inline constexpr const char* null_device = "/dev/null";
#endif

}  // namespace meshkiln::platform
