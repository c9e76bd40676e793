#include "formats/obj/meshes.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <optional>

#include "core/budget.hpp"
#include "core/spread.hpp"
#include "core/try.hpp"
#include "mesh/normals/smooth_normals.hpp"
#include "mesh/polygons/polygon_mesh.hpp"
#include "meshkiln/steps.hpp"

namespace meshkiln::obj {
namespace {

using Indices = std::span<const std::uint32_t>;

template <class Vector>
PolygonChannel channel_of(Semantic semantic, const Buffer<Vector>& values, Indices indices) {
  constexpr std::size_t components = sizeof(Vector) / sizeof(float);
  return {.semantic = semantic,
          .components = components,
          .values = {reinterpret_cast<const float*>(values.data()), components * values.size()},
          .mapping = semantic == Semantic::color ? Mapping::position : Mapping::corner,
          .indices = indices};
}

PolygonMesh polygons_of(const Vertices& vertices, Indices positions, Indices uvs, Indices normals) {
  PolygonMesh mesh{.positions = vertices.positions.span(), .corners = positions};
  if (!vertices.normals.empty())
    mesh.channels.push_back(channel_of(Semantic::normal, vertices.normals, normals));
  if (!vertices.uvs.empty()) mesh.channels.push_back(channel_of(Semantic::uv, vertices.uvs, uvs));
  if (!vertices.colors.empty())
    mesh.channels.push_back(channel_of(Semantic::color, vertices.colors, {}));
  if (!vertices.colors_with_alpha.empty())
    mesh.channels.push_back(channel_of(Semantic::color, vertices.colors_with_alpha, {}));
  return mesh;
}

bool states_smoothing(const Part& part) { return part.runs.back().smoothing.has_value(); }

/// Slot 0 is no material.
std::uint32_t slot_of(const Run& run) { return run.material.value + 1; }
std::uint32_t smoothing_of(const Run& run) { return run.smoothing.value_or(0); }

/// Normals for a file that has none. They are made for all faces at once, so that a smooth surface
/// has no seam where one group ends and the next begins.
CornerNormals normals_for_all(const Document& document, const Outline& outline,
                              const ReadContext& context) {
  PolygonMesh mesh{.positions = document.vertices.positions.span(),
                   .corners = document.corners.positions.span(),
                   .starts = document.face_starts.span()};
  const float crease_angle = context.options().crease_angle;
  if (std::ranges::none_of(outline.parts, states_smoothing)) {
    // Nothing says which vertices belong together, and exporters repeat them at UV seams.
    return seamless_normals(mesh, {.crease_angle = crease_angle}, context.executor());
  }
  Buffer<std::uint32_t> groups(mesh.polygon_count());
  for (const Part& part : outline.parts) {
    for (const Run& run : part.runs)
      std::fill(groups.data() + run.begin.faces, groups.data() + run.end.faces, smoothing_of(run));
  }
  mesh.smoothing_groups = groups.span();
  return smooth_normals(mesh, crease_angle, context.executor());
}

/// The faces of some runs. It refers to the whole file's lists unless other faces lie between.
class RunFaces {
 public:
  RunFaces(const PolygonMesh& whole, std::span<const Run> runs, bool may_have_short_faces)
      : whole_(whole), runs_(runs), mesh_(whole) {
    for (const Run& run : runs) {
      faces_ += run.end.faces - run.begin.faces;
      corners_ += whole.start_of(run.end.faces) - whole.start_of(run.begin.faces);
    }
    mesh_.corners = own_corners(whole.corners);
    for (PolygonChannel& channel : mesh_.channels) {
      if (channel.mapping == Mapping::corner) channel.indices = own_corners(channel.indices);
    }
    mesh_.starts = corners_ == 3 * faces_ && !may_have_short_faces ? Indices() : own_starts();
  }

  /// Adds each face's slot and smoothing group.
  void annotate() {
    mesh_.slots = per_face(slot_of);
    if (runs_.back().smoothing) mesh_.smoothing_groups = per_face(smoothing_of);
  }

  [[nodiscard]] const PolygonMesh& mesh() const { return mesh_; }

