#pragma once

/// Marks what a shared build exports; all else is hidden. The API has no variables, so the users of
/// a DLL need no mark, and the same headers serve static libraries.
#if defined(_WIN32) && defined(MESHKILN_BUILDING_DLL)
#define MESHKILN_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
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
