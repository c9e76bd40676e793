// From a geometry's faces and primvars to primitives.

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "core/spread.hpp"
#include "formats/usd/schemas/geometry.hpp"
#include "mesh/polygons/primitive_streams.hpp"

namespace meshkiln::usd {
namespace {

/// A channel, and what keeps its numbers alive.
struct OwnedChannel {
  PolygonChannel channel{};
  Array<float> values{};
  Array<std::uint32_t> indices{};

  void set(Array<float> numbers) { channel.values = (values = std::move(numbers)).span(); }
  void set(Array<std::uint32_t> numbers) {
    channel.indices = (indices = std::move(numbers)).span();
  }
};

Stream float_stream(const Array<float>& numbers, std::uint8_t width, std::size_t count) {
  return {numbers.bytes(), {ComponentType::f32, width}, count, width * sizeof(float)};
}

class PrimitiveBuilder {
 public:
  PrimitiveBuilder(const Geometry& geometry, const ReadContext& context, Arena* arena)
      : geometry_(geometry),
        context_(context),
        arena_(arena),
        faces_(read_faces(geometry, context, built_.warnings)),
        mesh_{.topology = faces_.topology,
              .positions = {reinterpret_cast<const Vec3*>(faces_.points.data()),
                            faces_.point_count()},
              .corners = faces_.corners.span(),
              .starts = faces_.starts.span()} {}

  BuiltGeometry build() {
    if (mesh_.corners.empty()) return std::move(built_);
    add_channels();
    const Buffer<std::uint32_t> slots = read_slots();
    mesh_.slots = slots.span();
    const LoadOptions& options = context_.options();
    const bool deforms = !geometry_.joint_order.empty() || !geometry_.morphs.empty();
    if (!deforms && is_ready_to_draw()) {
      built_.primitives.push_back({.primitive = as_it_lies()});
    } else {
      for (const OwnedChannel& each : channels_) mesh_.channels.push_back(each.channel);
      count_derived(mesh_.corners.size() * (channels_.size() + 1) * sizeof(float));
      built_.primitives =
          build_primitives(mesh_, {options.fill_normals, options.crease_angle, deforms, arena_},
                           context_.executor());
    }
    for (BuiltPrimitive& each : built_.primitives) {
      if (geometry_.shows_colors[each.slot]) continue;
      std::erase_if(each.primitive.attributes, [](const Attribute& attribute) {
        return attribute.semantic == Semantic::color;
      });
    }
    if (deforms) deform(geometry_, faces_, options.limits, built_);
    return std::move(built_);
  }

 private:
  [[nodiscard]] std::uint32_t source_face(std::size_t polygon) const {
    return faces_.source_faces.empty() ? static_cast<std::uint32_t>(polygon)
                                       : faces_.source_faces[polygon];
  }

  [[nodiscard]] std::size_t elements_for(Spread spread) const {
    if (spread == Spread::constant) return 1;
    if (spread == Spread::face) return faces_.stated_faces;
    return spread == Spread::point ? faces_.point_count() : faces_.stated_corners;
  }

  /// The number of each corner's value, given that of each of the primvar's elements.
  [[nodiscard]] Array<std::uint32_t> by_corner(Spread spread,
                                               const Array<std::uint32_t>& indices) const {
    Buffer<std::uint32_t> result(mesh_.corners.size(), 0);
    if (spread == Spread::corner) std::ranges::copy(faces_.source_corners, result.begin());
    for (std::size_t i = 0; spread == Spread::face && i < mesh_.polygon_count(); ++i)
      std::fill(result.begin() + mesh_.start_of(i), result.begin() + mesh_.start_of(i + 1),
                source_face(i));
    if (!indices.empty()) {
      for (std::uint32_t& index : result) index = indices[index];
    }
    return std::move(result).share();
  }