 private:
  Indices own_corners(Indices all) {
    const std::size_t first = runs_.front().begin.faces;
    if (runs_.back().end.faces - first == faces_)
      return all.subspan(whole_.start_of(first), corners_);
    std::uint32_t* out = lists_.emplace_back(corners_).data();
    for (const Run& run : runs_) {
      out = std::copy(all.data() + whole_.start_of(run.begin.faces),
                      all.data() + whole_.start_of(run.end.faces), out);
    }
    return lists_.back().span();
  }

  Indices own_starts() {
    if (faces_ == whole_.polygon_count()) return whole_.starts;
    std::uint32_t* out = lists_.emplace_back(faces_ + 1).data();
    *out = 0;
    for (const Run& run : runs_) {
      const std::uint32_t shift = *out - whole_.starts[run.begin.faces];
      for (std::size_t face = run.begin.faces; face < run.end.faces; ++face)
        *++out = whole_.starts[face + 1] + shift;
    }
    return lists_.back().span();
  }

  Indices per_face(std::uint32_t (*value_of)(const Run&)) {
    std::uint32_t* out = lists_.emplace_back(faces_).data();
    for (const Run& run : runs_)
      out = std::fill_n(out, run.end.faces - run.begin.faces, value_of(run));
    return lists_.back().span();
  }

  const PolygonMesh& whole_;
  std::span<const Run> runs_;
  PolygonMesh mesh_;
  std::size_t faces_ = 0;
  std::size_t corners_ = 0;
  std::vector<Buffer<std::uint32_t>> lists_;
};

class MeshBuilder {
 public:
  MeshBuilder(const Document& document, const Outline& outline, const ReadContext& context)
      : document_(document),
        context_(context),
        options_{.fill_normals = context.options().fill_normals,
                 .crease_angle = context.options().crease_angle},
        whole_(polygons_of(document.vertices, document.corners.positions.span(),
                           document.corners.uvs.span(), document.corners.normals.span())) {
    whole_.starts = document.face_starts.span();
    if (options_.fill_normals && document.vertices.normals.empty() && !whole_.corners.empty()) {
      normals_ = normals_for_all(document, outline, context);
      whole_.channels.insert(whole_.channels.begin(), as_channel(normals_));
    }
  }

  [[nodiscard]] Mesh build(const Part& part, Arena* arena) const {
    Mesh mesh;
    add_faces_as_written(mesh, part, arena);
    const auto lacks_normals = [](const Primitive& primitive) {
      return primitive.normals().empty();
    };
    if (options_.fill_normals && std::ranges::any_of(mesh.primitives, lacks_normals)) {
      // Smoothing reaches across materials, so this needs the part as a whole.
      mesh.primitives.clear();
      RunFaces faces(whole_, part.runs, document_.may_have_short_faces);
      faces.annotate();
      add_primitives(mesh, faces.mesh(), options_);
    }
    add_loose(mesh, part, Topology::lines, document_.line_corners, &Place::line_corners);
    add_loose(mesh, part, Topology::points, document_.points, &Place::points);
    return mesh;
  }

 private:
  void add_primitives(Mesh& mesh, const PolygonMesh& polygons, const BuildOptions& options,
                      std::uint32_t first_slot = 0) const {
    for (BuiltPrimitive& built : build_primitives(polygons, options, context_.executor())) {
      const std::uint32_t slot = first_slot + built.slot;
      if (slot != 0 && context_.options().materials)
        built.primitive.material = MaterialIndex(slot - 1);
      mesh.primitives.push_back(std::move(built.primitive));
    }
  }

  /// A material's faces nearly always lie together, so taking one material at a time copies
  /// nothing.
  void add_faces_as_written(Mesh& mesh, const Part& part, Arena* arena) const {
    std::span<const Run> runs = part.runs;
    std::vector<Run> sorted;
    if (!std::ranges::is_sorted(runs, {}, slot_of)) {
      sorted = part.runs;
      std::ranges::stable_sort(sorted, {}, slot_of);
      runs = sorted;
    }
    mesh.primitives.reserve(std::min<std::size_t>(runs.size(), 8));
    for (std::span<const Run> rest = runs; !rest.empty();) {
      const std::uint32_t slot = slot_of(rest.front());
      const std::span<const Run> same(rest.begin(),
                                      std::ranges::upper_bound(rest, slot, {}, slot_of));
      add_primitives(mesh, RunFaces(whole_, same, document_.may_have_short_faces).mesh(),
                     {.fill_normals = false, .arena = arena}, slot);
      rest = rest.subspan(same.size());
    }
  }

