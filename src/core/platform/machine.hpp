#pragma once

#include <cstdint>

namespace meshkiln::platform {

/// The cores that this process may run on. At least 1.
[[nodiscard]] unsigned core_count();

/// The physical memory in bytes, or what a control group or job lets this process have if that is
/// less. `UINT64_MAX` if the system does not tell.
[[nodiscard]] std::uint64_t machine_memory();

/// Whether functions marked `MESHKILN_AVX2` (see simd.hpp) may be called.
[[nodiscard]] bool has_avx2();

[[nodiscard]] bool stderr_is_terminal();

}  // namespace meshkiln::platform
