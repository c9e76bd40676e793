#include "meshkiln/flatten.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/buffer.hpp"
#include "core/guard.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"
#include "mesh/flatten/flat_plan.hpp"
#include "mesh/stand_in.hpp"
#include "meshkiln/details.hpp"
#include "scene/deform.hpp"

namespace meshkiln {
namespace {

constexpr std::size_t indices_per_task = 3 << 16;

struct Output {
  explicit Output(const FlatPlan& plan)
      : positions(plan.vertices),
        normals(plan.normals ? plan.vertices : 0),
        tangents(plan.tangents ? plan.vertices : 0),
        uvs(plan.uvs ? plan.vertices : 0),
        colors(plan.colors ? plan.vertices : 0),
        materials(plan.indices[2] / 3) {
    for (std::size_t i = 0; i < 3; ++i) indices[i] = Buffer<std::uint32_t>(plan.indices[i]);
  }

  Buffer<Vec3> positions;
  Buffer<Vec3> normals;
  Buffer<Vec4> tangents;
  Buffer<Vec2> uvs;
  Buffer<Vec4> colors;
  Buffer<MaterialIndex> materials;
  std::array<Buffer<std::uint32_t>, 3> indices;
};

/// One of `of` equal shares of a part's work.
struct Slice {
  std::size_t part = 0;
  std::size_t number = 0;
  std::size_t of = 1;

  /// Of `total` items, `each` to an instance, calls `visit(instance, begin, end)` for this
  /// slice's. The range is within the instance.
  template <class Visit>
  void for_instances(std::size_t total, std::size_t each, const Visit& visit) const {
    const std::size_t end = total * (number + 1) / of;
    for (std::size_t at = total * number / of; at < end;) {
      const std::size_t count = std::min(each - at % each, end - at);
      visit(at / each, at % each, at % each + count);
      at += count;
    }
  }
};

/// A matrix, and what follows from it.
struct Placement {
  explicit Placement(const Mat4& to_world)
      : points(to_world), normals(normal_matrix(to_world)), mirrors(determinant(to_world) < 0) {}

  Mat4 points;
  Mat4 normals;
  bool mirrors;
};

/// Puts one part into the world. Its slices may be written at once.
class PartWriter {
 public:
  PartWriter(const PlannedPart& planned, const Scene& scene, const Pose& pose,
             std::span<const Mat4> palette, std::uint32_t uv_set, Output& out)
      : part_(planned.part),
        used_(*planned.used),
        instances_(scene[part_.node].instances.transforms.span()),
        world_(pose.world[part_.node.value]),
        skinner_(*planned.primitive, palette),
        signs_(planned.primitive->tangents()),
        uvs_(planned.primitive->uvs(uv_set)),
        colors_(planned.primitive->colors()),
        out_(out) {
    const std::span<const float> weights = pose.morph_weights[part_.node.value];
    const bool at_rest = std::ranges::all_of(weights, [](float weight) { return weight == 0; });
    const auto stream = [&](Semantic semantic) {
      const Attribute* attribute = planned.primitive->find(semantic);
      if (attribute == nullptr) return Stream();
      return at_rest ? attribute->stream
                     : Stream::of(morphed(*planned.primitive, semantic, weights));
    };
    positions_ = stream(Semantic::position);
    if (!out.normals.empty()) normals_ = stream(Semantic::normal);
    if (!out.tangents.empty()) tangents_ = stream(Semantic::tangent);
    any_joint_mirrors_ =
        std::ranges::any_of(palette, [](const Mat4& joint) { return determinant(joint) < 0; });
  }

  /// False if a position is not finite.
  [[nodiscard]] bool write(const Slice& slice) const {
    bool finite = true;
    slice.for_instances(part_.vertex_count, used_.numbers.size(),
                        [&](std::size_t instance, std::size_t begin, std::size_t end) {
                          finite &= write_vertices(instance, begin, end);
                        });
    const std::size_t corners = corners_of(part_.topology);
    slice.for_instances(part_.index_count / corners, used_.indices.size() / corners,
                        [&](std::size_t instance, std::size_t begin, std::size_t end) {
                          write_indices(instance, begin * corners, end * corners);
                        });
    return finite;
  }

 private:
  [[nodiscard]] Mat4 matrix_of(std::size_t instance) const {
    return instances_.empty() ? world_ : world_ * to_matrix(instances_[instance]);
  }

  [[nodiscard]] std::size_t first_vertex_of(std::size_t instance) const {
    return part_.first_vertex + instance * used_.numbers.size();
  }

  [[nodiscard]] bool write_vertices(std::size_t instance, std::size_t begin,
                                    std::size_t end) const {
    const View<Vec3> positions = positions_.view<Vec3>();
    const View<Vec3> normals = normals_.view<Vec3>();
    Placement place(matrix_of(instance));
    bool finite = true;
    for (std::size_t i = begin, to = first_vertex_of(instance) + begin; i < end; ++i, ++to) {
      const std::size_t from = used_.numbers[i];
      if (skinner_) place = Placement(skinner_.matrix(from));
      out_.positions[to] = transform_point(place.points, positions[from]);
      finite &= is_finite(out_.positions[to]);
      if (!out_.normals.empty()) {
        out_.normals[to] =
            normals.empty() ? Vec3{} : normalize(transform_vector(place.normals, normals[from]));
      }
      if (!out_.tangents.empty()) out_.tangents[to] = tangent_at(from, place);
      if (!out_.uvs.empty()) out_.uvs[to] = uvs_.empty() ? Vec2{} : uvs_[from];
      if (!out_.colors.empty()) {
        out_.colors[to] = colors_.empty() ? stand_in_for(Semantic::color, 0) : colors_[from];
      }
    }
    return finite;
  }

