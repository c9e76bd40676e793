#include "formats/fbx/geometry/morphs.hpp"

#include <algorithm>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"
#include "formats/fbx/syntax/arrays.hpp"

namespace meshkiln::fbx {
namespace {

struct MorphShape {
  Record record;
  /// How many percent of each offset count, or none if all of it does.
  Record mask{};
};

/// The channels, and each morph's shape.
class Shapes {
 public:
  Shapes(const Graph& graph, ObjectId geometry) : graph_(graph), geometry_(geometry) {}

  Result<void> find() {
    for (const ObjectId deformer : graph_.sources(geometry_, Kind::deformer, "BlendShape")) {
      for (const ObjectId channel : graph_.sources(deformer, Kind::deformer, "BlendShapeChannel")) {
        MESHKILN_CHECK(add_channel(channel));
      }
    }
    if (all.empty()) add_nested_shapes();
    return {};
  }

  MorphSource source;
  std::vector<MorphShape> all;

 private:
  MorphChannel::Stop add_shape(MorphShape shape, std::string name, double percent) {
    all.push_back(shape);
    source.morphs.push_back({.name = std::move(name)});
    return {percent, static_cast<std::uint32_t>(all.size() - 1)};
  }

  void add(MorphChannel channel) {
    channel.stops.push_back({0, no_value});
    std::ranges::stable_sort(channel.stops, {}, &MorphChannel::Stop::percent);
    source.channels.push_back(std::move(channel));
  }

  Result<void> add_channel(ObjectId id) {
    const std::vector<ObjectId> shapes = graph_.sources(id, Kind::geometry, "Shape");
    if (shapes.empty()) return {};
    const Object& object = graph_[id];
    MESHKILN_TRY(const Buffer<double> percents, read_array<double>(object.record["FullWeights"]));

    MorphChannel channel{.object = id, .name = object.name};
    const Properties properties(object.record);
    channel.rest_percent =
        properties.number("DeformPercent", to_float(object.record["DeformPercent"].value().real));
    // Maya writes "deformer.shape", and the shape is what the artist named.
    const std::string_view last_shape = graph_[shapes.back()].name;
    if (channel.name.empty() || channel.name.ends_with("." + std::string(last_shape))) {
      channel.name = last_shape;
    }
    // Blender fills FullWeights with the shape key's vertex group instead.
    const bool has_percents = percents.size() == shapes.size();
    const Record mask =
        shapes.size() == 1 && !has_percents ? object.record["FullWeights"] : Record();
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      const bool is_last = i + 1 == shapes.size();
      double percent = has_percents ? to_float(percents[i]) : 0;
      if (percent == 0) percent = 100 * double(i + 1) / double(shapes.size());
      const std::string_view name = is_last ? channel.name : graph_[shapes[i]].name;
      channel.stops.push_back(
          add_shape({graph_[shapes[i]].record, mask}, graph_.document().decode(name), percent));
    }
    add(std::move(channel));
    return {};
  }

  /// Before version 7.2, shapes are records within the geometry.
  void add_nested_shapes() {
    const Record geometry = graph_[geometry_].record;
    if (!geometry["Shape"]) return;
    const Properties properties(geometry);
    for (const Record record : geometry) {
      if (record.name() != "Shape") continue;
      const std::string_view name = record.value().text;
      add({.name = name,
           .rest_percent = properties.number(name, 0),
           .stops = {add_shape({record}, graph_.document().decode(name), 100)}});
    }
  }

