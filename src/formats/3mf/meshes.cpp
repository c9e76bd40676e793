#include "formats/3mf/meshes.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "core/budget.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "input/bare_mesh.hpp"
#include "input/vertex_colors.hpp"
#include "scene/far_origin.hpp"

namespace meshkiln::threemf {
namespace {

struct Triangle {
  Element element{};
  std::array<std::uint32_t, 3> vertices{no_value, no_value, no_value};
  std::array<std::uint32_t, 3> properties{no_value, no_value, no_value};
  std::uint32_t group = no_value;
  bool is_painted = false;
};

Triangle read_triangle(Element element) {
  Triangle triangle{element};
  for (const pugi::xml_attribute attribute : element.attributes()) {
    const std::string_view name = attribute.name();
    const auto index = [&] { return index_from(attribute.value()).value_or(no_value); };
    if (name.size() == 2 && name[1] >= '1' && name[1] <= '3') {
      const auto corner = static_cast<std::size_t>(name[1] - '1');
      if (name[0] == 'v') triangle.vertices[corner] = index();
      if (name[0] == 'p') triangle.properties[corner] = index();
    } else if (name == "pid") {
      triangle.group = index();
    } else if (name == "paint_color" || name.ends_with(":mmu_segmentation")) {
      triangle.is_painted = true;
    }
  }
  return triangle;
}

/// Not finite if a coordinate is absent or no number.
Vec3 read_vertex(Element element) {
  const auto coordinate = [&](const char* name) {
    return number_from(element.attribute(name).value()).value_or(HUGE_VALF);
  };
  return {coordinate("x"), coordinate("y"), coordinate("z")};
}

Vec3d read_exact_vertex(Element element) {
  const auto coordinate = [&](const char* name) {
    const std::vector<double> numbers = numbers_from(element.attribute(name).value());
    return numbers.size() == 1 ? numbers[0] : HUGE_VAL;
  };
  return {coordinate("x"), coordinate("y"), coordinate("z")};
}

std::size_t count_children(Element list, const std::string& name) {
  const auto children = list.children(name.c_str());
  return static_cast<std::size_t>(std::distance(children.begin(), children.end()));
}

/// The first of one kind of fault in a mesh, and how many there are.
struct Fault {
  Diagnostic warning{};
  Element element{};

  template <class Describe>
  void add(Element at, const Describe& describe) {
    if (element) {
      ++warning.count;
    } else {
      warning = describe();
      element = at;
    }
  }
};

class MeshReader {
 public:
  MeshReader(const Part& part, Element object, Properties& properties, ReadContext& context)
      : part_(part),
        properties_(properties),
        context_(context),
        default_group_(index_from(object.attribute("pid").value()).value_or(no_value)),
        default_index_(index_from(object.attribute("pindex").value()).value_or(0)) {}

  Result<void> read(Element mesh) {
    const std::string vertex_name = part_.core_name("vertex");
    const std::string triangle_name = part_.core_name("triangle");
    const Element vertices = part_.child(mesh, "vertices");
    const Element triangles = part_.child(mesh, "triangles");
    const std::size_t vertex_count = count_children(vertices, vertex_name);
    const std::size_t triangle_count = count_children(triangles, triangle_name);
    if (auto fits = check_elements(std::max(vertex_count, 3 * triangle_count), context_); !fits) {
      fits.error().where = part_.where(mesh);
      return fits;
    }
    positions_ = Buffer<Vec3>(vertex_count);
    corners_ = Buffer<std::uint32_t>(3 * triangle_count);
    colors_ = Buffer<std::uint32_t>(3 * triangle_count);
    uvs_ = Buffer<std::uint32_t>(3 * triangle_count);
    materials_ = Buffer<MaterialIndex>(triangle_count);
    kept_before_ = Buffer<std::uint32_t>(triangle_count + 1);

    Poller poller(1 << 14);
    std::size_t count = 0;
    for (const Element element : vertices.children(vertex_name.c_str())) {
      poller.add(1);
      positions_[count++] = read_vertex(element);
    }
    count = 0;
    for (const Element element : triangles.children(triangle_name.c_str())) {
      poller.add(1);
      kept_before_[count++] = kept_;
      add(read_triangle(element));
    }
    kept_before_[count] = kept_;
    std::replace_if(
        positions_.begin(), positions_.end(), [](Vec3 p) { return !is_finite(p); }, Vec3{});
    for (Fault* fault : {&no_vertex_, &not_finite_, &no_group_, &no_property_, &painted_}) {
      if (fault->element) part_.warn(fault->element, std::move(fault->warning));
    }
    return {};
  }

