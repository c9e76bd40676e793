#include "formats/fbx/geometry/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/budget.hpp"
#include "core/try.hpp"
#include "formats/fbx/geometry/scans.hpp"
#include "scene/far_origin.hpp"

namespace meshkiln::fbx {
namespace {

/// Each set may cost memory for every corner, whatever the file spends on it.
constexpr std::size_t most_sets = 64;

struct ElementKind {
  std::string_view record;
  std::string_view values;
  std::string_view indices;
  Semantic semantic;
  std::uint8_t components;
  std::size_t sets;
};

constexpr ElementKind normals{"LayerElementNormal", "Normals", "NormalsIndex",
                              Semantic::normal,     3,         1};
constexpr ElementKind tangents{"LayerElementTangent", "Tangents", "TangentsIndex",
                               Semantic::tangent,     3,          1};
constexpr ElementKind binormals{"LayerElementBinormal", "Binormals", "BinormalsIndex",
                                Semantic::custom,       3,           1};
constexpr ElementKind uvs{"LayerElementUV", "UV", "UVIndex", Semantic::uv, 2, most_sets};
constexpr ElementKind colors{"LayerElementColor", "Colors", "ColorIndex",
                             Semantic::color,     4,        most_sets};

void zero_non_finite(Element& element) {
  const float* values = element.values.data();
  const auto is_bad = [&](std::size_t i) { return !std::isfinite(values[i]); };
  if (!holds_for_any(element.values.size(), is_bad)) return;
  std::uint64_t count = 0;
  for (float& value : element.values) {
    if (std::isfinite(value)) continue;
    value = 0;
    ++count;
  }
  if (count == 0) return;
  element.record.warn(Code::non_finite_value,
                      "a UV, colour or tangent is not finite, and became zero", count);
}

void make_canonical(Element& element, const Bake& bake) {
  if (element.semantic == Semantic::normal) return bake.turn_normals(element.values.span());
  if (element.components == 3) bake.turn_tangents(element.values.span());
  zero_non_finite(element);
  if (element.semantic != Semantic::uv) return;
  for (std::size_t v = 1; v < element.values.size(); v += 2) {
    element.values[v] = 1 - element.values[v];
  }
}

/// Older files keep a UV set with each material input that samples it, as in LayerElementBumpUV,
/// and leave it out of the plain sets unless the base colour samples it too.
void add_input_uv_sets(Record geometry, std::vector<Record>& sets) {
  const auto name_of_set = [](Record set) { return set["Name"].value().text; };
  std::set<std::string_view> names;
  for (const Record record : geometry) {
    const std::string_view kind = record.name();
    if (!kind.ends_with("UV") || !kind.starts_with("LayerElement") || kind == uvs.record) continue;
    if (names.empty()) {
      for (const Record set : sets) names.insert(name_of_set(set));
    }
    if (names.insert(name_of_set(record)).second) sets.push_back(record);
  }
}

/// The corner after `corner` in its polygon.
std::uint32_t next_corner(const Faces& faces, std::uint32_t corner) {
  const auto end = std::ranges::upper_bound(faces.starts, corner);
  return corner + 1 < *end ? corner + 1 : end[-1];
}

class GeometryReader {
 public:
  GeometryReader(Record record, const Bake& bake) : bake_(bake), geometry_{.record = record} {}

  Result<Geometry> run(std::size_t slot_count, const Executor& executor) {
    const Record record = geometry_.record;
    geometry_.is_lines = !record["Vertices"];
    const Record points = record[geometry_.is_lines ? "Points" : "Vertices"];
    const Record corners = record[geometry_.is_lines ? "PointsIndex" : "PolygonVertexIndex"];
    MESHKILN_CHECK(check_elements(stated_count(points) / 3, stated_count(corners)));
    batch_.add(points, coordinates_, [this] { bake_positions(); });
    batch_.add(corners, geometry_.corners, [this] { split_polygons(); });
    request_elements();
    const Record materials = first_element("LayerElementMaterial");
    if (slot_count > 1) batch_.add(materials["Materials"], geometry_.slots);
    MESHKILN_CHECK(batch_.read(executor));

    MESHKILN_CHECK(check_elements(geometry_.positions.size(), geometry_.corners.size()));
    if (geometry_.corners.empty()) geometry_.starts = Buffer<std::uint32_t>(1, 0);

    for (Element& element : geometry_.elements) element.resolve(geometry_.faces());
    sign_tangents();
    std::erase_if(geometry_.elements, [](const Element& element) {
      return element.values.empty() || element.semantic == Semantic::custom;
    });
    number_sets();
    assign_slots(materials, slot_count);
    MESHKILN_CHECK(read_holes());
    if (find(Semantic::normal) == nullptr) MESHKILN_CHECK(read_smoothing());
    return std::move(geometry_);
  }

