#ifndef MESHKILN_C_RUNTIME_H
#define MESHKILN_C_RUNTIME_H

// For games: cooked assets by GUID, and instances that animate. Fields mean what those of the same
// names do in C++ (docs/runtime.md). Assets never change, and their data is not copied.

#include "meshkiln/c/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

/// A UUID, with its bytes in the order in which they are printed.
typedef struct mk_guid {
  uint8_t bytes[16];
} mk_guid;

/// Both use the 8-4-4-4-12 form. It takes 37 characters, with its terminator.
MK_API bool mk_parse_guid(const char* text, mk_guid* guid, mk_error** error);
MK_API bool mk_print_guid(const mk_guid* guid, char* out, size_t capacity, mk_error** error);

typedef struct mk_asset_info {
  mk_guid guid;
  /// Such as "mesh:Door".
  const char* key;
  const char* name;
  const char* extras;
  /// Unless it is zero, assets with the same one have the same data, to be uploaded once.
  uint64_t content[2];
} mk_asset_info;

typedef struct mk_mip {
  uint32_t width, height;
  const void* data;
  size_t size;
} mk_mip;

typedef uint32_t mk_texture_format;
enum {
  MK_RGBA8,
  MK_BC1,
  MK_BC3,
  MK_BC4,
  MK_BC5,
  MK_KTX2,
  MK_BC7,
  MK_ASTC_4X4,
  MK_ASTC_5X5,
  MK_ASTC_6X6,
  MK_ASTC_8X8,
  MK_ASTC_10X10,
  MK_ASTC_12X12
};

/// The swizzle to sample with: (r, g, b, a), (r, r, r, 1), (r, g, 0, 1) or (r, a, 0, 1).
typedef uint32_t mk_swizzle;
enum { MK_SWIZZLE_RGBA, MK_SWIZZLE_GREY, MK_SWIZZLE_RG, MK_SWIZZLE_RA };

typedef struct mk_texture_asset {
  mk_owner* owner;
  mk_asset_info info;
  mk_texture_format format;
  mk_swizzle channels;
  bool srgb;
  /// It stands in for an image that could not be decoded.
  bool placeholder;
  uint32_t vulkan_format, gl_internal_format;
  /// The largest first.
  const mk_mip* const* mips;
  size_t mip_count;
} mk_texture_asset;

typedef struct mk_material_texture {
  mk_texture_slot slot;
  const mk_texture_asset* texture;
  mk_sampler sampler;
  uint32_t uv_set;
  mk_uv_transform transform;
  float strength;
} mk_material_texture;

typedef uint32_t mk_pass;
enum { MK_PASS_OPAQUE, MK_PASS_MASK, MK_PASS_BLEND, MK_PASS_TRANSMISSION };

typedef struct mk_material_asset {
  mk_owner* owner;
  mk_asset_info info;
  mk_pass pass;
  /// The factors and flags alone.
  const mk_material* values;
  const mk_material_texture* const* textures;
  size_t texture_count;
} mk_material_asset;

typedef uint32_t mk_encoding;
enum {
  MK_FLOAT32,
  MK_FLOAT16,
  MK_UNORM8,
  MK_SNORM8,
  MK_UNORM16,
  MK_SNORM16,
  MK_UINT8,
  MK_UINT16,
  MK_UINT32
};

/// How a shader undoes quantisation. docs/compression.md has the code.
typedef uint32_t mk_mapping;
enum { MK_MAP_DIRECT, MK_MAP_BOUNDS, MK_MAP_OCTAHEDRAL, MK_MAP_SIGNED_OCTAHEDRAL };

typedef struct mk_vertex_attribute {
  mk_semantic semantic;
  uint32_t set;
  const char* name;
  /// Bytes from the start of the vertex.
  uint32_t offset;
  mk_encoding encoding;
  uint32_t components;
  uint32_t vulkan_format, gl_type;
  mk_mapping mapping;
  /// For MK_MAP_BOUNDS: the value is `bounds_offset + bounds_scale * v`.
  mk_vec3 bounds_offset, bounds_scale;
} mk_vertex_attribute;

/// Laid out as shaders read it, so it never grows.
typedef struct mk_meshlet {
  uint32_t first_vertex, first_corner, vertex_count, triangle_count;
  mk_vec3 center;
  float radius;
  mk_vec3 cone_apex;
  float cone_cutoff;
  mk_vec3 cone_axis;
  float padding;
} mk_meshlet;