  Array<std::uint32_t> checked_indices(const Primvar& primvar, std::size_t values) {
    Array<std::uint32_t> indices = primvar.indices.indices();
    const auto is_stray = [values](std::uint32_t index) { return index >= values; };
    const auto stray = std::ranges::find_if(indices, is_stray);
    if (stray == indices.end()) return indices;
    built_.warnings.push_back(
        diagnose(AttributeIndexOutOfRange{primvar.label.empty() ? "normal" : primvar.label,
                                          static_cast<std::int32_t>(*stray), values}));
    Buffer<std::uint32_t> mended(indices.size());
    std::ranges::replace_copy_if(indices, mended.begin(), is_stray, no_value);
    return std::move(mended).share();
  }

  std::optional<OwnedChannel> read_channel(const Primvar& primvar) {
    const std::size_t width = primvar.values.rep.width() *
                              (primvar.semantic == Semantic::custom ? primvar.element_size : 1);
    OwnedChannel result{
        {.semantic = primvar.semantic,
         .name = primvar.label,
         .components = static_cast<std::uint8_t>(width),
         .mapping = primvar.spread == Spread::point ? Mapping::position : Mapping::corner}};
    result.set(primvar.values.floats());
    const std::size_t values = result.values.size() / width;
    if (values == 0) return std::nullopt;
    const Array<std::uint32_t> indices = checked_indices(primvar, values);
    const std::size_t present = indices.empty() ? values : indices.size();
    if (const std::size_t needed = elements_for(primvar.spread); present < needed) {
      built_.warnings.push_back(diagnose(
          Code::invalid_value,
          fmt::format("the primvar '{}' has {} values where {} are needed, and is ignored",
                      primvar.label.empty() ? "normals" : primvar.label, present, needed)));
      return std::nullopt;
    }
    const bool is_direct = primvar.spread == Spread::point ||
                           (primvar.spread == Spread::corner && faces_.source_corners.empty());
    result.set(is_direct ? indices : by_corner(primvar.spread, indices));
    return result;
  }

  void flip_v(OwnedChannel& uvs) const {
    const std::size_t width = std::exchange(uvs.channel.components, 2);
    Buffer<float> flipped = make_buffer<float>(uvs.values.size() / width * 2, arena_);
    const float* from = uvs.values.data();
    float* to = flipped.data();
    spread_ranges(context_.executor(), flipped.size() / 2, std::size_t{1} << 18,
                  [=](std::size_t begin, std::size_t end) {
                    for (std::size_t i = begin; i < end; ++i) {
                      to[2 * i] = from[width * i];
                      to[2 * i + 1] = 1 - from[width * i + 1];
                    }
                  });
    uvs.set(std::move(flipped).share());
  }

  /// One RGBA colour for each corner. Without colours it is white.
  [[nodiscard]] OwnedChannel join_opacity(const OwnedChannel* colors,
                                          const OwnedChannel& opacity) const {
    Buffer<float> rgba(4 * mesh_.corners.size(), 1);
    const auto fill = [&](const PolygonChannel& from, std::size_t first, std::size_t count) {
      for (std::size_t corner = 0; corner < mesh_.corners.size(); ++corner) {
        const std::size_t value = mesh_.value_of(from, corner);
        if (value != no_value)
          std::copy_n(&from.values[value * from.components], count, &rgba[4 * corner + first]);
      }
    };
    if (colors != nullptr) fill(colors->channel, 0, 3);
    fill(opacity.channel, 3, 1);
    OwnedChannel result{{.semantic = Semantic::color, .components = 4}};
    result.set(std::move(rgba).share());
    return result;
  }

  [[nodiscard]] OwnedChannel blank_uvs(std::uint32_t set) const {
    OwnedChannel result{{.semantic = Semantic::uv, .set = set, .components = 2}};
    result.set(Buffer<float>(2 * mesh_.corners.size(), 0).share());
    return result;
  }

