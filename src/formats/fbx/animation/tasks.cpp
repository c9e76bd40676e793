#include "formats/fbx/animation/tasks.hpp"

#include <algorithm>
#include <map>

#include "core/budget.hpp"
#include "core/try.hpp"
#include "formats/fbx/animation/key_forecast.hpp"

namespace meshkiln::fbx {
namespace {

/// Nodes in one task. They share key times, and their channels cost little each.
constexpr std::size_t nodes_per_task = 16;

template <class T>
void sort_unique(std::vector<T>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

/// Finds the meshes whose morphs a property drives.
class Sliders {
 public:
  explicit Sliders(const std::vector<MeshSource>& meshes) {
    for (const MeshSource& mesh : meshes) {
      if (mesh.channels.empty()) continue;
      for (const MorphChannel& channel : mesh.channels) {
        add(by_property_[{channel.object, "DeformPercent"}], mesh);
        add(by_property_[{mesh.geometry, channel.name}], mesh);
      }
      for (const Instance& instance : mesh.instances) add(by_model_[instance.model], mesh);
    }
  }

  /// Appends them to `found`.
  void find(const Binding& binding, std::vector<const MeshSource*>& found) const {
    if (const auto own = by_property_.find({binding.object, binding.property});
        own != by_property_.end()) {
      found.insert(found.end(), own->second.begin(), own->second.end());
    }
    // Older files may keep a geometry's sliders on its model.
    const auto held = by_model_.find(binding.object);
    if (held == by_model_.end()) return;
    for (const MeshSource* mesh : held->second) {
      if (by_property_.contains({mesh->geometry, binding.property})) found.push_back(mesh);
    }
  }

 private:
  using Meshes = std::vector<const MeshSource*>;

  static void add(Meshes& meshes, const MeshSource& mesh) {
    if (meshes.empty() || meshes.back() != &mesh) meshes.push_back(&mesh);
  }

  std::map<std::pair<ObjectId, std::string_view>, Meshes> by_property_;
  std::map<ObjectId, Meshes> by_model_;
};

class Planner {
 public:
  Planner(const Import& import, const std::vector<MeshSource>& meshes)
      : import_(import), scale_followers_(import.rig.nodes.size()), sliders_(meshes) {
    for (const NodeIndex node : import.rig.top_down) {
      if (import.rig[node].inherit == Inherit::plainly) continue;
      for (const NodeIndex source : import.rig.scale_sources(node)) {
        scale_followers_[source.value].push_back(node);
      }
    }
  }

  void plan(std::size_t take, std::vector<BakeTask>& tasks, KeyForecast& keys) const {
    const std::vector<Binding>& bindings = import_.takes[take].bindings;
    const Timeline timeline = TrackReader(import_.settings, import_.takes[take]).timeline();
    Moved moved;
    for (const Binding& binding : bindings) {
      sort(binding, moved);
      keys.add(binding, timeline.duration / timeline.frame, moved.tracks_of_last);
    }
    sort_unique(moved.nodes);
    sort_unique(moved.meshes);

    // One curve can move any number of children and instances, in each of any number of takes.
    std::uint64_t tracks = moved.nodes.size();
    for (const MeshSource* mesh : moved.meshes) {
      tracks += mesh->instances.size() * mesh->channels.size();
    }
    if (tracks > bindings.size()) {
      count_decoded(tracks - bindings.size(), sizeof(Channel));
    }

    for (std::size_t i = 0; i < moved.nodes.size(); ++i) {
      if (i % nodes_per_task == 0) tasks.push_back({.take = take});
      tasks.back().nodes.push_back(moved.nodes[i]);
    }
    for (const MeshSource* mesh : moved.meshes) tasks.push_back({.take = take, .mesh = mesh});
    if (!moved.dropped.empty())
      tasks.push_back({.take = take, .dropped = std::move(moved.dropped)});
  }

 private:
  struct Moved {
    std::vector<NodeIndex> nodes;
    std::vector<const MeshSource*> meshes;
    std::vector<const Binding*> dropped;
    /// The last binding that was not dropped. Its other layers come next, and add nothing.
    const Binding* last = nullptr;
    /// How many nodes the last binding moves.
    std::uint64_t tracks_of_last = 0;
  };

  void sort(const Binding& binding, Moved& moved) const {
    const Binding* last = std::exchange(moved.last, &binding);
    if (last != nullptr && last->object == binding.object && last->property == binding.property) {
      return;
    }
    const NodeIndex node = import_.rig.node_of[binding.object.value];
    if (node && (std::ranges::count(part_names, binding.property) != 0 ||
                 binding.property == "Visibility")) {
      moved.nodes.push_back(node);
      moved.tracks_of_last = 1;
      if (binding.property != part_names[scaling]) return;
      const std::vector<NodeIndex>& followers = scale_followers_[node.value];
      moved.nodes.insert(moved.nodes.end(), followers.begin(), followers.end());
      moved.tracks_of_last += followers.size();
      return;
    }
    const std::size_t before = moved.meshes.size();
    sliders_.find(binding, moved.meshes);
    moved.tracks_of_last = 0;
    for (const MeshSource* mesh : std::span(moved.meshes).subspan(before)) {
      moved.tracks_of_last += mesh->instances.size();
    }
    if (moved.meshes.size() > before || import_.graph[binding.object].kind == Kind::layer) return;
    moved.dropped.push_back(&binding);
    moved.last = nullptr;
  }

  const Import& import_;
  /// For each node, those whose scale depends on its own.
  std::vector<std::vector<NodeIndex>> scale_followers_;
  Sliders sliders_;
};

}  // namespace

Result<std::vector<BakeTask>> plan_tasks(const Import& import,
                                         const std::vector<MeshSource>& meshes) {
  std::vector<BakeTask> tasks;
  const Planner planner(import, meshes);
  KeyForecast keys(import.settings.ticks_per_second / import.settings.frames_per_second);
  for (std::size_t take = 0; take < import.takes.size(); ++take) {
    checkpoint();
    planner.plan(take, tasks, keys);
  }
  MESHKILN_CHECK(keys.check(import.context.options().limits.keys));
  return tasks;
}

}  // namespace meshkiln::fbx
