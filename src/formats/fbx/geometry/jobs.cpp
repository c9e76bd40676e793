#include "formats/fbx/geometry/jobs.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"
#include "formats/fbx/syntax/arrays.hpp"

namespace meshkiln::fbx {
namespace {

constexpr std::size_t geometries_per_task = 512;

bool has_geometry(const Object& object) {
  return object.type == "Line" ||
         (object.record["Vertices"] && object.record["PolygonVertexIndex"]);
}

/// What must be equal for two models to be instances of one mesh.
std::array<std::string_view, 3> defining_arrays(Record geometry) {
  return {geometry["Vertices"].encoded(), geometry["PolygonVertexIndex"].encoded(),
          geometry["LayerElementMaterial"]["Materials"].encoded()};
}

class JobList {
 public:
  explicit JobList(Import& import)
      : import_(import),
        graph_(import.graph),
        job_of_(graph_.size(), no_value),
        is_drawable_(graph_.size()) {}

  Result<std::vector<MeshJob>> find() {
    std::size_t links = 0;
    for (const Placement& node : import_.rig.nodes) links += graph_.sources(node.object).size();
    import_.model_materials.reserve(links);
    const std::vector<ObjectId> geometries = graph_.all(Kind::geometry);
    reserve_memory(geometries.size() * sizeof(MeshJob));
    jobs_.reserve(geometries.size());
    parallel_ranges(import_.executor, geometries.size(), geometries_per_task,
                    [&](std::size_t i, std::size_t end) {
                      for (; i < end; ++i) {
                        is_drawable_[geometries[i].value] =
                            has_geometry(graph_[geometries[i]]) ? 1 : 0;
                      }
                    });

    // Each mesh of a model but the first needs a node of its own, which is named after the model.
    std::uint64_t copies = 0;
    for (const Placement& node : import_.rig.nodes) {
      const std::size_t count = add_model(node);
      if (count < 2) continue;
      copies += count - 1;
      count_decoded(count - 1, graph_[node.object].name.size());
    }
    const Limits& limits = graph_.document().limits();
    MESHKILN_CHECK(check_limit("instances", copies, limits.instances));
    MESHKILN_CHECK(check_limit("nodes", import_.scene.nodes.size() + copies, limits.nodes));
    reserve_memory(copies * sizeof(Node));
    return std::move(jobs_);
  }

 private:
  /// The first model with an attribute name.
  struct Original {
    ObjectId model;
    std::array<std::string_view, 3> arrays;
    bool is_deformed = false;
  };

  /// Returns how many geometries it draws.
  std::size_t add_model(const Placement& node) {
    std::vector<ObjectId>& all_materials = import_.model_materials;
    const std::size_t first = all_materials.size();
    for (const Link& link : graph_.sources(node.object)) {
      if (graph_[link.object].kind == Kind::material) all_materials.push_back(link.object);
    }
    const std::span<const ObjectId> materials = std::span(all_materials).subspan(first);

    std::size_t count = 0;
    if (graph_.document().version() < 7000 && has_geometry(graph_[node.object])) {
      add_instance(shared_geometry(node.object), node, materials);
      ++count;
    }
    for (const Link& link : graph_.sources(node.object)) {
      if (is_drawable_[link.object.value] == 0) continue;
      add_instance(link.object, node, materials);
      ++count;
    }
    return count;
  }

  /// Version 6 repeats the geometry within each instance, under one attribute name.
  ObjectId shared_geometry(ObjectId model) {
    const Record record = graph_[model].record;
    const std::string_view name = record["NodeAttributeName"].value().text;
    if (name.empty()) return model;
    const Original own{model, defining_arrays(record), is_deformed(graph_, model)};
    const Original& first = by_attribute_name_.emplace(name, own).first->second;
    // Deformers are connected to one model, not to what the models share.
    return first.arrays == own.arrays && !own.is_deformed && !first.is_deformed ? first.model
                                                                                : model;
  }

  void add_instance(ObjectId geometry, const Placement& node, std::span<const ObjectId> materials) {
    const Matrix baked = node.basis.matrix() * node.geometric;
    if (job_of_[geometry.value] == no_value) {
      job_of_[geometry.value] = static_cast<std::uint32_t>(jobs_.size());
      jobs_.push_back({.source = {.geometry = geometry}, .baked = baked});
    }
    MeshJob& job = jobs_[job_of_[geometry.value]];
    if (!nearly_equal(baked, job.baked)) job.shares_geometric = false;
    job.slot_count = std::max(job.slot_count, materials.size());
    Instance& instance = job.source.instances.emplace_back(Instance{.model = node.object});
    if (import_.context.options().materials) instance.materials = materials;
  }

  Import& import_;
  const Graph& graph_;
  std::vector<MeshJob> jobs_;
  // By object.
  std::vector<std::uint32_t> job_of_;
  std::vector<std::uint8_t> is_drawable_;
  std::map<std::string_view, Original> by_attribute_name_;
};

/// A shape is stored sparsely and becomes an offset for every position. Any number of geometries
/// may also share one deformer, and each gets its own joints and morphs.
void count_deformers(const Graph& graph, ObjectId geometry) {
  constexpr std::size_t bytes_per_link = 256;
  const Record record = graph[geometry].record;
  const std::size_t shape_size = stated_count(record["Vertices"]) * sizeof(float);
  std::size_t nested_shapes = 0;
  for (const Record child : record) nested_shapes += child.name() == "Shape" ? 1 : 0;
  if (nested_shapes > 0) count_decoded(nested_shapes, shape_size);

  for (const ObjectId deformer : graph.sources(geometry, Kind::deformer)) {
    std::size_t links = graph.sources(deformer).size();
    std::size_t shapes = 0;
    for (const ObjectId part : graph.sources(deformer, Kind::deformer)) {
      links += graph.sources(part).size();
      shapes += graph.sources(part, Kind::geometry, "Shape").size();
    }
    count_decoded(links, bytes_per_link);
    count_decoded(shapes, shape_size);
  }
}

}  // namespace

Result<std::vector<MeshJob>> find_jobs(Import& import) {
  MESHKILN_TRY(std::vector<MeshJob> jobs, JobList(import).find());
  const auto weigh = [&](std::size_t task) -> Result<void> {
    const std::size_t end = std::min(jobs.size(), (task + 1) * geometries_per_task);
    for (std::size_t i = task * geometries_per_task; i < end; ++i) {
      jobs[i].size = stored_size(import.graph[jobs[i].source.geometry].record);
      count_deformers(import.graph, jobs[i].source.geometry);
    }
    return {};
  };
  MESHKILN_CHECK(parallel_try(import.executor, jobs.size() / geometries_per_task + 1, weigh));
  return jobs;
}

}  // namespace meshkiln::fbx
