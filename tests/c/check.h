#ifndef MESHKILN_TESTS_CHECK_H
#define MESHKILN_TESTS_CHECK_H

// Checks for the tests in C. The first that fails ends the program.

#include <math.h>
#include <meshkiln/meshkiln.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static mk_error* error;

static inline void check_at(bool holds, const char* what, const char* file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: failed: %s\n%s\n", file, line, what, error ? error->text : "");
  exit(1);
}

static inline bool same_text(const char* a, const char* b) { return strcmp(a, b) == 0; }
static inline bool is_close(float a, float b) { return fabsf(a - b) < 1e-3f; }

/// Whether the last call left an error with this code and a hint. Frees it.
static inline bool took_error(const char* code) {
  if (!error || !same_text(error->code, code) || !*error->message || !*error->hint) return false;
  mk_free(error);
  error = NULL;
  return true;
}

#define CHECK(condition) check_at((condition), #condition, __FILE__, __LINE__)
/// `call` passes `&error`.
#define CHECK_FAILS(call, code) CHECK(!(call) && took_error(code))
#define CHECK_REFUSED(call) CHECK_FAILS(call, "invalid-argument")

#endif