  const Graph& graph_;
  ObjectId geometry_;
};

/// A shape's offsets, one for each position of the mesh.
struct Offsets {
  Buffer<Vec3> positions;
  /// Empty if all are zero, as most exporters leave them.
  Buffer<Vec3> normals;
};

Result<Offsets> read_offsets(MorphShape source, const Bake& bake, std::size_t positions) {
  const Record shape = source.record;
  MESHKILN_TRY(const auto indices, read_array<std::uint32_t>(shape["Indexes"]));
  MESHKILN_TRY(auto moves, read_array<double>(shape["Vertices"]));
  MESHKILN_TRY(auto normal_moves, read_array<float>(shape["Normals"]));
  MESHKILN_TRY(const auto mask, read_array<double>(source.mask));
  if (3 * mask.size() == moves.size()) {
    for (std::size_t i = 0; i < moves.size(); ++i) moves[i] *= mask[i / 3] / 100;
  }
  const bool has_normals = normal_moves.size() == moves.size() &&
                           std::ranges::any_of(normal_moves, [](float part) { return part != 0; });
  if (has_normals) bake.turn_normals(normal_moves.span());

  Offsets offsets{{positions, Vec3{}}, {has_normals ? positions : 0, Vec3{}}};
  std::uint64_t strays = 0;
  for (std::size_t i = 0; i < moves.size() / 3; ++i) {
    const std::size_t position = indices.empty() ? i : i < indices.size() ? indices[i] : positions;
    const Vec3 move = bake.offset(&moves[3 * i]);
    if (position >= positions || !is_finite(move)) {
      ++strays;
      continue;
    }
    offsets.positions[position] = move;
    if (!has_normals) continue;
    const Vec3 bend{normal_moves[3 * i], normal_moves[3 * i + 1], normal_moves[3 * i + 2]};
    if (is_finite(bend)) offsets.normals[position] = bend;
  }
  if (strays > 0) {
    shape.warn(Code::value_repaired,
               "a blend shape's offset is not finite or for no vertex, and was dropped", strays);
  }
  return offsets;
}

Attribute gather(Semantic semantic, const Buffer<Vec3>& offsets, const BuiltPrimitive& built) {
  Buffer<Vec3> values(built.sources.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = offsets[built.sources[i]];
  return {.semantic = semantic, .stream = Stream::of(std::move(values).share())};
}

}  // namespace

void MorphChannel::weigh(double percent, double* weights) const {
  // Past either end, the outermost pair of stops carries on.
  const auto above =
      std::ranges::upper_bound(stops.begin() + 1, stops.end() - 1, percent, {}, &Stop::percent);
  const Stop& below = above[-1];
  const double span = above->percent - below.percent;
  const double share = span > 0 ? (percent - below.percent) / span : 1;
  if (below.morph != no_value) weights[below.morph] = 1 - share;
  if (above->morph != no_value) weights[above->morph] = share;
}

bool is_deformed(const Graph& graph, ObjectId geometry) {
  return graph.first_source(geometry, Kind::deformer) || graph[geometry].record["Shape"];
}

Result<MorphSource> read_morphs(const Graph& graph, ObjectId geometry, const Bake& bake,
                                std::size_t positions, std::span<BuiltPrimitive> primitives,
                                const Executor& executor) {
  Shapes shapes(graph, geometry);
  MESHKILN_CHECK(shapes.find());
  const std::size_t count = shapes.all.size();
  std::size_t vertices = 0;
  for (const BuiltPrimitive& built : primitives) vertices += built.sources.size();
  // `find_jobs` has counted the positions that the geometry states.
  const std::size_t stated = stated_count(graph[geometry].record["Vertices"]) / 3;
  const std::size_t uncounted = std::max({vertices, positions, stated}) - stated;
  count_decoded(count, uncounted * sizeof(Vec3) + primitives.size() * sizeof(Attribute));
  for (BuiltPrimitive& built : primitives) built.primitive.targets.resize(count);

  const auto add_target = [&](std::size_t i) -> Result<void> {
    MESHKILN_TRY(const Offsets offsets, read_offsets(shapes.all[i], bake, positions));
    for (BuiltPrimitive& built : primitives) {
      std::vector<Attribute>& target = built.primitive.targets[i].attributes;
      target.push_back(gather(Semantic::position, offsets.positions, built));
      if (!offsets.normals.empty() && built.primitive.find(Semantic::normal) != nullptr) {
        target.push_back(gather(Semantic::normal, offsets.normals, built));
      }
    }
    return {};
  };
  MESHKILN_CHECK(parallel_try(executor, count, add_target));

  MorphSource& source = shapes.source;
  std::vector<double> weights(count);
  for (const MorphChannel& channel : source.channels) {
    channel.weigh(channel.rest_percent, weights.data());
  }
  for (std::size_t i = 0; i < count; ++i) source.morphs[i].weight = to_float(weights[i]);
  return std::move(source);
}

}  // namespace meshkiln::fbx