  void add_loose(Mesh& mesh, const Part& part, Topology topology, std::span<const LooseCorner> all,
                 std::size_t Place::*place) const {
    const auto is_placed = [&](LooseCorner corner) {
      return is_finite(document_.vertices.positions[corner.position]);
    };
    std::vector<std::uint32_t> positions;
    std::vector<std::uint32_t> uvs;
    std::vector<std::uint32_t> normals;
    std::vector<std::uint32_t> slots;
    Poller poller(1 << 16);
    for (const Run& run : part.runs) {
      for (std::size_t at = run.begin.*place; at < run.end.*place; at += corners_of(topology)) {
        const std::span<const LooseCorner> element = all.subspan(at, corners_of(topology));
        if (!std::ranges::all_of(element, is_placed)) continue;
        slots.push_back(slot_of(run));
        poller.reach(slots.size());
        for (const LooseCorner corner : element) {
          positions.push_back(corner.position);
          uvs.push_back(corner.uv);
          normals.push_back(corner.normal);
        }
      }
    }
    if (slots.empty()) return;
    PolygonMesh elements = polygons_of(document_.vertices, positions, uvs, normals);
    elements.topology = topology;
    elements.slots = slots;
    add_primitives(mesh, elements, options_);
  }

  const Document& document_;
  const ReadContext& context_;
  BuildOptions options_;
  PolygonMesh whole_;
  CornerNormals normals_;
};

/// Roughly what building it costs, in faces.
std::size_t weight_of(const Part& part) {
  constexpr std::size_t each_run = 30;
  std::size_t weight = 0;
  for (const Run& run : part.runs) {
    weight += each_run + (run.end.faces - run.begin.faces) + (run.end.points - run.begin.points) +
              (run.end.line_corners - run.begin.line_corners);
  }
  return weight;
}

/// Consecutive parts that one thread builds.
struct Batch {
  std::size_t begin, end, weight;
};

/// Enough that handing it out costs little, and that a small file starts no thread.
constexpr std::size_t batch_weight = 10'000;

std::vector<Batch> batches_of(const std::vector<Part>& parts) {
  std::vector<Batch> batches;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::size_t weight = weight_of(parts[i]);
    if (batches.empty() || batches.back().weight + weight > batch_weight)
      batches.push_back({i, i, 0});
    batches.back().end = i + 1;
    batches.back().weight += weight;
  }
  return batches;
}

}  // namespace

Result<std::vector<Mesh>> build_meshes(const Document& document, const Outline& outline,
                                       ReadContext& context, std::span<const SideTask> side_tasks) {
  const MeshBuilder builder(document, outline, context);
  std::vector<Mesh> meshes(outline.parts.size());
  const std::vector<Batch> batches = batches_of(outline.parts);
  std::size_t total = 0;
  for (const Batch& batch : batches) total += batch.weight;
  std::atomic<std::size_t> done = 0;
  const auto build = [&](const Batch& batch, Arena* arena) {
    for (std::size_t i = batch.begin; i < batch.end; ++i)
      meshes[i] = builder.build(outline.parts[i], arena);
    report_progress(std::lerp(
        parsed_share, 1.0f, static_cast<float>(done += batch.weight) / static_cast<float>(total)));
  };

  // A large part spreads its own work over the threads; the small ones get a thread each.
  const std::size_t threads = total > 2 * batch_weight ? context.executor().concurrency() : 1;
  std::vector<Batch> small;
  for (const Batch& batch : batches) {
    if (batch.weight > std::max(total / (2 * threads), 10 * batch_weight)) {
      build(batch, nullptr);
    } else {
      small.push_back(batch);
    }
  }
  // Threads that shared an arena would each clear every page of it.
  std::vector<Arena> arenas(std::min(threads, document.text.size() / Arena::worthwhile));
  MESHKILN_CHECK(parallel_try(threads > 1 ? context.executor() : serial_executor(),
                              side_tasks.size() + small.size(), [&](std::size_t i) {
                                if (i < side_tasks.size()) return side_tasks[i]();
                                build(small[i - side_tasks.size()],
                                      arenas.empty() ? nullptr : &arenas[i % arenas.size()]);
                                return Result<void>();
                              }));
  return meshes;
}

}  // namespace meshkiln::obj
