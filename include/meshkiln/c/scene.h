#ifndef MESHKILN_C_SCENE_H
#define MESHKILN_C_SCENE_H

// A loaded model: right-handed, +Y up, in metres and seconds. Fields mean what those of the same
// names do in C++ (docs/scene.md). An `index` is the object's position in its list in `mk_scene`,
// `extras` is JSON text or empty, and a pointer to one object is NULL where there is none.

#include "meshkiln/c/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mk_node mk_node;

/// An image file, still encoded.
typedef struct mk_image {
  uint32_t index;
  const char* name;
  /// As the author wrote it, and the file that was found. Either may be empty.
  const char* authored_path;
  const char* path;
  /// Such as "png".
  const char* type;
  /// NULL if it was not found.
  const void* data;
  size_t size;
} mk_image;

typedef uint32_t mk_wrap;
enum { MK_WRAP_REPEAT, MK_WRAP_CLAMP, MK_WRAP_MIRROR };

typedef uint32_t mk_filter;
enum { MK_FILTER_UNSPECIFIED, MK_FILTER_NEAREST, MK_FILTER_LINEAR };

typedef uint32_t mk_mip_filter;
enum { MK_MIP_UNSPECIFIED, MK_MIP_NONE, MK_MIP_NEAREST, MK_MIP_LINEAR };

typedef struct mk_sampler {
  mk_wrap wrap_u, wrap_v;
  mk_filter magnify, minify;
  mk_mip_filter mip;
} mk_sampler;

typedef uint32_t mk_image_channel;
enum {
  MK_CHANNEL_RED,
  MK_CHANNEL_GREEN,
  MK_CHANNEL_BLUE,
  MK_CHANNEL_ALPHA,
  MK_CHANNEL_LUMINANCE,
  MK_CHANNEL_ALPHA_OR_LUMINANCE
};

/// `offset + scale * texel`, and at least `minimum`. Without an image the texel is 1.
typedef struct mk_channel_source {
  const mk_image* image;
  mk_image_channel channel;
  float scale, offset, minimum;
} mk_channel_source;

typedef uint32_t mk_recipe;
enum {
  MK_RECIPE_NONE,
  /// Red, green, blue and alpha each come from their entry in `channels`.
  MK_RECIPE_PACK,
  /// The first entry's image is a height map or a normal map.
  MK_RECIPE_BUMP
};

/// An image, or else a recipe that saving and cooking carry out.
typedef struct mk_texture {
  uint32_t index;
  const char* name;
  const mk_image* image;
  mk_sampler sampler;
  mk_recipe recipe;
  mk_channel_source channels[4];
} mk_texture;

typedef uint32_t mk_texture_slot;
enum {
  MK_SLOT_BASE_COLOR,
  MK_SLOT_METALLIC_ROUGHNESS,
  MK_SLOT_NORMAL,
  MK_SLOT_OCCLUSION,
  MK_SLOT_EMISSIVE,
  MK_SLOT_ANISOTROPY,
  MK_SLOT_CLEARCOAT,
  MK_SLOT_CLEARCOAT_ROUGHNESS,
  MK_SLOT_CLEARCOAT_NORMAL,
  MK_SLOT_DIFFUSE_TRANSMISSION,
  MK_SLOT_DIFFUSE_TRANSMISSION_COLOR,
  MK_SLOT_IRIDESCENCE,
  MK_SLOT_IRIDESCENCE_THICKNESS,
  MK_SLOT_SHEEN_COLOR,
  MK_SLOT_SHEEN_ROUGHNESS,
  MK_SLOT_SPECULAR,
  MK_SLOT_SPECULAR_COLOR,
  MK_SLOT_TRANSMISSION,
  MK_SLOT_THICKNESS
};

/// Scales, rotates by radians, and then offsets.
typedef struct mk_uv_transform {
  mk_vec2 offset;
  float rotation;
  mk_vec2 scale;
} mk_uv_transform;

typedef struct mk_texture_binding {
  mk_texture_slot slot;
  const mk_texture* texture;
  uint32_t uv_set;
  mk_uv_transform transform;
  /// The scale of a normal map, or the strength of occlusion.
  float strength;
} mk_texture_binding;

