#ifndef MESHKILN_C_BASE_H
#define MESHKILN_C_BASE_H

// Ownership, errors, numbers and streams. meshkiln.h has the rules for every function.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(MK_BUILDING)
#define MK_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define MK_API __attribute__((visibility("default")))
#else
#define MK_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/// An index that names nothing.
#define MK_NONE 0xFFFFFFFFu

/// The first member of each struct that a function can hand over. It is meshkiln's own.
typedef struct mk_owner mk_owner;

/// Frees what a function has returned, with all that is reached from it. NULL is allowed.
MK_API void mk_free(void* object);

/// The library's version, such as "1.2.3".
MK_API const char* mk_version(void);

/// A place in the input.
typedef struct mk_location {
  const char* file;
  /// Counted from 1. Zero means none.
  uint64_t line;
  /// Bytes from the start of the file, or -1.
  int64_t offset;
  /// A JSON pointer, such as "/meshes/0", or empty.
  const char* pointer;
} mk_location;

/// An error or a warning.
typedef struct mk_diagnostic {
  mk_owner* owner;
  /// A stable name, such as "file-not-found". docs/errors.md lists them.
  const char* code;
  /// What was found, what would have been accepted, and what to do about it.
  const char* message;
  const char* expected;
  const char* hint;
  mk_location location;
  /// The facts, as a JSON object.
  const char* detail;
  /// How many occurrences a warning stands for.
  uint64_t count;
  /// All of it, as the command prints it.
  const char* text;
} mk_diagnostic;

typedef mk_diagnostic mk_error;

typedef struct mk_vec2 {
  float x, y;
} mk_vec2;

typedef struct mk_vec3 {
  float x, y, z;
} mk_vec3;

typedef struct mk_vec4 {
  float x, y, z, w;
} mk_vec4;

/// Column-major, for column vectors: `m[12]` to `m[14]` translate.
typedef struct mk_mat4 {
  float m[16];
} mk_mat4;

/// Scales, then rotates by a quaternion, then translates.
typedef struct mk_transform {
  mk_vec3 translation;
  mk_vec4 rotation;
  mk_vec3 scale;
} mk_transform;

/// It is empty if `low.x` is above `high.x`.
typedef struct mk_bounds {
  mk_vec3 low, high;
} mk_bounds;

typedef uint32_t mk_component_type;
enum { MK_I8, MK_U8, MK_I16, MK_U16, MK_U32, MK_F32 };

/// `count` elements, `stride` bytes apart, as the file or pack stores them. They may be unaligned.
/// An absent stream is all zero.
typedef struct mk_stream {
  const void* data;
  size_t count;
  size_t stride;
  mk_component_type type;
  /// In each element: 1 to 16.
  uint32_t components;
  /// Integers stand for 0 to 1, or for -1 to 1 if signed.
  bool normalized;
} mk_stream;

/// Copies a stream of any type into `out`, which has room for `capacity` floats, with `components`
/// for each element. Those that the stream lacks become 0, but a fourth becomes 1.
MK_API bool mk_read_floats(const mk_stream* stream, uint32_t components, float* out,
                           size_t capacity, mk_error** error);

/// The same for indices, joints and other unsigned integers, with the stream's own components.
MK_API bool mk_read_integers(const mk_stream* stream, uint32_t* out, size_t capacity,
                             mk_error** error);

/// Sizes past which a file is refused. docs/untrusted-input.md gives the defaults.
typedef struct mk_limits {
  uint64_t file_bytes;
  uint64_t memory_bytes;
  uint64_t decoded_bytes;
  uint64_t elements;
  uint64_t nodes;
  uint64_t depth;
  uint64_t instances;
  uint64_t nesting;
  uint64_t keys;
  uint64_t image_side;
  uint64_t reserved[6];
} mk_limits;

#ifdef __cplusplus
}
#endif

#endif
