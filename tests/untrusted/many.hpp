#pragma once

#include <cstdint>

namespace meshkiln::test {

#ifdef NDEBUG
inline constexpr std::uint32_t many = 100'000;
#else
// Unoptimised code under a sanitizer is too slow to tell linear from quadratic by a timeout.
inline constexpr std::uint32_t many = 4000;
#endif

}  // namespace meshkiln::test
