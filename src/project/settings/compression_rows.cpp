#include "project/settings/compression_rows.hpp"

namespace meshkiln {
namespace {

option::Rows quantize_rows(QuantizeOptions& o) {
  return {{"positionError", option::number(o.position_error, {.low = 0}),
           "Positions stay floats where 16 bits would move one by more metres than this"},
          {"uvError", option::number(o.uv_error, {.low = 0}),
           "UVs stay floats where 16 bits would move one by more of a texture than this"},
          {"colorError", option::number(o.color_error, {.low = 0, .high = 1}),
           "How far a colour's component may be off; 0.002 allows 8 bits"},
          {"weightError", option::number(o.weight_error, {.low = 0, .high = 1}),
           "How far a skin weight may be off; 0.004 allows 8 bits"}};
}

option::Rows meshlet_rows(MeshletOptions& o) {
  return {{"maxVertices", option::number(o.max_vertices, {.low = 3, .high = 255}),
           "The most vertices in a meshlet"},
          {"maxTriangles", option::number(o.max_triangles, {.low = 4, .high = 512}),
           "The most triangles in a meshlet; rounded down to a multiple of 4"},
          {"coneWeight", option::number(o.cone_weight, {.low = 0, .high = 1}),
           "From 0, for the smallest spheres, to 1, for the narrowest cones"}};
}

option::Rows clip_compression_rows(ClipCompression& o) {
  return {{"maxError", option::number(o.max_error, {.low = 0}),
           "How many metres a vertex or a joint's tip may stray from where the source has it"},
          {"tipLength", option::number(o.tip_length, {.low = 0}),
           "How many metres around a node without vertices are held to that error"}};
}

}  // namespace

option::Rows compression_rows(PackOptions& options) {
  return {{"quantize", option::object(options.quantize, quantize_rows),
           "Store vertices in fewer bits, within stated errors"},
          {"meshlets", option::object(options.meshlets, meshlet_rows),
           "Also store triangles as meshlets, with bounds for culling"},
          {"compressClips", option::object(options.compress_clips, clip_compression_rows),
           "Store clips in fewer keys and bits, within a stated error"}};
}

}  // namespace meshkiln
