#pragma once

// One set of vector operations, in `meshkiln::simd`, for AVX2 and for NEON. simd/avx2.hpp has their
// contracts. The build targets the baseline of its architecture, so a function that uses them is
// marked MESHKILN_SIMD and is called only if `platform::has_simd()`. Keep a scalar twin that a test
// compares it with. Only the files that hold such functions include this header.

// Before release 19, clang-cl declares only the instructions that the whole build may use.
#if defined(_MSC_VER) && defined(__clang__) && __clang_major__ < 19 && defined(_M_X64)
#define MESHKILN_HAS_SIMD 0
#elif defined(__aarch64__) || defined(_M_ARM64) || defined(_M_ARM64EC)
#define MESHKILN_HAS_SIMD 1
#define MESHKILN_NEON
#include "core/simd/neon.hpp"
#elif defined(__x86_64__) || defined(_M_X64)
#define MESHKILN_HAS_SIMD 1
#define MESHKILN_AVX2
#include "core/simd/avx2.hpp"
#else
#define MESHKILN_HAS_SIMD 0
#endif