typedef uint32_t mk_alpha_mode;
enum { MK_ALPHA_OPAQUE, MK_ALPHA_MASK, MK_ALPHA_BLEND };

/// Metallic-roughness, with linear colours and glTF's defaults.
typedef struct mk_material {
  uint32_t index;
  const char* name;
  const char* extras;
  /// In slot order, at most one for each slot.
  const mk_texture_binding* const* textures;
  size_t texture_count;

  mk_vec4 base_color;
  float metallic, roughness;
  mk_vec3 emissive;
  float emissive_strength;
  mk_alpha_mode alpha_mode;
  float alpha_cutoff;
  bool double_sided, unlit;
  float ior, dispersion;
  float anisotropy, anisotropy_rotation;
  float clearcoat, clearcoat_roughness;
  float diffuse_transmission;
  mk_vec3 diffuse_transmission_color;
  float iridescence, iridescence_ior, iridescence_thickness_min, iridescence_thickness_max;
  mk_vec3 sheen_color;
  float sheen_roughness;
  float specular;
  mk_vec3 specular_color;
  float transmission, thickness, attenuation_distance;
  mk_vec3 attenuation_color;
} mk_material;

typedef uint32_t mk_semantic;
enum { MK_POSITION, MK_NORMAL, MK_TANGENT, MK_UV, MK_COLOR, MK_JOINTS, MK_WEIGHTS, MK_CUSTOM };

typedef struct mk_attribute {
  mk_semantic semantic;
  uint32_t set;
  /// The key of a custom attribute. For the others, the author's label or empty.
  const char* name;
  mk_stream stream;
  /// Whether meshkiln computed any of it.
  bool generated;
} mk_attribute;

/// A blend shape.
typedef struct mk_morph {
  const char* name;
  /// In force while no node or clip gives another.
  float weight;
  /// What it adds to the vertices' attributes at a weight of 1.
  const mk_attribute* const* offsets;
  size_t offset_count;
} mk_morph;

/// A simpler version of a primitive, over the same vertices.
typedef struct mk_lod {
  mk_stream indices;
  float error;
} mk_lod;

/// The value is the number of corners.
typedef uint32_t mk_topology;
enum { MK_POINTS = 1, MK_LINES = 2, MK_TRIANGLES = 3 };

/// One draw call.
typedef struct mk_primitive {
  mk_topology topology;
  /// MK_U16 or MK_U32, without gaps. Front faces wind counter-clockwise.
  mk_stream indices;
  /// The first set of each. Only positions are always there.
  mk_stream positions, normals, tangents, uvs, colors, joints, weights;
  /// Those, and all others.
  const mk_attribute* const* attributes;
  size_t attribute_count;
  const mk_material* material;
  /// As many as its mesh's `morph_count`.
  const mk_morph* const* morphs;
  size_t morph_count;
  /// Those that `mk_process` was asked to build.
  const mk_lod* const* lods;
  size_t lod_count;
} mk_primitive;

typedef struct mk_mesh {
  uint32_t index;
  const char* name;
  const char* extras;
  const mk_primitive* const* primitives;
  size_t primitive_count;
  size_t morph_count;
} mk_mesh;

/// A vertex lands in the world at the weighted sum of `joint's world * inverse_bind * position`.
typedef struct mk_skin {
  uint32_t index;
  const char* name;
  const mk_node* const* joints;
  const mk_mat4* inverse_bind;
  size_t joint_count;
  const mk_node* skeleton;
} mk_skin;

typedef uint32_t mk_target;
enum {
  MK_TARGET_TRANSLATION,
  MK_TARGET_ROTATION,
  MK_TARGET_SCALE,
  MK_TARGET_WEIGHTS,
  MK_TARGET_POINTER
};

typedef uint32_t mk_interpolation;
enum { MK_STEP, MK_LINEAR, MK_CUBIC };

/// The keys of one property.
typedef struct mk_channel {
  const mk_node* node;
  mk_target target;
  /// The property of MK_TARGET_POINTER, as KHR_animation_pointer names it.
  const char* pointer;
  mk_interpolation interpolation;
  const float* times;
  size_t key_count;
  /// `width` floats for each key. A cubic key has an in tangent, a value and an out tangent.
  const float* values;
  size_t width;
} mk_channel;

