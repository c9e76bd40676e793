// The influences and morph targets of a geometry's primitives.

#include <algorithm>

#include "formats/usd/schemas/geometry.hpp"
#include "mesh/influences.hpp"

namespace meshkiln::usd {
namespace {

/// With its indices applied.
template <class T>
Array<T> flattened(const Primvar& primvar, Array<T> values) {
  const Array<std::uint32_t> indices = primvar.indices.indices();
  if (indices.empty()) return values;
  const std::size_t size = primvar.element_size;
  count_decoded(indices.size(), size * sizeof(T));
  Buffer<T> result(indices.size() * size, T{});
  for (std::size_t i = 0; i < indices.size(); ++i) {
    if (indices[i] < values.size() / size)
      std::copy_n(&values[indices[i] * size], size, &result[i * size]);
  }
  return std::move(result).share();
}

std::uint32_t skeleton_joint(const Geometry& geometry, std::uint32_t own) {
  return own < geometry.joint_order.size() ? geometry.joint_order[own] : no_value;
}

void add_influences(const Geometry& geometry, std::size_t points, const Limits& limits,
                    BuiltGeometry& built) {
  const Array<std::uint32_t> joints = flattened(geometry.joints, geometry.joints.values.indices());
  const Array<float> weights = flattened(geometry.weights, geometry.weights.values.floats());
  const std::size_t present = std::min(joints.size(), weights.size());
  const bool is_rigid = geometry.joints.spread == Spread::constant;
  const std::size_t each = std::min<std::size_t>(geometry.joints.element_size, present);
  count_decoded(points, (each + 1) * sizeof(Influence));
  bool has_strays = !is_rigid && present < points * each;
  const Influences influences(points, [&](const auto& add) {
    for (std::uint32_t point = 0; point < points; ++point) {
      const std::size_t first = is_rigid ? 0 : point * each;
      for (std::size_t i = first; i < std::min(first + each, present); ++i) {
        if (!is_usable_weight(weights[i])) continue;
        const std::uint32_t joint = skeleton_joint(geometry, joints[i]);
        has_strays = has_strays || joint == no_value;
        if (joint != no_value) add(point, Influence{weights[i], static_cast<std::uint16_t>(joint)});
      }
    }
  });
  if (has_strays) {
    built.warnings.push_back(diagnose(
        Code::value_repaired, "skin weights are missing, or name a joint that the skeleton lacks"));
  }
  for (BuiltPrimitive& primitive : built.primitives) {
    if (or_stop(attach_influences(primitive, influences, geometry.spare_joint, limits)))
      built.uses_spare_joint = true;
  }
}

/// One for each point.
Buffer<Vec3> dense_offsets(const Array<float>& numbers, const MorphSource& morph,
                           const Faces& faces) {
  count_decoded(faces.point_count(), sizeof(Vec3));
  Buffer<Vec3> dense(faces.point_count(), Vec3{});
  const Array<std::uint32_t> indices = morph.indices.indices();
  const std::size_t count =
      std::min(numbers.size() / 3, indices.empty() ? SIZE_MAX : indices.size());
  const auto vector_at = [](const Array<float>& all, std::size_t i) {
    return Vec3{all[3 * i], all[3 * i + 1], all[3 * i + 2]};
  };
  if (morph.is_absolute && count != dense.size()) return dense;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t point = indices.empty() ? i : indices[i];
    if (point >= dense.size()) continue;
    const Vec3 offset =
        vector_at(numbers, i) - (morph.is_absolute ? vector_at(faces.points, i) : Vec3{});
    if (is_finite(offset)) dense[point] = offset;
  }
  return dense;
}

void add_offsets(BuiltPrimitive& built, Semantic semantic, const Buffer<Vec3>& dense) {
  count_decoded(built.sources.size(), sizeof(Vec3));
  Buffer<Vec3> offsets(built.sources.size());
  for (std::size_t i = 0; i < offsets.size(); ++i) offsets[i] = dense[built.sources[i]];
  built.primitive.targets.back().attributes.push_back(
      {.semantic = semantic, .stream = Stream::of(std::move(offsets).share())});
}

}  // namespace

void deform(const Geometry& geometry, const Faces& faces, const Limits& limits,
            BuiltGeometry& built) {
  if (!geometry.joint_order.empty()) add_influences(geometry, faces.point_count(), limits, built);
  for (const MorphSource& morph : geometry.morphs) {
    const Buffer<Vec3> offsets = dense_offsets(
        morph.shape ? make_shape(geometry.prim->type, *morph.shape).points : morph.offsets.floats(),
        morph, faces);
    const Buffer<Vec3> normals = morph.normal_offsets
                                     ? dense_offsets(morph.normal_offsets.floats(), morph, faces)
                                     : Buffer<Vec3>();
    for (BuiltPrimitive& each : built.primitives) {
      each.primitive.targets.emplace_back();
      add_offsets(each, Semantic::position, offsets);
      const Attribute* own = each.primitive.find(Semantic::normal);
      if (!normals.empty() && own != nullptr && own->origin == Origin::authored)
        add_offsets(each, Semantic::normal, normals);
    }
  }
}

}  // namespace meshkiln::usd