/// A range of a mesh's indices, to be drawn with a base vertex of zero.
typedef struct mk_submesh {
  mk_topology topology;
  uint32_t first_index, index_count, first_vertex, vertex_count;
  /// Its material slot, and the mesh's own choice for that, which is never NULL.
  uint32_t slot;
  const mk_material_asset* material;
  const mk_meshlet* meshlets;
  size_t meshlet_count;
} mk_submesh;

typedef struct mk_mesh_lod {
  float error;
  /// As many as the mesh's `submesh_count`.
  const mk_submesh* const* submeshes;
} mk_mesh_lod;

typedef struct mk_mesh_asset {
  mk_owner* owner;
  mk_asset_info info;
  /// `vertex_count * stride` bytes, ready for the GPU.
  const void* vertices;
  uint32_t vertex_count, stride;
  const mk_vertex_attribute* const* attributes;
  size_t attribute_count;
  /// MK_U16 or MK_U32 without gaps, for all levels of detail.
  mk_stream indices;
  const mk_submesh* const* submeshes;
  size_t submesh_count;
  /// Ever simpler. The full mesh is not among them.
  const mk_mesh_lod* const* lods;
  size_t lod_count;
  const mk_morph* const* morphs;
  size_t morph_count;
  mk_bounds bounds;
  /// What meshlets index: MK_U32 and MK_U8.
  mk_stream meshlet_vertices, meshlet_corners;
} mk_mesh_asset;

typedef struct mk_skeleton_asset {
  mk_owner* owner;
  mk_asset_info info;
  /// For each of its joints and the nodes above them. The first is a root, with MK_NONE as parent.
  const char* const* names;
  const uint32_t* parents;
  const mk_transform* rest;
  size_t node_count;
} mk_skeleton_asset;

typedef struct mk_skin_asset {
  mk_owner* owner;
  mk_asset_info info;
  const mk_skeleton_asset* skeleton;
  /// Positions in the skeleton's nodes.
  const uint32_t* joints;
  const mk_mat4* inverse_bind;
  size_t joint_count;
} mk_skin_asset;

typedef struct mk_clip_asset {
  mk_owner* owner;
  mk_asset_info info;
  float duration;
  mk_loop loop;
} mk_clip_asset;

typedef struct mk_scene_node {
  const char* name;
  const char* extras;
  /// MK_NONE for node 0, which is a root above the source's own.
  uint32_t parent;
  mk_transform transform;
  bool visible;
  /// Each may be NULL.
  const mk_mesh_asset* mesh;
  const mk_skin_asset* skin;
  const mk_camera* camera;
  const mk_light* light;
} mk_scene_node;

typedef struct mk_scene_asset {
  mk_owner* owner;
  mk_asset_info info;
  /// Parents before their children.
  const mk_scene_node* const* nodes;
  size_t node_count;
  const mk_clip_asset* const* clips;
  size_t clip_count;
  const mk_shape* const* shapes;
  size_t shape_count;
} mk_scene_asset;

typedef struct mk_catalog_options {
  /// Also checks an asset's checksum when it is loaded, which reads all of its bytes.
  bool verify;
  mk_limits limits;
  uint64_t reserved[8];
} mk_catalog_options;

/// Any thread may load from it.
typedef struct mk_catalog {
  mk_owner* owner;
} mk_catalog;

/// Opens a cook's `catalog.json`, or a bundle.
MK_API mk_catalog* mk_open_catalog(const char* path, const mk_catalog_options* options,
                                   mk_error** error);

/// The GUID of the default scene of a source, such as "props/door.fbx".
MK_API bool mk_default_scene(const mk_catalog* catalog, const char* source, mk_guid* guid,
                             mk_error** error);

/// Each loads an asset, with all that it refers to.
MK_API mk_scene_asset* mk_load_scene_asset(const mk_catalog* catalog, const mk_guid* guid,
                                           mk_error** error);
MK_API mk_mesh_asset* mk_load_mesh_asset(const mk_catalog* catalog, const mk_guid* guid,
                                         mk_error** error);
MK_API mk_material_asset* mk_load_material_asset(const mk_catalog* catalog, const mk_guid* guid,
                                                 mk_error** error);
MK_API mk_texture_asset* mk_load_texture_asset(const mk_catalog* catalog, const mk_guid* guid,
                                               mk_error** error);