 private:
  [[nodiscard]] Result<void> check_elements(std::size_t positions, std::size_t corners) const {
    const std::uint64_t allowed =
        std::min<std::uint64_t>(geometry_.record.document().limits().elements, INT32_MAX);
    Result<void> fits = check_limit("elements", std::max(positions, corners), allowed);
    if (!fits) fits.error().where = geometry_.record.where();
    return fits;
  }

  [[nodiscard]] Record first_element(std::string_view name) const {
    const std::vector<Record> elements = layer_elements(geometry_.record, name);
    return elements.empty() ? Record() : elements.front();
  }

  Element* find(Semantic semantic) {
    const auto found = std::ranges::find(geometry_.elements, semantic, &Element::semantic);
    return found == geometry_.elements.end() || found->values.empty() ? nullptr : &*found;
  }

  void request_elements() {
    constexpr std::size_t usual_count = 4;
    std::vector<const ElementKind*> kinds;
    kinds.reserve(usual_count);
    geometry_.elements.reserve(usual_count);
    for (const ElementKind* kind : {&normals, &tangents, &binormals, &uvs, &colors}) {
      std::vector<Record> records = layer_elements(geometry_.record, kind->record);
      if (kind == &uvs) add_input_uv_sets(geometry_.record, records);
      if (records.size() > most_sets) {
        records[most_sets].warn(FeatureDropped{.feature = "UV or colour sets after the 64th"});
      }
      records.resize(std::min(records.size(), kind->sets));
      for (const Record record : records) {
        geometry_.elements.push_back(
            {.record = record, .semantic = kind->semantic, .components = kind->components});
        kinds.push_back(kind);
      }
    }
    for (std::size_t i = 0; i < kinds.size(); ++i) {
      Element& element = geometry_.elements[i];
      batch_.add(element.record[kinds[i]->values], element.values,
                 [this, &element] { make_canonical(element, bake_); });
      batch_.add(element.index_record(kinds[i]->indices), element.indices);
      if (kinds[i] == &tangents) batch_.add(element.record["TangentsW"], tangent_signs_);
    }
  }

  void bake_positions() {
    Buffer<Vec3>& positions = geometry_.positions;
    positions = Buffer<Vec3>(coordinates_.size() / 3);
    for (std::size_t i = 0; i < positions.size(); ++i) {
      positions[i] = bake_.point(&coordinates_[3 * i]);
      if (is_finite(positions[i])) continue;
      if (geometry_.unusable.empty()) geometry_.unusable = {positions.size(), 0};
      geometry_.unusable[i] = 1;
      positions[i] = {};
    }
    if (geometry_.record.document().wants_local_origins() && may_be_far(positions.span())) {
      const ExactPosition exact = [&](std::size_t i) {
        return bake_.exact_point(&coordinates_[3 * i]);
      };
      geometry_.origin = extent_of(positions.size(), exact).origin();
      subtract_origin(positions.span(), exact, geometry_.origin);
    }
    coordinates_ = {};
  }

  /// The last corner of each polygon is stored with its bits inverted.
  void split_polygons() {
    const std::span<std::uint32_t> corners = geometry_.corners.span();
    if (corners.empty()) return;
    Buffer<std::uint32_t> starts(corners.size() + 2);
    starts[0] = 0;
    std::size_t count = 1;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const std::uint32_t is_last = corners[i] >> 31;
      corners[i] ^= 0U - is_last;
      starts[count] = static_cast<std::uint32_t>(i + 1);
      count += is_last;
    }
    starts.truncate(starts[count - 1] == corners.size() ? count : count + 1);
    geometry_.starts = std::move(starts);
  }

