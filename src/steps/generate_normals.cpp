#include <algorithm>

#include "core/parallel.hpp"
#include "mesh/normals/fill_normals.hpp"
#include "mesh/normals/normal_offsets.hpp"
#include "mesh/normals/smooth_normals.hpp"
#include "mesh/polygons/triangulate.hpp"
#include "mesh/used_vertices.hpp"
#include "scene/deform.hpp"
#include "steps/step.hpp"
#include "steps/tangent_space.hpp"

namespace meshkiln {
namespace {

/// A mesh's triangle primitives, one after the other, so that normals cross their borders.
class JoinedMesh {
 public:
  struct Part {
    /// As it was before any vertex was split.
    Primitive source;
    Primitive* target = nullptr;
    std::size_t first_vertex = 0;
    std::size_t first_corner = 0;
  };

  explicit JoinedMesh(Mesh& mesh) {
    std::size_t corner_count = 0;
    for (Primitive& primitive : mesh.primitives) {
      if (primitive.topology != Topology::triangles) continue;
      parts_.push_back({primitive, &primitive, vertex_count_, corner_count});
      vertex_count_ += primitive.vertex_count();
      corner_count += primitive.index_stream.count;
    }
    if (parts_.size() == 1) {
      corners_ = parts_[0].source.index_stream.to_array<std::uint32_t>();
      return;
    }
    Buffer<std::uint32_t> corners(corner_count);
    for (const Part& part : parts_) {
      std::uint32_t* out = corners.data() + part.first_corner;
      for (const std::uint32_t index : part.source.index_stream.to_array<std::uint32_t>()) {
        *out++ = static_cast<std::uint32_t>(part.first_vertex + index);
      }
    }
    corners_ = std::move(corners).share();
  }

  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
  [[nodiscard]] std::span<const std::uint32_t> corners() const { return corners_.span(); }

  [[nodiscard]] Array<Vec3> positions(std::span<const float> morph_weights = {}) const {
    if (parts_.size() == 1) return morphed(parts_[0].source, Semantic::position, morph_weights);
    Buffer<Vec3> all(vertex_count_);
    for (const Part& part : parts_) {
      std::ranges::copy(morphed(part.source, Semantic::position, morph_weights),
                        all.begin() + part.first_vertex);
    }
    return std::move(all).share();
  }

 private:
  std::vector<Part> parts_;
  std::size_t vertex_count_ = 0;
  Array<std::uint32_t> corners_;
};

/// For each value of `normals`, the mean normal that its corners have at other positions.
Buffer<Vec3> means_at(const Array<Vec3>& positions, const JoinedMesh& mesh,
                      const CornerNormals& normals) {
  Buffer<Vec3> means(normals.values.size(), Vec3());
  for (std::size_t first = 0; first < mesh.corners().size(); first += 3) {
    const Vec3 area = area_vector(positions.span(), mesh.corners().subspan(first, 3));
    for (std::size_t i = first; i < first + 3; ++i) means[normals.indices[i]] += area;
  }
  for (Vec3& mean : means) mean = normalize(mean);
  return means;
}

/// The normal offsets that morph targets have belong to the normals that were replaced. The new
/// ones keep the creases of the rest shape, so that no more vertices are split.
void update_targets(const JoinedMesh& mesh, const CornerNormals& normals) {
  std::vector<float> weights(mesh.parts()[0].source.targets.size());
  Buffer<Vec3> rest;
  for (std::size_t target = 0; target < weights.size(); ++target) {
    Buffer<Vec3> moved;
    weights[target] = 1;
    for (const JoinedMesh::Part& part : mesh.parts()) {
      std::vector<Attribute>& attributes = part.target->targets[target].attributes;
      const auto attribute = std::ranges::find(attributes, Semantic::normal, &Attribute::semantic);
      if (attribute == attributes.end()) continue;
      if (rest.empty()) rest = means_at(mesh.positions(), mesh, normals);
      if (moved.empty()) moved = means_at(mesh.positions(weights), mesh, normals);

      Buffer<Vec3> offsets(part.target->vertex_count());
      const std::uint32_t* value = normals.indices.data() + part.first_corner;
      for (const std::uint32_t vertex : part.target->indices()) {
        const bool has_both = moved[*value] != Vec3() && rest[*value] != Vec3();
        offsets[vertex] = has_both ? moved[*value] - rest[*value] : Vec3();
        ++value;
      }
      attribute->stream = Stream::of(std::move(offsets).share());
      attribute->origin = Origin::generated;
    }
    weights[target] = 0;
  }
}

void realign_tangents(Primitive& primitive) {
  const View<Vec4> tangents = primitive.tangents();
  if (tangents.empty()) return;
  const View<Vec3> normals = primitive.normals();
  Buffer<Vec4> aligned(tangents.size());
  for (std::size_t i = 0; i < aligned.size(); ++i) {
    const auto [x, y, z, w] = tangents[i];
    const Vec3 direction = unit_across({x, y, z}, normals[i]);
    aligned[i] = {direction.x, direction.y, direction.z, w};
  }
  primitive.set({.semantic = Semantic::tangent,
                 .stream = Stream::of(std::move(aligned).share()),
                 .origin = Origin::generated});
}

void generate_for(Mesh& mesh, const NormalOptions& options, const Executor& executor) {
  const bool replace = options.mode == Generate::recompute;
  const auto needs_work = [&](const Primitive& primitive) {
    return replace ? primitive.topology == Topology::triangles : lacks_normals(primitive);
  };
  if (std::ranges::none_of(mesh.primitives, needs_work)) return;
  for (Primitive& primitive : mesh.primitives) trim_shared_vertices(primitive);

  const JoinedMesh joined(mesh);
  const Array<Vec3> positions = joined.positions();
  const CornerNormals normals = seamless_normals(
      {.positions = positions.span(), .corners = joined.corners()}, options, executor);

  for (const JoinedMesh::Part& part : joined.parts()) {
    if (!needs_work(*part.target)) continue;
    PolygonChannel channel = as_channel(normals);
    channel.indices = channel.indices.subspan(part.first_corner, part.source.index_stream.count);
    if (replace) {
      set_by_corner(*part.target, channel, executor);
      realign_tangents(*part.target);
    } else {
      fill_normals_from(*part.target, channel, executor);
    }
  }
  if (replace) update_targets(joined, normals);
  add_normal_offsets(mesh.primitives, SharedNormals::equal, executor);
}

}  // namespace

void step::generate_normals(std::span<Mesh> meshes, const NormalOptions& options,
                            const Executor& executor) {
  if (options.mode == Generate::keep) return;
  std::vector<std::size_t> sizes;
  for (const Mesh& mesh : meshes) {
    sizes.push_back(0);
    for (const Primitive& primitive : mesh.primitives) sizes.back() += primitive.index_stream.count;
  }
  run_sized(executor, sizes, TaskKind::parallel,
            [&](std::size_t i) { generate_for(meshes[i], options, executor); });
}

Result<void> generate_normals(Mesh& mesh, const NormalOptions& options, const Executor* executor) {
  return step::atomically<void>(mesh, {.normals = options}, [&](Mesh& copy) {
    step::generate_normals({&copy, 1}, options, executor_or_default(executor));
    return Result<void>();
  });
}

}  // namespace meshkiln