MK_API mk_skeleton_asset* mk_load_skeleton_asset(const mk_catalog* catalog, const mk_guid* guid,
                                                 mk_error** error);
MK_API mk_skin_asset* mk_load_skin_asset(const mk_catalog* catalog, const mk_guid* guid,
                                         mk_error** error);
MK_API mk_clip_asset* mk_load_clip_asset(const mk_catalog* catalog, const mk_guid* guid,
                                         mk_error** error);

/// One draw call of an instance.
typedef struct mk_draw {
  uint32_t node;
  /// None of these is NULL. The submesh is that of the chosen level of detail.
  const mk_mesh_asset* mesh;
  const mk_submesh* submesh;
  const mk_material_asset* material;
  /// From the mesh to the world. The identity if there is a palette, which leads there by itself.
  /// If its determinant is negative, front faces wind clockwise.
  mk_mat4 world;
  const mk_mat4* palette;
  size_t joint_count;
  /// One for each morph of the mesh.
  const float* morph_weights;
  /// If there are any, it is drawn once for each, applied before `world`.
  const mk_transform* instances;
  size_t instance_count;
} mk_draw;

/// One copy of a scene, with a place, a pose and materials of its own. Its fields, and what they
/// point to, change with `mk_update`. Different instances may be used on different threads.
typedef struct mk_instance {
  mk_owner* owner;
  const mk_scene_asset* scene;
  /// One for each node of the scene.
  const mk_mat4* world;
  const mk_draw* const* draws;
  size_t draw_count;
  /// Seconds into the playing clip, and how far its root motion went in the last update.
  float time;
  mk_transform root_motion;
} mk_instance;

/// A new instance at rest, ready to draw.
MK_API mk_instance* mk_instantiate(const mk_scene_asset* scene, mk_error** error);

/// Lets time pass, and shows all that the functions below have changed.
MK_API bool mk_update(mk_instance* instance, float seconds, mk_error** error);

/// The transform of a node to its parent, wherever no clip sets it. Node 0 places the instance.
MK_API bool mk_set_transform(mk_instance* instance, uint32_t node, const mk_transform* transform,
                             mk_error** error);
MK_API bool mk_set_morph_weight(mk_instance* instance, uint32_t node, uint32_t morph, float weight,
                                mk_error** error);
MK_API bool mk_set_visible(mk_instance* instance, uint32_t node, bool visible, mk_error** error);
/// Overrides one material slot of a node's mesh. NULL takes the override back.
MK_API bool mk_set_material(mk_instance* instance, uint32_t node, uint32_t slot,
                            const mk_material_asset* material, mk_error** error);
/// Chooses a material variant by name. One that no mesh knows, such as "", chooses none.
MK_API bool mk_set_variant(mk_instance* instance, const char* name, mk_error** error);
/// Chooses a level of detail, from 0 for the finest. Meshes with fewer use their last.
MK_API bool mk_set_lod(mk_instance* instance, uint32_t level, mk_error** error);

typedef struct mk_play_options {
  /// Unstated, it loops unless the clip is marked as playing once.
  mk_loop loop;
  /// Seconds over which it takes over from what played before.
  float fade;
  /// Negative plays backwards. Zero means 1; to pause, update by zero seconds.
  float speed;
  /// Where in the clip to start, in seconds.
  float start;
  uint64_t reserved[4];
} mk_play_options;

/// Plays one of the scene's own clips, by name.
MK_API bool mk_play(mk_instance* instance, const char* clip, const mk_play_options* options,
                    mk_error** error);
/// Fades to no clip, over `fade` seconds.
MK_API bool mk_stop(mk_instance* instance, float fade, mk_error** error);

/// A clip from any file, retargeted to one scene for all of its instances.
typedef struct mk_bound_clip {
  mk_owner* owner;
  /// The paths of the animated nodes that the scene lacks.
  const char* const* missing;
  size_t missing_count;
} mk_bound_clip;

/// This takes time and memory for each key, so keep the result.
MK_API mk_bound_clip* mk_bind_clip(const mk_clip_asset* clip, const mk_scene_asset* scene,
                                   mk_error** error);
MK_API bool mk_play_bound(mk_instance* instance, const mk_bound_clip* clip,
                          const mk_play_options* options, mk_error** error);

#ifdef __cplusplus
}
#endif

#endif