typedef uint32_t mk_loop;
enum { MK_LOOP_UNSTATED, MK_LOOP_REPEAT, MK_LOOP_ONCE };

typedef struct mk_clip {
  uint32_t index;
  const char* name;
  const char* extras;
  float duration;
  mk_loop loop;
  const mk_channel* const* channels;
  size_t channel_count;
  /// Without nodes: how the whole scene has to move for a clip that plays in place.
  const mk_channel* const* root_motion;
  size_t root_motion_count;
} mk_clip;

/// Looks down its node's -Z, with +Y up.
typedef struct mk_camera {
  uint32_t index;
  const char* name;
  bool orthographic;
  /// If perspective. An aspect ratio of zero means the viewport's.
  float vertical_fov, aspect_ratio;
  /// If orthographic.
  mk_vec2 half_size;
  /// A far plane of zero means none.
  float near_plane, far_plane;
} mk_camera;

typedef uint32_t mk_light_type;
enum { MK_LIGHT_POINT, MK_LIGHT_DIRECTIONAL, MK_LIGHT_SPOT };

/// Shines down its node's -Z.
typedef struct mk_light {
  uint32_t index;
  const char* name;
  mk_light_type type;
  mk_vec3 color;
  /// Candela, or lux if directional.
  float intensity;
  /// Zero means no end.
  float range;
  float inner_cone, outer_cone;
} mk_light;

typedef uint32_t mk_collision;
enum {
  MK_COLLISION_NONE,
  MK_COLLISION_MESH,
  MK_COLLISION_CONVEX,
  MK_COLLISION_BOX,
  MK_COLLISION_SPHERE,
  MK_COLLISION_CAPSULE
};

/// For a physics engine, in the space of a node. Fields of other kinds are zero.
typedef struct mk_shape {
  /// The node's index.
  uint32_t node;
  mk_collision kind;
  /// Of a box, sphere or capsule, which lies along Y.
  mk_transform placement;
  mk_vec3 half_extents;
  float radius, half_height;
  /// Of a convex hull or a mesh.
  mk_stream positions, indices;
} mk_shape;

struct mk_node {
  uint32_t index;
  const char* name;
  const char* extras;
  const mk_node* parent;
  const mk_node* const* children;
  size_t child_count;
  /// To its parent, and to the world at rest.
  mk_transform transform;
  mk_mat4 world;
  /// False hides the node and everything below it.
  bool visible;
  const mk_mesh* mesh;
  /// What it draws each primitive of its mesh with. NULL entries mean the default material.
  const mk_material* const* materials;
  /// Empty, or one for each morph of the mesh.
  const float* morph_weights;
  size_t morph_weight_count;
  /// If there are any, its mesh is drawn once for each, applied before the node's own transform.
  const mk_transform* instances;
  size_t instance_count;
  const mk_skin* skin;
  const mk_camera* camera;
  const mk_light* light;
  /// The shape that its mesh stands for, and its level of detail among its siblings or MK_NONE.
  mk_collision collision;
  uint32_t lod_level;
};

/// It never changes, so threads may share it.
typedef struct mk_scene {
  mk_owner* owner;
  const char* name;
  const char* extras;
  /// The format that read it, such as "gltf", and the program that wrote it.
  const char* format;
  const char* generator;
  /// The top nodes of the file's default scene.
  const mk_node* const* roots;
  size_t root_count;
  const mk_node* const* nodes;
  size_t node_count;
  const mk_mesh* const* meshes;
  size_t mesh_count;
  const mk_material* const* materials;
  size_t material_count;
  const mk_texture* const* textures;
  size_t texture_count;
  const mk_image* const* images;
  size_t image_count;
  const mk_skin* const* skins;
  size_t skin_count;
  const mk_clip* const* clips;
  size_t clip_count;
  const mk_camera* const* cameras;
  size_t camera_count;
  const mk_light* const* lights;
  size_t light_count;
  /// Those that `mk_process` was asked to build.
  const mk_shape* const* shapes;
  size_t shape_count;
  /// The model's path, and then the side files that were read.
  const char* const* files;
  size_t file_count;
  /// Those of the call that returned it.
  const mk_diagnostic* const* warnings;
  size_t warning_count;
} mk_scene;

#ifdef __cplusplus
}
#endif

#endif