  [[nodiscard]] Vec4 tangent_at(std::size_t vertex, const Placement& place) const {
    if (tangents_.empty()) return {};
    const Vec4 stored = tangents_.view<Vec4>()[vertex];
    const Vec3 along = normalize(transform_vector(place.points, {stored.x, stored.y, stored.z}));
    return {along.x, along.y, along.z, (signs_[vertex].w < 0) != place.mirrors ? -1.0f : 1.0f};
  }

  void write_indices(std::size_t instance, std::size_t begin, std::size_t end) const {
    const std::size_t first = part_.first_index + instance * used_.indices.size();
    std::uint32_t* to = out_.indices[corners_of(part_.topology) - 1].data() + first;
    const std::uint32_t* from = used_.indices.data();
    const auto base = static_cast<std::uint32_t>(first_vertex_of(instance));
    for (std::size_t i = begin; i < end; ++i) to[i] = base + from[i];
    if (part_.topology != Topology::triangles) return;

    std::fill_n(out_.materials.data() + (first + begin) / 3, (end - begin) / 3, part_.material);
    if (skinner_ ? !any_joint_mirrors_ : determinant(matrix_of(instance)) >= 0) return;
    for (std::size_t i = begin; i < end; i += 3) {
      if (!skinner_ || determinant(skinner_.matrix(used_.numbers[from[i]])) < 0) {
        std::swap(to[i + 1], to[i + 2]);
      }
    }
  }

  const FlatPart& part_;
  const UsedVertices& used_;
  std::span<const Transform> instances_;
  const Mat4& world_;
  VertexSkinner skinner_;
  bool any_joint_mirrors_ = false;
  /// Morphed. That drops a tangent's w, which `signs_` keeps.
  Stream positions_, normals_, tangents_;
  View<Vec4> signs_;
  View<Vec2> uvs_;
  View<Vec4> colors_;
  Output& out_;
};

Result<void> write_parts(const FlatPlan& plan, const Scene& scene, const Pose& pose,
                         const FlattenOptions& options, Output& out) {
  std::vector<std::vector<Mat4>> palettes;
  palettes.reserve(scene.skins.size());
  for (const Skin& skin : scene.skins) palettes.push_back(joint_palette(skin, pose.world));

  std::vector<PartWriter> writers;
  writers.reserve(plan.parts.size());
  std::vector<Slice> slices;
  std::size_t indices = 0;
  for (const PlannedPart& planned : plan.parts) {
    const std::size_t count = planned.part.index_count / indices_per_task + 1;
    for (std::size_t i = 0; i < count; ++i) slices.push_back({writers.size(), i, count});
    const SkinIndex skin = scene[planned.part.node].skin;
    writers.emplace_back(planned, scene, pose,
                         skin ? palettes[skin.value] : std::span<const Mat4>(), options.uv_set,
                         out);
    indices += planned.part.index_count;
  }

  const Executor& executor =
      indices < indices_per_task ? serial_executor() : executor_or_default(options.executor);
  return parallel_try(executor, slices.size(), [&](std::size_t i) -> Result<void> {
    if (writers[slices[i].part].write(slices[i])) return {};
    const NodeIndex node = plan.parts[slices[i].part].part.node;
    return fail(Code::non_finite_value,
                fmt::format("node '{}' moves a vertex past the range of a float", scene[node].name),
                {.pointer = fmt::format("/nodes/{}", node.value)});
  });
}

Result<FlatScene> flatten_posed(const Scene& scene, const Pose& pose,
                                const FlattenOptions& options) {
  if (pose.world.size() != scene.nodes.size() || pose.morph_weights.size() != scene.nodes.size()) {
    return fail(InvalidArgument{"pose", fmt::format("one of {} nodes", pose.world.size()),
                                fmt::format("of this scene, which has {}", scene.nodes.size())});
  }
  MESHKILN_TRY(const FlatPlan plan, plan_flatten(scene, options));
  Output out(plan);
  MESHKILN_CHECK(write_parts(plan, scene, pose, options, out));

  FlatScene flat{.positions = std::move(out.positions).share(),
                 .normals = std::move(out.normals).share(),
                 .tangents = std::move(out.tangents).share(),
                 .uvs = std::move(out.uvs).share(),
                 .colors = std::move(out.colors).share(),
                 .triangles = std::move(out.indices[2]).share(),
                 .triangle_materials = std::move(out.materials).share(),
                 .lines = std::move(out.indices[1]).share(),
                 .points = std::move(out.indices[0]).share()};
  for (const PlannedPart& planned : plan.parts) flat.parts.push_back(planned.part);
  return flat;
}

}  // namespace

Result<FlatScene> flatten(const Scene& scene, const FlattenOptions& options) {
  return guarded([&] {
    return options.pose != nullptr ? flatten_posed(scene, *options.pose, options)
                                   : flatten_posed(scene, rest_pose(scene), options);
  });
}

}  // namespace meshkiln
