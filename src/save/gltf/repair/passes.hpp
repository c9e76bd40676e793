#pragma once

// The passes of `repaired`, in the order in which they run, and what they share.

#include <cmath>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "meshkiln/save.hpp"
#include "save/write_log.hpp"
#include "scene/pointer.hpp"

namespace meshkiln::gltf {

/// Bakes recipes, re-encodes images, and empties the slots that have no usable image.
void repair_textures(Scene& scene, const SaveOptions& options, WriteLog& log);
/// Brings the numbers of materials, cameras, lights and nodes into range.
void repair_values(Scene& scene, WriteLog& log);
/// Removes empty meshes, and copies a mesh for each node that cannot use it as it is.
void repair_mesh_uses(Scene& scene, WriteLog& log);
/// Removes the unknown extensions that would not be right in the file. No later pass renumbers a
/// list.
void repair_extensions(Scene& scene, WriteLog& log);
/// Gives primitives the UV sets that their materials need, and attributes names that glTF allows.
void repair_attributes(Scene& scene, WriteLog& log);
/// Replaces normals without a direction, and adds the tangent space that a material needs.
void repair_tangent_spaces(Scene& scene, const Executor& executor, WriteLog& log);
/// Brings the formats and values of vertex and instance data into range.
void repair_streams(Scene& scene, WriteLog& log);
/// Makes each vertex name distinct joints, with weights that sum to 1.
void repair_influences(Scene& scene, WriteLog& log);
/// Gives each skin distinct joints under one root, in the root lists that draw with it.
void repair_skins(Scene& scene, WriteLog& log);
void repair_clips(Scene& scene, WriteLog& log);

/// Whether a vector with this squared length passes for a unit vector. The allowance is what
/// rounding to signed bytes can cost.
[[nodiscard]] inline bool is_unit(float squared_length) {
  constexpr float allowance = 0.0067f;
  return squared_length >= (1 - allowance) * (1 - allowance) &&
         squared_length <= (1 + allowance) * (1 + allowance);
}

[[nodiscard]] inline bool is_unit(Quat q) {
  return is_unit(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
}

/// Whether floats cannot hold all the integers of this stream exactly.
[[nodiscard]] bool has_wide_integers(const Stream& stream);

/// The primitive's own material and those of its variants.
[[nodiscard]] std::vector<const Material*> materials_on(const Scene& scene,
                                                        const Primitive& primitive);

/// The same value for each of the primitive's vertices.
template <class T>
[[nodiscard]] Stream constant(const Primitive& primitive, T value) {
  return Stream::of(std::vector<T>(primitive.vertex_count(), value));
}

/// Removes the items whose index fails `keep`. Returns where each one went, or none.
template <class T, class Keep>
std::vector<Index<T>> compact(std::vector<T>& items, const Keep& keep) {
  std::vector<Index<T>> moved_to(items.size());
  std::vector<T> kept;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (!keep(i)) continue;
    moved_to[i] = Index<T>(kept.size());
    kept.push_back(std::move(items[i]));
  }
  items = std::move(kept);
  return moved_to;
}

template <class T>
void follow(Index<T>& index, const std::vector<Index<T>>& moved_to) {
  if (index) index = moved_to[index.value];
}

}  // namespace meshkiln::gltf
