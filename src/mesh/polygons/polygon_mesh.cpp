#include "mesh/polygons/polygon_mesh.hpp"

#include <algorithm>
#include <atomic>
#include <functional>
#include <numeric>
#include <optional>

#include "core/spread.hpp"
#include "mesh/normals/smooth_normals.hpp"
#include "mesh/polygons/corner_weld.hpp"
#include "mesh/polygons/primitive_streams.hpp"

namespace meshkiln {
namespace {

constexpr std::size_t corners_per_task = std::size_t{1} << 16;

/// A copy of some of a mesh's polygons, with the same positions and values.
class Selection {
 public:
  Selection(const PolygonMesh& whole, std::span<const std::uint32_t> polygons)
      : mesh_{
            .topology = whole.topology, .positions = whole.positions, .channels = whole.channels} {
    const std::span<std::uint32_t> starts = add_list(polygons.size() + 1);
    starts[0] = 0;
    for (std::size_t i = 0; i < polygons.size(); ++i) {
      starts[i + 1] = starts[i] + static_cast<std::uint32_t>(whole.start_of(polygons[i] + 1) -
                                                             whole.start_of(polygons[i]));
    }
    if (!whole.starts.empty()) mesh_.starts = starts;

    const std::span<std::uint32_t> sources = add_list(starts.back());
    for (std::size_t i = 0; i < polygons.size(); ++i) {
      std::iota(sources.data() + starts[i], sources.data() + starts[i + 1],
                static_cast<std::uint32_t>(whole.start_of(polygons[i])));
    }
    const auto select = [&](std::span<const std::uint32_t> all) {
      if (all.empty()) return sources;
      const std::span<std::uint32_t> some = add_list(sources.size());
      for (std::size_t i = 0; i < some.size(); ++i) some[i] = all[sources[i]];
      return some;
    };
    mesh_.corners = select(whole.corners);
    for (PolygonChannel& channel : mesh_.channels) {
      if (channel.mapping == Mapping::corner) channel.indices = select(channel.indices);
    }
  }

  [[nodiscard]] const PolygonMesh& mesh() const { return mesh_; }

 private:
  std::span<std::uint32_t> add_list(std::size_t size) { return lists_.emplace_back(size).span(); }

  std::vector<Buffer<std::uint32_t>> lists_;
  PolygonMesh mesh_;
};

/// All of `mesh` as one primitive. Normals that are not all sound are left out.
BuiltPrimitive build_one(const PolygonMesh& mesh, const BuildOptions& options,
                         const Executor& executor) {
  WeldedCorners welded = weld_corners(mesh, executor);
  const std::span<const std::uint32_t> corners = welded.first_corners.span();
  BuiltPrimitive built{.primitive = {.topology = mesh.topology}};
  std::vector<Attribute>& attributes = built.primitive.attributes;
  attributes.reserve(mesh.channels.size() + 1);

  const PolygonChannel positions{
      .components = 3,
      .values = {reinterpret_cast<const float*>(mesh.positions.data()), 3 * mesh.positions.size()},
      .mapping = Mapping::position};
  attributes.push_back(
      {.stream = gather_channel(mesh, positions, corners, options.arena, executor).stream});
  for (const PolygonChannel& channel : mesh.channels) {
    Gathered gathered = gather_channel(mesh, channel, corners, options.arena, executor);
    if (gathered.absent == corners.size() || gathered.lacks_direction) continue;
    attributes.push_back(
        {channel.semantic, channel.set, std::move(gathered.stream), channel.origin, channel.name});
  }

  if (options.keep_sources) {
    built.sources = Buffer<std::uint32_t>(corners.size());
    spread_ranges(executor, corners.size(), corners_per_task,
                  [&](std::size_t begin, std::size_t end) {
                    for (std::size_t i = begin; i < end; ++i)
                      built.sources[i] = mesh.corners[corners[i]];
                  });
  }
  const std::span placed(reinterpret_cast<const Vec3*>(attributes[0].stream.bytes.data()),
                         corners.size());
  built.primitive.index_stream =
      triangulate_all(mesh, std::move(welded.vertices), placed, options.arena, executor);
  return built;
}

/// The polygons that draw something, ordered by slot. Empty if that is all of them, in one slot.
std::optional<std::vector<std::uint32_t>> order_by_slot(const PolygonMesh& mesh) {
  const auto too_few = [](std::uint32_t start, std::uint32_t end) { return end - start < 3; };
  if (std::ranges::adjacent_find(mesh.slots, std::not_equal_to()) == mesh.slots.end() &&
      std::ranges::adjacent_find(mesh.starts, too_few) == mesh.starts.end()) {
    return std::nullopt;
  }
  std::vector<std::uint32_t> order;
  order.reserve(mesh.polygon_count());
  for (std::uint32_t i = 0; i < mesh.polygon_count(); ++i) {
    if (mesh.starts.empty() || !too_few(mesh.starts[i], mesh.starts[i + 1])) order.push_back(i);
  }
  if (!std::ranges::is_sorted(mesh.slots)) {
    std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return mesh.slots[i]; });
  }
  return order;
}

std::vector<BuiltPrimitive> build_slots(const PolygonMesh& mesh, const BuildOptions& options,
                                        const Executor& executor) {
  std::vector<BuiltPrimitive> built;
  const auto slot_of = [&](std::uint32_t polygon) {
    return mesh.slots.empty() ? 0 : mesh.slots[polygon];
  };
  const std::optional<std::vector<std::uint32_t>> order = order_by_slot(mesh);
  if (!order) {
    built.emplace_back(build_one(mesh, options, executor)).slot = slot_of(0);
    return built;
  }
  for (auto first = order->begin(); first != order->end();) {
    const std::uint32_t slot = slot_of(*first);
    const auto last =
        std::find_if(first, order->end(), [&](std::uint32_t i) { return slot_of(i) != slot; });
    built.emplace_back(build_one(Selection(mesh, {first, last}).mesh(), options, executor)).slot =
        slot;
    first = last;
  }
  return built;
}

}  // namespace

std::vector<BuiltPrimitive> build_primitives(const PolygonMesh& mesh, const BuildOptions& options,
                                             const Executor& executor) {
  if (mesh.corners.empty()) return {};
  if (!options.fill_normals || mesh.topology != Topology::triangles)
    return build_slots(mesh, options, executor);

  // Authored normals are nearly always sound, and there are fewer to check once they are welded.
  const auto authored =
      std::ranges::find(mesh.channels, Semantic::normal, &PolygonChannel::semantic);
  std::vector<BuiltPrimitive> built;
  const auto has_normals = [](const BuiltPrimitive& one) {
    return one.primitive.find(Semantic::normal) != nullptr;
  };
  if (authored != mesh.channels.end()) {
    built = build_slots(mesh, options, executor);
    if (std::ranges::all_of(built, has_normals)) return built;
  }

  CornerNormals normals = smooth_normals(mesh, options.crease_angle, executor);
  PolygonMesh filled = mesh;
  if (authored != mesh.channels.end()) {
    normals = keep_authored(as_channel(normals), mesh, *authored);
    filled.channels.erase(filled.channels.begin() + (authored - mesh.channels.begin()));
  }
  filled.channels.insert(filled.channels.begin(), as_channel(normals));
  std::vector<BuiltPrimitive> complete = build_slots(filled, options, executor);
  for (std::size_t i = 0; i < built.size(); ++i) {
    if (has_normals(built[i])) complete[i] = std::move(built[i]);
  }
  return complete;
}

}  // namespace meshkiln
