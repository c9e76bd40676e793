#pragma once

// Hints to the optimiser, in each compiler's own words. None changes a result.

#if defined(__GNUC__)
#define MESHKILN_ALWAYS_INLINE [[gnu::always_inline]]
#define MESHKILN_NEVER_INLINE [[gnu::noinline]]
/// Inlines all that the function calls.
#define MESHKILN_FLATTEN [[gnu::flatten]]
#define MESHKILN_PRAGMA(words) _Pragma(#words)
/// Stands before a loop.
#define MESHKILN_UNROLL(times) MESHKILN_PRAGMA(GCC unroll times)
#elif defined(_MSC_VER) && !defined(__clang__)
#define MESHKILN_ALWAYS_INLINE [[msvc::forceinline]]
#define MESHKILN_NEVER_INLINE [[msvc::noinline]]
#define MESHKILN_FLATTEN [[msvc::flatten]]
#define MESHKILN_UNROLL(times)
#else
#define MESHKILN_ALWAYS_INLINE
#define MESHKILN_NEVER_INLINE
#define MESHKILN_FLATTEN
#define MESHKILN_UNROLL(times)
#endif
