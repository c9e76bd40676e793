#ifndef MESHKILN_H
#define MESHKILN_H

// The C API, in C99. docs/c.md introduces it.
//
// - What a function returns through a pointer that is not const is yours: pass it to `mk_free`.
//   All that you reach from it is const, and lives as long as it does. Free in any order.
// - A function fails by returning NULL or false. It then sets `*error`, unless `error` is NULL.
//   That is yours to free too. Success sets it to NULL.
// - Options may be NULL, and a field that is zero means its default. Leave `reserved` zero: later
//   releases put their fields there.
// - Text is UTF-8, and never NULL in a result. Outside Windows, a path is the system's own bytes.
// - Later releases may append to each struct that you get by pointer, and add to each enum.

#include "meshkiln/c/base.h"
#include "meshkiln/c/import.h"
#include "meshkiln/c/runtime.h"
#include "meshkiln/c/scene.h"

#endif
