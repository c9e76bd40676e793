#include "mesh/normals/normal_offsets.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>
#include <vector>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "mesh/match_vertices.hpp"
#include "mesh/tasks.hpp"

namespace meshkiln {
namespace {

bool lacks_normal_offsets(const Primitive& primitive) {
  if (primitive.targets.empty() || primitive.topology != Topology::triangles) return false;
  const Attribute* normals = primitive.find(Semantic::normal);
  return normals != nullptr && normals->origin == Origin::generated &&
         std::ranges::any_of(primitive.targets, [](const MorphTarget& target) {
           return find(target.attributes, Semantic::normal) == nullptr;
         });
}

/// Primitives of one mesh, with their vertices numbered one after the other.
class MorphedSurface {
 public:
  MorphedSurface(const std::vector<Primitive*>& primitives, SharedNormals shared) {
    std::size_t count = 0;
    for (Primitive* primitive : primitives) {
      parts_.push_back({primitive, primitive->index_stream.to_array<std::uint32_t>(), count});
      count += primitive->vertex_count();
    }
    positions_ = joined(Semantic::position, count);
    normals_ = joined(Semantic::normal, count);
    if (shared == SharedNormals::equal) {
      owners_ = first_equal(std::array{Stream::of(positions_), Stream::of(normals_)}, count);
    } else {
      owners_ = Buffer<std::uint32_t>(count);
      std::iota(owners_.begin(), owners_.end(), 0);
    }
    rest_ = normals_at(positions_.span());
    zeros_ = Buffer<Vec3>(count, Vec3{}).share();
  }

  /// Different targets may be done at once.
  void add_offsets(std::size_t target) const {
    const Array<Vec3> offsets = offsets_for(target);
    for (const Part& part : parts_) {
      std::vector<Attribute>& attributes = part.primitive->targets[target].attributes;
      if (find(attributes, Semantic::normal) != nullptr) continue;
      const Array<Vec3> own(offsets.span().subspan(part.first, part.primitive->vertex_count()),
                            offsets.bytes().owner());
      const auto place = std::ranges::find_if(attributes, [](const Attribute& attribute) {
        return attribute.semantic > Semantic::normal;
      });
      attributes.insert(
          place,
          {.semantic = Semantic::normal, .stream = Stream::of(own), .origin = Origin::generated});
    }
  }

 private:
  struct Part {
    Primitive* primitive;
    Array<std::uint32_t> corners;
    std::size_t first;
  };

  [[nodiscard]] Array<Vec3> joined(Semantic semantic, std::size_t count) const {
    Buffer<Vec3> all(count);
    for (const Part& part : parts_) {
      std::ranges::copy(part.primitive->find(semantic)->stream.to_array<Vec3>(),
                        all.begin() + part.first);
    }
    return std::move(all).share();
  }

  /// Weighted by area, at each vertex that is its own owner. Zero where there is no area.
  [[nodiscard]] Buffer<Vec3> normals_at(std::span<const Vec3> positions) const {
    Buffer<Vec3> sums(positions.size(), Vec3{});
    for (const Part& part : parts_) {
      checkpoint();
      const Vec3* at = positions.data() + part.first;
      for (std::size_t i = 0; i + 3 <= part.corners.size(); i += 3) {
        const std::span<const std::uint32_t> face = part.corners.span().subspan(i, 3);
        const Vec3 area = cross(at[face[1]] - at[face[0]], at[face[2]] - at[face[0]]);
        for (const std::uint32_t vertex : face) sums[owners_[part.first + vertex]] += area;
      }
    }
    for (Vec3& sum : sums) sum = normalize(sum);
    return sums;
  }

  [[nodiscard]] Array<Vec3> offsets_for(std::size_t target) const {
    Buffer<Vec3> values;
    for (const Part& part : parts_) {
      const Attribute* moves = find(part.primitive->targets[target].attributes, Semantic::position);
      if (moves == nullptr) continue;
      if (values.empty()) {
        values = Buffer<Vec3>(positions_.size());
        std::ranges::copy(positions_, values.begin());
      }
      Vec3* position = values.data() + part.first;
      for (const Vec3 move : moves->stream.view<Vec3>()) *position++ += move;
    }
    if (values.empty()) return zeros_;

    // Measured from `rest_` and not from the normals, so that what stays still gets exactly zero.
    const Buffer<Vec3> moved = normals_at(values.span());
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Vec3 from = rest_[owners_[i]];
      const Vec3 to = moved[owners_[i]];
      values[i] = to == Vec3{} ? Vec3{} : to - (from == Vec3{} ? normals_[i] : from);
    }
    return std::move(values).share();
  }

  std::vector<Part> parts_;
  Array<Vec3> positions_;
  Array<Vec3> normals_;
  /// For each vertex, the first that shares its normal.
  Buffer<std::uint32_t> owners_;
  Buffer<Vec3> rest_;
  Array<Vec3> zeros_;
};

}  // namespace

void add_normal_offsets(std::span<Primitive> primitives, SharedNormals shared,
                        const Executor& executor) {
  std::vector<Primitive*> lacking;
  std::size_t corners = 0;
  for (Primitive& primitive : primitives) {
    if (!lacks_normal_offsets(primitive)) continue;
    lacking.push_back(&primitive);
    corners += primitive.index_stream.count;
  }
  if (lacking.empty()) return;
  const MorphedSurface surface(lacking, shared);
  run_sized(executor, std::vector<std::size_t>(lacking[0]->targets.size(), corners),
            TaskKind::serial, [&](std::size_t target) { surface.add_offsets(target); });
}

void add_normal_offsets(std::span<Mesh> meshes, const Executor& executor) {
  for (Mesh& mesh : meshes) {
    if (mesh.morphs.empty()) continue;
    for (const Primitive& primitive : mesh.primitives) {
      if (!lacks_normal_offsets(primitive)) continue;
      // A usual mesh has six corners for each vertex. More cost time, if no memory.
      const std::size_t size = std::max(primitive.vertex_count(), primitive.index_stream.count / 6);
      count_derived(primitive.targets.size() * (size * sizeof(Vec3) + sizeof(Attribute)));
    }
    add_normal_offsets(mesh.primitives, SharedNormals::equal, executor);
  }
}

}  // namespace meshkiln