  /// Makes map coordinates relative to an origin, and returns that.
  Vec3d take_origin(Element mesh, double unit) {
    if (!context_.options().local_origins || !may_be_far(positions_.span(), unit)) return {};
    const std::string name = part_.core_name("vertex");
    Buffer<Vec3d> places(positions_.size());
    Poller poller(1 << 14);
    std::size_t count = 0;
    for (const Element element : part_.child(mesh, "vertices").children(name.c_str())) {
      poller.add(1);
      places[count++] = read_exact_vertex(element);
    }
    const ExactPosition exact = [&](std::size_t i) { return places[i]; };
    const Vec3d origin = extent_of(count, exact).origin(unit);
    subtract_origin(positions_.span(), exact, origin);
    return origin;
  }

  /// As the file counts them.
  [[nodiscard]] std::size_t triangle_count() const { return kept_before_.size() - 1; }

  Mesh build(std::size_t first_written, std::size_t end_written) {
    const std::size_t first = kept_before_[first_written];
    const std::size_t count = kept_before_[end_written] - first;
    std::map<std::uint32_t, std::uint32_t> slot_of;
    std::vector<MaterialIndex> slot_materials;
    Buffer<std::uint32_t> slots(count);
    for (std::size_t i = 0; i < count; ++i) {
      const MaterialIndex material = materials_[first + i];
      const auto [slot, is_new] =
          slot_of.try_emplace(material.value, static_cast<std::uint32_t>(slot_materials.size()));
      if (is_new) slot_materials.push_back(properties_.or_plain(material));
      slots[i] = slot->second;
    }
    const auto corners_in = [&](const Buffer<std::uint32_t>& list) {
      return list.span().subspan(3 * first, 3 * count);
    };
    PolygonMesh polygons{
        .positions = positions_.span(), .corners = corners_in(corners_), .slots = slots.span()};
    const LoadOptions& options = context_.options();
    if (has_uvs_) {
      polygons.channels.push_back({.values = properties_.uvs(), .indices = corners_in(uvs_)});
    }
    if (has_colors_ && !drops_colors(options)) {
      polygons.channels.push_back({.semantic = Semantic::color,
                                   .components = 4,
                                   .values = properties_.colors(),
                                   .indices = corners_in(colors_)});
    }
    Mesh mesh;
    if (count == 0) return mesh;
    // Building takes time for each position and value, whether or not these triangles use it.
    count_derived(positions_.size());
    for (BuiltPrimitive& built : build_primitives(
             polygons, {options.fill_normals, options.crease_angle}, context_.executor())) {
      built.primitive.material = slot_materials[built.slot];
      mesh.primitives.push_back(std::move(built.primitive));
    }
    return mesh;
  }

 private:
  bool has_vertices(const Triangle& triangle) {
    return std::ranges::all_of(triangle.vertices, [&](std::uint32_t vertex) {
      if (vertex >= positions_.size()) {
        no_vertex_.add(triangle.element, [&] {
          const std::int64_t written = vertex == no_value ? -1 : std::int64_t{vertex};
          return diagnose(FaceIndexOutOfRange{written, positions_.size()});
        });
        return false;
      }
      if (is_finite(positions_[vertex])) return true;
      not_finite_.add(triangle.element, [] {
        return diagnose(Code::non_finite_value,
                        "a triangle with a corner that is no finite number was dropped");
      });
      return false;
    });
  }

