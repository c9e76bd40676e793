#pragma once

/// Marks what a shared build exports; all else is hidden. Windows builds are static.
#if defined(__GNUC__) && !defined(_WIN32)
#define MESHKILN_API __attribute__((visibility("default")))
#else
#define MESHKILN_API
#endif

/// Marks a function that only failures call, so that the paths to it are small and quick to
/// compile.
#if defined(__GNUC__)
#define MESHKILN_COLD __attribute__((cold))
#else
#define MESHKILN_COLD
#endif
