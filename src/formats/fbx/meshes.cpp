#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <thread>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"
#include "formats/fbx/geometry/instances.hpp"
#include "formats/fbx/geometry/jobs.hpp"
#include "formats/fbx/import.hpp"
#include "input/vertex_colors.hpp"

namespace meshkiln::fbx {
namespace {

Result<void> build_mesh(const Import& import, MeshJob& job, const Executor& executor,
                        Arena* arena) {
  const Graph& graph = import.graph;
  const ObjectId id = job.source.geometry;
  const Instance& first = job.source.instances.front();
  if (!job.shares_geometric) job.baked = import.rig.of(first.model).basis.matrix();
  const Bake bake(to_array(job.baked));
  const BuildOptions options{.fill_normals = import.context.options().fill_normals,
                             .crease_angle = import.context.options().crease_angle,
                             .keep_sources = is_deformed(graph, id),
                             .arena = arena};

  MESHKILN_TRY(Geometry geometry, read_geometry(graph[id].record, bake, job.slot_count, executor));
  if (drops_colors(import.context.options())) {
    std::erase_if(geometry.elements,
                  [](const Element& element) { return element.semantic == Semantic::color; });
  }
  for (Element& element : geometry.elements) {
    if (element.semantic == Semantic::color && reads_srgb_colors(import.context.options()))
      make_colors_linear(element.values.span(), element.components, executor);
  }
  job.has_holes = !geometry.left_out.empty();
  if (job.is_for_holes) {
    for (std::uint32_t& flag : geometry.left_out) flag = flag == 0 ? 1 : 0;
  }
  std::vector<BuiltPrimitive> built = to_primitives(geometry, bake.mirrors(), options, executor);
  const std::size_t positions = geometry.positions.size();
  job.origin = geometry.origin;
  geometry = {};

  if (options.keep_sources && !built.empty()) {
    MESHKILN_TRY(job.skin, read_skin(graph, import.rig, id, positions, built, executor));
    MESHKILN_TRY(MorphSource morphs, read_morphs(graph, id, bake, positions, built, executor));
    job.mesh.morphs = std::move(morphs.morphs);
    job.source.channels = std::move(morphs.channels);
  }
  job.mesh.name = graph.name(graph[id].name.empty() ? first.model : id);
  if (graph[id].kind == Kind::geometry) job.mesh.metadata.extras = graph.properties(id).user_json();
  job.source.slots.reserve(built.size());
  job.mesh.primitives.reserve(built.size());
  for (BuiltPrimitive& part : built) {
    job.source.slots.push_back(part.slot);
    job.mesh.primitives.push_back(std::move(part.primitive));
  }
  return {};
}

/// The bytes of the file that make one task. A smaller mesh shares its task with its neighbours.
constexpr std::size_t task_size = 128 << 10;

/// The largest first, so that none is left for the end, and the small ones as the file has them,
/// which is kinder to the caches. The order does not depend on the thread count.
std::vector<MeshJob*> in_working_order(std::vector<MeshJob>& jobs) {
  std::vector<MeshJob*> order;
  order.reserve(jobs.size());
  for (MeshJob& job : jobs) order.push_back(&job);
  const auto place = [](const MeshJob* job) {
    return std::pair(SIZE_MAX - std::max(job->size, task_size), job->source.geometry.value);
  };
  if (!std::ranges::is_sorted(order, {}, place)) std::ranges::sort(order, {}, place);
  return order;
}

/// An arena for each thread, because threads that share one each clear the same huge page.
class ThreadArenas {
 public:
  Arena& own() {
    const std::scoped_lock lock(mutex_);
    return arenas_[std::this_thread::get_id()];
  }

 private:
  std::mutex mutex_;
  std::map<std::thread::id, Arena> arenas_;
};

/// Meshes are built side by side. One that would keep a thread busy long after the others gets all
/// threads to itself.
Result<void> build_meshes(const Import& import, std::vector<MeshJob>& jobs) {
  constexpr std::size_t least_large_size = 1 << 20;
  const std::vector<MeshJob*> order = in_working_order(jobs);
  std::size_t total = 1;
  std::vector<std::size_t> starts{0};
  for (std::size_t i = 0, counted = total; i < order.size(); ++i) {
    total += order[i]->size;
    if (total - counted < task_size && i + 1 < order.size()) continue;
    starts.push_back(i + 1);
    counted = total;
  }

  ThreadArenas arenas;
  std::atomic<std::size_t> done = 0;
  const auto build = [&](std::size_t task, const Executor& executor) -> Result<void> {
    Arena* arena = total < Arena::worthwhile ? nullptr : &arenas.own();
    for (std::size_t i = starts[task]; i < starts[task + 1]; ++i) {
      MESHKILN_CHECK(build_mesh(import, *order[i], executor, arena));
      const float share = static_cast<float>(done += order[i]->size) / static_cast<float>(total);
      report_progress(0.1f + 0.6f * share);
    }
    return {};
  };
  const std::size_t tasks = starts.size() - 1;
  const std::size_t large_size = std::max(least_large_size, total / import.executor.concurrency());
  std::size_t large = 0;
  for (; large < tasks && order[starts[large]]->size * 2 > large_size; ++large) {
    MESHKILN_CHECK(build(large, import.executor));
  }
  return parallel_try(import.executor, tasks - large,
                      [&](std::size_t i) { return build(large + i, serial_executor()); });
}

/// Appends a mesh of the holes of each one that has any.
Result<void> build_holes(const Import& import, std::vector<MeshJob>& jobs) {
  for (std::size_t i = 0, count = jobs.size(); i < count; ++i) {
    const MeshJob& whole = jobs[i];
    if (!whole.has_holes) continue;
    MeshJob job{.source = {.geometry = whole.source.geometry, .instances = whole.source.instances},
                .slot_count = whole.slot_count,
                .baked = whole.baked,
                .shares_geometric = whole.shares_geometric,
                .is_for_holes = true};
    checkpoint();
    MESHKILN_CHECK(build_mesh(import, job, import.executor, nullptr));
    job.mesh.name += ".holes";
    job.skin.name += ".holes";
    jobs.push_back(std::move(job));
  }
  return {};
}

}  // namespace

Result<std::vector<MeshSource>> add_meshes(Import& import) {
  MESHKILN_TRY(std::vector<MeshJob> jobs, find_jobs(import));
  MESHKILN_CHECK(build_meshes(import, jobs));
  MESHKILN_CHECK(build_holes(import, jobs));
  InstancePlacer placer(import.rig, import.scene, import.far_parts);
  std::vector<MeshSource> sources;
  sources.reserve(jobs.size());
  import.scene.meshes.reserve(jobs.size());
  for (MeshJob& job : jobs) {
    if (job.mesh.primitives.empty()) continue;
    placer.place(job);
    sources.push_back(std::move(job.source));
  }
  return sources;
}

}  // namespace meshkiln::fbx