  std::array<Property, 3> properties_of(const Triangle& triangle) {
    const bool has_own = triangle.properties[0] != no_value;
    const std::uint32_t id =
        has_own && triangle.group != no_value ? triangle.group : default_group_;
    if (id == no_value) return {};
    if (id != last_id_) last_group_ = properties_.group(part_, last_id_ = id);
    if (last_group_ == nullptr) {
      no_group_.add(triangle.element, [&] {
        return diagnose(InvalidReference{"property group", std::to_string(id)});
      });
      return {};
    }
    std::array<std::uint32_t, 3> indices = triangle.properties;
    if (std::ranges::count(indices, no_value) != 0)
      indices.fill(has_own ? triangle.properties[0] : default_index_);
    if (const std::uint32_t last = std::ranges::max(indices); last >= last_group_->size()) {
      no_property_.add(triangle.element, [&] {
        return diagnose(AttributeIndexOutOfRange{"property", last, last_group_->size()});
      });
      return {};
    }
    return {(*last_group_)[indices[0]], (*last_group_)[indices[1]], (*last_group_)[indices[2]]};
  }

  void add(const Triangle& triangle) {
    if (!has_vertices(triangle)) return;
    if (triangle.is_painted) {
      painted_.add(triangle.element,
                   [] { return diagnose(FeatureDropped{"a slicer's painting"}); });
    }
    const std::array<Property, 3> properties = properties_of(triangle);
    for (std::size_t i = 0, corner = std::size_t{3} * kept_; i < 3; ++i, ++corner) {
      corners_[corner] = triangle.vertices[i];
      colors_[corner] = properties[i].color;
      uvs_[corner] = properties[i].uv;
    }
    has_colors_ = has_colors_ || properties[0].color != no_value;
    has_uvs_ = has_uvs_ || properties[0].uv != no_value;
    materials_[kept_++] = properties[0].material;
  }

  const Part& part_;
  Properties& properties_;
  ReadContext& context_;
  std::uint32_t default_group_;
  std::uint32_t default_index_;
  std::uint32_t last_id_ = no_value;
  const std::vector<Property>* last_group_ = nullptr;

  Buffer<Vec3> positions_;
  Buffer<std::uint32_t> corners_;
  Buffer<std::uint32_t> colors_;
  Buffer<std::uint32_t> uvs_;
  Buffer<MaterialIndex> materials_;
  /// For each triangle of the file, how many before it were kept.
  Buffer<std::uint32_t> kept_before_;
  std::uint32_t kept_ = 0;
  bool has_colors_ = false;
  bool has_uvs_ = false;
  Fault no_vertex_, not_finite_, no_group_, no_property_, painted_;
};

/// A program that edits the mesh may leave the slicer's settings as they were.
bool divides(std::span<const Volume> ranges, std::size_t triangles) {
  std::size_t next = 0;
  for (const Volume& range : ranges) {
    if (range.first_triangle != next || range.last_triangle < next) return false;
    next = std::size_t{range.last_triangle} + 1;
  }
  return !ranges.empty() && next == triangles;
}

}  // namespace

Result<ObjectMeshes> read_meshes(const Part& part, Element object, std::span<const Volume> ranges,
                                 double unit, Properties& properties, ReadContext& context) {
  const Element mesh = part.child(object, "mesh");
  for (const Element child : mesh.children()) {
    if (kind_of(child) == "beamlattice")
      part.warn(child, diagnose(FeatureDropped{"a beam lattice"}));
    if (kind_of(child) == "mirrormesh")
      part.warn(child, diagnose(FeatureDropped{"a mirrored mesh"}));
  }
  MeshReader reader(part, object, properties, context);
  MESHKILN_CHECK(reader.read(mesh));
  ObjectMeshes read{.origin = reader.take_origin(mesh, unit)};
  if (!divides(ranges, reader.triangle_count())) {
    read.meshes.push_back(reader.build(0, reader.triangle_count()));
    return read;
  }
  for (const Volume& range : ranges)
    read.meshes.push_back(reader.build(range.first_triangle, std::size_t{range.last_triangle} + 1));
  return read;
}

}  // namespace meshkiln::threemf