  void add_channels() {
    std::uint32_t uv_sets = 0;
    std::uint32_t stated_sets = 0;
    channels_.reserve(geometry_.primvars.size());
    for (const Primvar& primvar : geometry_.primvars) {
      std::optional<OwnedChannel> each = read_channel(primvar);
      if (primvar.semantic == Semantic::uv) ++stated_sets;
      if (!each) continue;
      if (primvar.semantic == Semantic::uv) {
        // Materials count the sets that were ignored too.
        while (uv_sets + 1 < stated_sets) channels_.push_back(blank_uvs(uv_sets++));
        each->channel.set = uv_sets++;
        flip_v(*each);
      }
      channels_.push_back(std::move(*each));
    }
    const std::optional<OwnedChannel> opacity =
        geometry_.opacity ? read_channel(geometry_.opacity) : std::nullopt;
    if (!opacity) return;
    const auto colors = std::ranges::find_if(channels_, [](const OwnedChannel& each) {
      return each.channel.semantic == Semantic::color;
    });
    if (colors == channels_.end()) return channels_.push_back(join_opacity(nullptr, *opacity));
    *colors = join_opacity(&*colors, *opacity);
  }

  [[nodiscard]] Buffer<std::uint32_t> read_slots() const {
    if (geometry_.subsets.empty()) return {};
    Buffer<std::uint32_t> by_face(faces_.stated_faces, 0);
    for (std::uint32_t i = 0; i < geometry_.subsets.size(); ++i) {
      for (const std::uint32_t face : geometry_.subsets[i].indices()) {
        if (face < by_face.size()) by_face[face] = i + 1;
      }
    }
    Buffer<std::uint32_t> slots(mesh_.polygon_count());
    for (std::size_t i = 0; i < slots.size(); ++i) slots[i] = by_face[source_face(i)];
    return slots;
  }

  /// Whether the file's points are the vertices already, so that nothing need be copied.
  [[nodiscard]] bool is_ready_to_draw() const {
    if (!faces_.uses_every_point || !mesh_.starts.empty() || !mesh_.slots.empty()) return false;
    bool has_normals = !context_.options().fill_normals || mesh_.topology != Topology::triangles;
    for (const OwnedChannel& each : channels_) {
      if (each.channel.mapping != Mapping::position || !each.indices.empty()) return false;
      if (each.channel.semantic != Semantic::normal) continue;
      if (!all_pieces(each.values.span(), context_.executor(), all_have_direction)) return false;
      has_normals = true;
    }
    return has_normals;
  }

  [[nodiscard]] Primitive as_it_lies() const {
    const std::size_t count = faces_.point_count();
    Primitive primitive{.topology = mesh_.topology, .index_stream = Stream::of(faces_.corners)};
    if (count <= UINT16_MAX) {
      Buffer<std::uint16_t> indices = make_buffer<std::uint16_t>(faces_.corners.size(), arena_);
      std::ranges::transform(faces_.corners, indices.begin(),
                             [](std::uint32_t index) { return static_cast<std::uint16_t>(index); });
      primitive.index_stream = Stream::of(std::move(indices).share());
    }
    primitive.attributes.reserve(channels_.size() + 1);
    primitive.attributes.push_back({.stream = float_stream(faces_.points, 3, count)});
    for (const OwnedChannel& each : channels_) {
      primitive.attributes.push_back(
          {.semantic = each.channel.semantic,
           .set = each.channel.set,
           .stream = float_stream(each.values, each.channel.components, count),
           .name = each.channel.name});
    }
    return primitive;
  }

  const Geometry& geometry_;
  const ReadContext& context_;
  Arena* arena_;
  BuiltGeometry built_;
  Faces faces_;
  PolygonMesh mesh_;
  std::vector<OwnedChannel> channels_;
};

}  // namespace

BuiltGeometry build_geometry(const Geometry& geometry, const ReadContext& context, Arena* arena) {
  return PrimitiveBuilder(geometry, context, arena).build();
}

}  // namespace meshkiln::usd
