#include "steps/joined_lods.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "core/budget.hpp"
#include "mesh/corner_lists.hpp"
#include "mesh/match_vertices.hpp"
#include "mesh/used_vertices.hpp"
#include "mesh/vertex_remap.hpp"

namespace meshkiln::step {
namespace {

/// For each vertex, the first that differs from it only in how it is lit.
Buffer<std::uint32_t> first_equal_unlit(Primitive primitive) {
  const auto is_for_light = [](const Attribute& attribute) {
    return attribute.semantic == Semantic::normal || attribute.semantic == Semantic::tangent;
  };
  std::erase_if(primitive.attributes, is_for_light);
  for (MorphTarget& target : primitive.targets) std::erase_if(target.attributes, is_for_light);
  return first_equal(all_streams(primitive), primitive.vertex_count());
}

/// A primitive's share of the joined surface. The simplifier sees one vertex for all that differ
/// only in normal and tangent, and each new triangle then takes those that suit it best.
class JoinedPart {
 public:
  JoinedPart(Primitive primitive, std::size_t index)
      : index_(index),
        primitive_(std::move(primitive)),
        corners_(copy_indices(primitive_.index_stream)),
        sources_(renumber(corners_.span(), primitive_.vertex_count())) {
    if (sources_.size() != primitive_.vertex_count()) gather_vertices(primitive_, sources_.span());
    const Buffer<std::uint32_t> firsts = first_equal_unlit(primitive_);
    for (std::uint32_t& corner : corners_) corner = firsts[corner];
    twins_ = CornerLists(firsts.span(), firsts.size());
    positions_ = primitive_.positions();
    normals_ = primitive_.normals();
    tangents_ = primitive_.tangents();
  }

  /// Of the primitive in its mesh.
  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] std::span<const std::uint32_t> corners() const { return corners_.span(); }
  [[nodiscard]] View<Vec3> positions() const { return positions_; }

  /// Appends a triangle, over the vertices of the primitive as it was given.
  void restore(const std::array<std::uint32_t, 3>& triangle,
               std::vector<std::uint32_t>& out) const {
    const Vec3 origin = positions_[triangle[0]];
    const Vec3 facing =
        normalize(cross(positions_[triangle[1]] - origin, positions_[triangle[2]] - origin));
    // Where a texture is mirrored, the corners off the mirror line tell which side this is.
    float side = 0;
    for (const std::uint32_t corner : triangle) side += mean_handedness(corner);
    for (const std::uint32_t corner : triangle) out.push_back(sources_[best(corner, facing, side)]);
  }

 private:
  /// Not all of them, or the tip of a large fan would take time in the square of its size.
  [[nodiscard]] std::span<const std::uint32_t> choices(std::uint32_t vertex) const {
    return twins_[vertex].first(std::min<std::size_t>(twins_[vertex].size(), 128));
  }

  [[nodiscard]] float mean_handedness(std::uint32_t vertex) const {
    if (tangents_.empty()) return 0;
    float sum = 0;
    for (const std::uint32_t twin : choices(vertex)) sum += tangents_[twin].w;
    return sum / static_cast<float>(choices(vertex).size());
  }

  [[nodiscard]] std::uint32_t best(std::uint32_t vertex, Vec3 facing, float side) const {
    if (normals_.empty()) return vertex;
    std::uint32_t chosen = vertex;
    float highest = -2;
    for (const std::uint32_t twin : choices(vertex)) {
      const bool is_mirrored = !tangents_.empty() && tangents_[twin].w * side < 0;
      const float score = dot(normalize(normals_[twin]), facing) - (is_mirrored ? 0.01f : 0);
      if (score > highest) {
        highest = score;
        chosen = twin;
      }
    }
    return chosen;
  }

  std::size_t index_;
  /// With only the vertices that it uses, which `sources_` numbers as they were.
  Primitive primitive_;
  Buffer<std::uint32_t> corners_;
  Array<std::uint32_t> sources_;
  CornerLists twins_{{}, 0};
  View<Vec3> positions_;
  View<Vec3> normals_;
  View<Vec4> tangents_;
};

using PartLists = std::vector<std::vector<std::uint32_t>>;

/// Primitives keep their own vertices, so that the simplifier takes their borders for seams.
class JoinedSurface {
 public:
  explicit JoinedSurface(const Mesh& mesh) {
    std::size_t corner_count = 0;
    for (std::size_t i = 0; i < mesh.primitives.size(); ++i) {
      if (mesh.primitives[i].topology != Topology::triangles) continue;
      const JoinedPart& part = parts_.emplace_back(mesh.primitives[i], i);
      starts_.push_back(starts_.back() + part.positions().size());
      corner_count += part.corners().size();
    }
    Buffer<Vec3> points(starts_.back());
    Buffer<std::uint32_t> corners(corner_count);
    std::uint32_t* out = corners.data();
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      std::ranges::copy(parts_[i].positions(), points.data() + starts_[i]);
      for (const std::uint32_t corner : parts_[i].corners()) {
        *out++ = static_cast<std::uint32_t>(starts_[i] + corner);
      }
    }
    positions_ = Stream::of(std::move(points).share());
    triangles_ = std::move(corners).share();
  }

