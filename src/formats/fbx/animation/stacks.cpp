#include <algorithm>
#include <map>
#include <optional>

#include "core/budget.hpp"
#include "core/try.hpp"
#include "formats/fbx/animation/takes.hpp"

namespace meshkiln::fbx {
namespace {

/// None if it is muted.
std::optional<Layer> read_layer(const Graph& graph, ObjectId id) {
  const Properties settings = graph.properties(id);
  if (settings.integer("Mute", 0) != 0 || settings.integer("MutedForSolo", 0) != 0 ||
      settings.integer("MutedByParent", 0) != 0) {
    return std::nullopt;
  }
  const std::int64_t blend = std::clamp<std::int64_t>(settings.integer("BlendMode", 0), 0, 2);
  return Layer{.object = id,
               .blend = static_cast<Layer::Blend>(blend),
               .weight = settings.number("Weight", 100),
               .composes_rotation = settings.integer("RotationAccumulationMode", 0) == 0,
               .multiplies_scale = settings.integer("ScaleAccumulationMode", 0) == 0};
}

/// Reads each layer and curve node once, however many stacks share it.
class StackReader {
 public:
  explicit StackReader(const Graph& graph) : graph_(graph), runs_(graph.size()) {}

  /// How many bindings the stack will have.
  std::uint64_t count_bindings(ObjectId stack) {
    std::uint64_t count = 0;
    for (const ObjectId id : graph_.sources(stack, Kind::layer)) count += contents_of(id).bindings;
    return count;
  }

  /// How many of those counted so far are not copies.
  [[nodiscard]] std::size_t originals() const { return bindings_.size(); }

  Take read(ObjectId stack) {
    const Properties properties = graph_.properties(stack);
    Take take{.name = graph_.name(stack),
              .record = graph_[stack].record,
              .extras = properties.user_json()};
    const auto ticks = [&](std::string_view name) { return double(properties.integer(name, 0)); };
    take.start = ticks("LocalStart");
    take.stop = ticks("LocalStop");
    if (take.stop <= take.start) {
      take.start = ticks("ReferenceStart");
      take.stop = ticks("ReferenceStop");
    }
    take.bindings.reserve(count_bindings(stack));
    for (const ObjectId id : graph_.sources(stack, Kind::layer)) {
      const Contents& contents = contents_of(id);
      if (!contents.layer) continue;
      for (const Run run : contents.curve_nodes) {
        for (const Binding& binding : std::span(bindings_).subspan(run.first, run.count)) {
          take.bindings.emplace_back(binding).layer =
              static_cast<std::uint32_t>(take.layers.size());
        }
      }
      take.layers.push_back(*contents.layer);
    }
    return take;
  }

 private:
  /// One curve node's part of `bindings_`.
  struct Run {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };

  struct Contents {
    std::optional<Layer> layer;
    std::vector<Run> curve_nodes;
    std::uint64_t bindings = 0;
  };

  const Contents& contents_of(ObjectId layer) {
    const auto [entry, is_new] = layers_.try_emplace(layer);
    Contents& contents = entry->second;
    if (!is_new) return contents;
    checkpoint();
    contents.layer = read_layer(graph_, layer);
    if (!contents.layer) return contents;
    for (const ObjectId node : graph_.sources(layer, Kind::curve_node)) {
      std::optional<Run>& run = runs_[node.value];
      if (!run) run = bind(node);
      if (run->count > 0) contents.curve_nodes.push_back(*run);
      contents.bindings += run->count;
    }
    return contents;
  }

  Run bind(ObjectId node) {
    Binding binding{.node = graph_[node].record};
    for (const Link& link : graph_.sources(node)) {
      if (graph_[link.object].kind != Kind::curve) continue;
      Record& curve = binding.curves[component_of(link.property)];
      if (!curve) curve = graph_[link.object].record;
    }
    Run run{.first = static_cast<std::uint32_t>(bindings_.size())};
    for (const Link& link : graph_.destinations(node)) {
      if (link.property.empty()) continue;
      binding.object = link.object;
      binding.property = link.property;
      bindings_.push_back(binding);
      ++run.count;
    }
    return run;
  }

  const Graph& graph_;
  std::vector<Binding> bindings_;
  /// By object.
  std::vector<std::optional<Run>> runs_;
  std::map<ObjectId, Contents> layers_;
};

}  // namespace

Result<std::vector<Take>> read_stacks(const Graph& graph) {
  const std::vector<ObjectId> stacks = graph.all(Kind::stack);
  std::vector<Take> takes;
  if (stacks.empty()) return takes;
  StackReader reader(graph);
  std::uint64_t bindings = 0;
  for (const ObjectId stack : stacks) bindings += reader.count_bindings(stack);
  MESHKILN_CHECK(
      check_limit("instances", bindings - reader.originals(), graph.document().limits().instances));
  reserve_memory(bindings * sizeof(Binding));
  for (const ObjectId stack : stacks) {
    checkpoint();
    takes.push_back(reader.read(stack));
  }
  return takes;
}

}  // namespace meshkiln::fbx
