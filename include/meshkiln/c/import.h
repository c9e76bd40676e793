#ifndef MESHKILN_C_IMPORT_H
#define MESHKILN_C_IMPORT_H

// Loading, flattening, processing, posing and saving. `meshkiln::c_runtime` has none of these.

#include "meshkiln/c/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Told the share that is done, from 0 to 1, on any thread but one at a time. False cancels.
typedef bool (*mk_progress)(float done, void* user);

/// What loading, processing and saving have in common.
typedef struct mk_call_options {
  /// A JSON object with any further options, as docs/c.md lists them.
  const char* settings;
  /// Zero means one for each core.
  uint32_t threads;
  /// Fails with the first warning, as an error.
  bool strict;
  mk_progress progress;
  void* user;
  mk_limits limits;
  uint64_t reserved[4];
} mk_call_options;

typedef struct mk_load_options {
  mk_call_options call;
  /// Skips materials, textures and images, and the files they live in.
  bool skip_materials;
  bool skip_clips;
  /// Leaves triangles without normals as they are.
  bool skip_filling_normals;
  /// The code page of names that are not UTF-8, such as "shift_jis".
  const char* encoding;
  /// More folders to look in for textures and material libraries.
  const char* const* search_paths;
  size_t search_path_count;
  /// Folders besides the model's own that side files may lie in.
  const char* const* allowed_roots;
  size_t allowed_root_count;
  uint64_t reserved[8];
} mk_load_options;

/// Reads a model of any supported format. No image is decoded.
MK_API mk_scene* mk_load(const char* path, const mk_load_options* options, mk_error** error);

/// The same from a copy of `data`. `path` need not exist: it names the model, hints at the format
/// and says where side files are.
MK_API mk_scene* mk_load_memory(const void* data, size_t size, const char* path,
                                const mk_load_options* options, mk_error** error);

/// What one vertex holds, in order. The value is its number of floats.
typedef uint32_t mk_flat_layout;
enum { MK_FLAT_POSITION = 3, MK_FLAT_POSITION_UV = 5, MK_FLAT_POSITION_UV_NORMAL = 8 };

typedef struct mk_flat_options {
  mk_load_options load;
  /// As OpenGL expects UVs, instead of from the top left.
  bool uv_origin_bottom_left;
  /// Fails instead of computing normals.
  bool require_authored_normals;
  /// Gives the positions of a georeferenced model relative to `origin`.
  bool local_origin;
  uint64_t reserved[4];
} mk_flat_options;

/// All triangles of a model at rest, in world space.
typedef struct mk_flat_mesh {
  mk_owner* owner;
  const float* vertices;
  size_t vertex_count;
  size_t floats_per_vertex;
  const uint32_t* indices;
  size_t index_count;
  double origin[3];
  const mk_diagnostic* const* warnings;
  size_t warning_count;
} mk_flat_mesh;

MK_API mk_flat_mesh* mk_load_flat(const char* path, mk_flat_layout layout,
                                  const mk_flat_options* options, mk_error** error);
MK_API mk_flat_mesh* mk_load_flat_memory(const void* data, size_t size, const char* path,
                                         mk_flat_layout layout, const mk_flat_options* options,
                                         mk_error** error);

typedef uint32_t mk_generate;
enum { MK_KEEP, MK_FILL, MK_RECOMPUTE };

/// The steps that most programs want, with their defaults. `call.settings` reaches every step.
typedef struct mk_process_options {
  mk_call_options call;
  bool weld;
  bool remove_degenerates;
  bool optimize;
  mk_generate normals;
  mk_generate tangents;
  uint64_t reserved[8];
} mk_process_options;

/// A new scene with the steps applied. It shares the data that they leave alone. Its `lods` and
/// `shapes` are those that this call builds, and saving writes neither.
MK_API mk_scene* mk_process(const mk_scene* scene, const mk_process_options* options,
                            mk_error** error);

/// Where everything in a scene is at one moment.
typedef struct mk_pose {
  mk_owner* owner;
  size_t node_count;
  /// For each node: its transform to the world, and a weight for each morph of its mesh.
  const mk_mat4* world;
  const float* const* morph_weights;
} mk_pose;

/// The pose at `time` seconds into the clip of that index. MK_NONE gives the rest pose.
MK_API mk_pose* mk_pose_at(const mk_scene* scene, uint32_t clip, float time, mk_error** error);

/// The tight box around the posed vertices, hidden ones included.
MK_API bool mk_pose_bounds(const mk_pose* pose, mk_bounds* bounds, mk_error** error);

/// Writes the `width` floats of one channel of one clip at `time`.
MK_API bool mk_sample(const mk_scene* scene, uint32_t clip, uint32_t channel, float time,
                      float* out, size_t capacity, mk_error** error);

typedef struct mk_flatten_options {
  /// Of the same scene. NULL means the rest pose.
  const mk_pose* pose;
  /// Which set becomes `uvs`.
  uint32_t uv_set;
  /// Also takes the nodes that are not visible.
  bool hidden;
  uint32_t threads;
  mk_limits limits;
  uint64_t reserved[4];
} mk_flatten_options;

/// One primitive as one node draws it, with all of that node's instances.
typedef struct mk_flat_part {
  /// Indices in the scene. The material may be MK_NONE.
  uint32_t node, primitive, material;
  /// Says which of the three index lists its range lies in.
  mk_topology topology;
  uint32_t first_index, index_count, first_vertex, vertex_count;
} mk_flat_part;

/// Floats and MK_U32 indices, aligned and without gaps.
typedef struct mk_flat_scene {
  mk_owner* owner;
  mk_stream positions, normals, tangents, uvs, colors;
  mk_stream triangles, lines, points;
  const mk_flat_part* const* parts;
  size_t part_count;
} mk_flat_scene;

/// What a scene draws, in world space: every instance, morphed and skinned.
MK_API mk_flat_scene* mk_flatten(const mk_scene* scene, const mk_flatten_options* options,
                                 mk_error** error);

typedef struct mk_save_options {
  mk_call_options call;
  /// Allows replacing the files that the scene was loaded from, and read-only ones.
  bool force;
  /// Makes glTF small for the web, as `convert --compress` does.
  bool compress;
  uint64_t reserved[8];
} mk_save_options;

typedef struct mk_saved {
  mk_owner* owner;
  /// From `mk_save`: the model, and then its side files.
  const char* const* files;
  size_t file_count;
  /// From `mk_to_glb`.
  const void* data;
  size_t size;
  const mk_diagnostic* const* warnings;
  size_t warning_count;
} mk_saved;

/// Writes GLB, glTF or OBJ, as the extension says. A failure leaves no file behind.
MK_API mk_saved* mk_save(const mk_scene* scene, const char* path, const mk_save_options* options,
                         mk_error** error);

/// The GLB that `mk_save` would write.
MK_API mk_saved* mk_to_glb(const mk_scene* scene, const mk_save_options* options, mk_error** error);

#ifdef __cplusplus
}
#endif

#endif