  /// Gives each corner's tangent the sign that makes `cross(normal, tangent)` its binormal.
  void sign_tangents() {
    Element* tangent = find(Semantic::tangent);
    if (tangent == nullptr) return;
    const Element* normal = find(Semantic::normal);
    const Element* binormal = find(Semantic::custom);
    const Faces faces = geometry_.faces();
    const auto at = [&](const Element* element, std::size_t corner) {
      const std::size_t i = element == nullptr ? no_value : element->index_at(faces, corner);
      if (i == no_value) return Vec3{};
      return Vec3{element->values[3 * i], element->values[3 * i + 1], element->values[3 * i + 2]};
    };

    Buffer<float> signed_values(4 * faces.corners.size());
    for (std::size_t corner = 0; corner < faces.corners.size(); ++corner) {
      const Vec3 direction = at(tangent, corner);
      float side = dot(cross(at(normal, corner), direction), at(binormal, corner));
      if (side == 0) {
        const std::uint32_t i = tangent->index_at(faces, corner);
        side = (i < tangent_signs_.size() ? tangent_signs_[i] : 1) * (bake_.mirrors() ? -1.f : 1.f);
      }
      const std::array value{direction.x, direction.y, direction.z, side < 0 ? -1.f : 1.f};
      std::ranges::copy(value, &signed_values[4 * corner]);
    }
    *tangent = {.record = tangent->record,
                .semantic = Semantic::tangent,
                .components = 4,
                .values = std::move(signed_values)};
  }

  void number_sets() {
    for (std::size_t i = 1; i < geometry_.elements.size(); ++i) {
      const Element& before = geometry_.elements[i - 1];
      Element& element = geometry_.elements[i];
      if (element.semantic == before.semantic) element.set = before.set + 1;
    }
  }

  void assign_slots(Record element, std::size_t slot_count) {
    Buffer<std::uint32_t>& slots = geometry_.slots;
    std::uint32_t highest = 0;
    for (std::uint32_t& slot : slots) {
      if (slot >= slot_count) slot = 0;
      highest = std::max(highest, slot);
    }
    if (highest == 0) slots = {};
    slots = for_each_polygon(element, std::move(slots), geometry_.faces().polygons());
  }

  Result<void> read_holes() {
    const Record element = first_element("LayerElementHole");
    MESHKILN_TRY(Buffer<std::uint32_t> holes, read_array<std::uint32_t>(element["Hole"]));
    if (std::ranges::any_of(holes, [](std::uint32_t flag) { return flag != 0; })) {
      geometry_.left_out =
          for_each_polygon(element, std::move(holes), geometry_.faces().polygons());
    }
    return {};
  }

  Result<void> read_smoothing() {
    const Record element = first_element("LayerElementSmoothing");
    const Faces faces = geometry_.faces();
    MESHKILN_TRY(Buffer<std::uint32_t> smooth, read_array<std::uint32_t>(element["Smoothing"]));
    if (domain_of(element) != Domain::edge) {
      geometry_.groups = for_each_polygon(element, std::move(smooth), faces.polygons());
      return {};
    }
    // Each edge is known by the corner at which it first starts.
    MESHKILN_TRY(const auto edges, read_array<std::uint32_t>(geometry_.record["Edges"]));
    geometry_.has_edge_smoothing = !edges.empty() && !smooth.empty();
    for (std::size_t i = 0; i < std::min(edges.size(), smooth.size()); ++i) {
      if (smooth[i] != 0 || edges[i] >= faces.corners.size()) continue;
      geometry_.hard_edges.push_back(
          edge_key(faces.corners[edges[i]], faces.corners[next_corner(faces, edges[i])]));
    }
    std::ranges::sort(geometry_.hard_edges);
    return {};
  }

  const Bake& bake_;
  Geometry geometry_;
  ArrayBatch batch_{8};
  Buffer<double> coordinates_;
  Buffer<float> tangent_signs_;
};

}  // namespace

Result<Geometry> read_geometry(Record record, const Bake& bake, std::size_t slot_count,
                               const Executor& executor) {
  return GeometryReader(record, bake).run(slot_count, executor);
}

}  // namespace meshkiln::fbx