  [[nodiscard]] const Stream& positions() const { return positions_; }
  [[nodiscard]] const Array<std::uint32_t>& triangles() const { return triangles_; }

  /// Each part's triangles of a level. None if a triangle spans two parts.
  [[nodiscard]] std::optional<PartLists> share_out(const Array<std::uint32_t>& indices) const {
    PartLists lists(parts_.size());
    Poller poller(1U << 16U);
    for (std::size_t i = 0; i < indices.size(); i += 3) {
      poller.reach(i);
      const auto part = static_cast<std::size_t>(std::ranges::upper_bound(starts_, indices[i]) -
                                                 starts_.begin() - 1);
      std::array<std::uint32_t, 3> triangle{};
      for (std::size_t k = 0; k < 3; ++k) {
        triangle[k] = indices[i + k] - static_cast<std::uint32_t>(starts_[part]);
        if (triangle[k] >= parts_[part].positions().size()) return std::nullopt;
      }
      parts_[part].restore(triangle, lists[part]);
    }
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      // A level cannot be empty, so a part that has vanished keeps a triangle of its own.
      const std::span<const std::uint32_t> own = parts_[i].corners();
      if (lists[i].empty()) parts_[i].restore({own[0], own[1], own[2]}, lists[i]);
    }
    return lists;
  }

  void add_level(const PartLists& lists, float error, std::vector<LodChain>& chains) const {
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      Buffer<std::uint32_t> indices(lists[i].size());
      std::ranges::copy(lists[i], indices.begin());
      chains[parts_[i].index()].push_back({std::move(indices).share(), error});
    }
  }

 private:
  std::vector<JoinedPart> parts_;
  /// The first vertex of each part, and then their count.
  std::vector<std::size_t> starts_{0};
  Stream positions_;
  Array<std::uint32_t> triangles_;
};

}  // namespace

bool has_hard_edges(const Mesh& mesh) {
  for (Primitive primitive : mesh.primitives) {
    if (primitive.topology != Topology::triangles) continue;
    trim_shared_vertices(primitive);
    const Buffer<std::uint32_t> lit = first_equal(all_streams(primitive), primitive.vertex_count());
    if (!std::ranges::equal(lit, first_equal_unlit(primitive))) return true;
  }
  return false;
}

std::vector<LodChain> build_joined_lods(const Mesh& mesh, std::size_t levels, Goal goal,
                                        const Executor& executor) {
  const JoinedSurface surface(mesh);
  std::vector<LodChain> chains(mesh.primitives.size());
  // Errors add up along a chain, so levels start from the full surface where that is affordable.
  Lod start{surface.triangles()};
  std::size_t last_count = start.indices.size();
  float error = 0;
  auto wanted = static_cast<float>(start.indices.size());
  for (std::size_t level = 0; level < levels; ++level) {
    wanted *= goal.ratio;
    const Goal rest{wanted / static_cast<float>(start.indices.size()),
                    goal.max_error - start.error};
    const Lod next = simplify_measured(start.indices, surface.positions(), rest, executor);
    const auto memory = count_memory(next.indices.size() * 8);
    const std::optional<PartLists> lists = surface.share_out(next.indices);
    if (!lists) break;
    std::size_t count = 0;
    for (const std::vector<std::uint32_t>& list : *lists) count += list.size();
    if (!is_worth_a_level(std::exchange(last_count, count), count, goal.ratio)) break;
    error = std::min(std::max(start.error + next.error, error), goal.max_error);
    surface.add_level(*lists, error, chains);
    if (start.indices.size() / 3 > region_triangles) start = {next.indices, error};
  }
  for (std::size_t i = 0; i < chains.size(); ++i) {
    const auto is_whole = [&](const Lod& lod) {
      return lod.indices.size() == mesh.primitives[i].index_stream.count;
    };
    if (std::ranges::all_of(chains[i], is_whole)) chains[i].clear();
  }
  return chains;
}

}  // namespace meshkiln::step
