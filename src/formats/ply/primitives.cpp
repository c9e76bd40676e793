#include <fmt/core.h>

#include <numeric>

#include "core/budget.hpp"
#include "core/try.hpp"
#include "formats/ply/attributes.hpp"
#include "formats/ply/outline.hpp"
#include "input/bare_mesh.hpp"
#include "mesh/normals/fill_normals.hpp"
#include "mesh/vertex_remap.hpp"

namespace meshkiln::ply {
namespace {

class Assembler {
 public:
  Assembler(Document& document, ReadContext& context) : document_(document), context_(context) {}

  Result<std::vector<Primitive>> run() {
    Element* vertices = element_named("vertex");
    if (vertices == nullptr) return std::vector<Primitive>();
    MESHKILN_CHECK(check_size(vertices->count));
    MESHKILN_TRY(attributes_, vertex_attributes(*vertices, context_));
    positions_ = attributes_.front().stream.to_array<Vec3>();
    check_positions(*vertices);
    report_progress(0.7f);

    if (Element* faces = element_named("face")) MESHKILN_CHECK(add_faces(*faces));
    if (Element* strips = element_named("tristrips")) MESHKILN_CHECK(add_strips(*strips));
    if (Element* edges = element_named("edge")) MESHKILN_CHECK(add_edges(*edges));
    if (primitives_.empty()) add_points();
    report_progress(0.8f);
    for (Primitive& primitive : primitives_) {
      if (context_.options().fill_normals)
        fill_normals(primitive, context_.options().crease_angle, context_.executor());
    }
    return std::move(primitives_);
  }

 private:
  /// Null if it is absent or empty.
  Element* element_named(std::string_view name) {
    const auto found = std::ranges::find(document_.elements, name, &Element::name);
    return found != document_.elements.end() && found->count != 0 ? &*found : nullptr;
  }

  [[nodiscard]] Result<void> check_size(std::size_t count) const {
    return check_elements(count, context_);
  }

  /// For a loop that makes an outline of so many corners at most.
  [[nodiscard]] static Poller begin_outline(std::size_t corners) {
    reserve_memory(corners * 3 * sizeof(std::uint32_t));
    return Poller(1 << 17, corners, 0.7f, 0.75f);
  }

  void check_positions(const Element& vertices) {
    Tally faults;
    for (std::size_t i = 0; i < positions_.size(); ++i) {
      if (!is_finite(positions_[i])) faults.add(i);
    }
    all_finite_ = faults.count == 0;
    faults.report(context_, [&](std::size_t vertex) {
      return diagnose(Code::non_finite_value,
                      "a vertex that is not finite was dropped, with its corners",
                      document_.locate(vertices, vertex));
    });
  }

  /// `written()` gives the index as the file has it.
  template <class Written>
  bool add_corner(Outline& outline, std::uint32_t vertex, std::size_t record,
                  const Written& written) const {
    if (vertex >= positions_.size()) {
      if (outline.out_of_range.count == 0) outline.first_bad_index = written();
      outline.out_of_range.add(record);
      return false;
    }
    if (!all_finite_ && !is_finite(positions_[vertex])) return false;
    outline.corners.push_back(vertex);
    outline.records.push_back(static_cast<std::uint32_t>(record));
    return true;
  }

  Result<const Column*> index_list(Element& element) const {
    const Property* list =
        take(element, Shape::list,
             {"vertex_indices", "vertex_index", "vertex_ids", "indices", "vertices", "vertex"});
    if (list == nullptr) {
      return fail(Code::invalid_value,
                  fmt::format("the {} element has no list vertex_indices", element.name),
                  {.line = element.line});
    }
    MESHKILN_CHECK(check_size(std::max(element.count, list->column.size())));
    return &list->column;
  }

  /// Whether the file's own vertices and indices can be the primitive.
  [[nodiscard]] bool are_sound_triangles(const Element& faces, const Column& list,
                                         const Buffer<std::uint32_t>& indices) const {
    if (!all_finite_ || indices.size() != 3 * faces.count) return false;
    for (std::size_t i = 0; i < list.starts.size(); ++i) {
      if (list.starts[i] != 3 * i) return false;
    }
    std::uint32_t largest = 0;
    for (const std::uint32_t index : indices) largest = std::max(largest, index);
    return largest < positions_.size();
  }

  Result<void> add_faces(Element& faces) {
    MESHKILN_TRY(const Column* list, index_list(faces));
    Buffer<std::uint32_t> indices = to_indices(*list, context_.executor());
    const std::vector<Attribute> own = record_attributes(faces, context_);
    const Property* uvs = take(faces, Shape::list, {"texcoord", "texcoords"});
    const Property* texture = take(faces, Shape::scalar, {"texnumber"});
    if (own.empty() && uvs == nullptr && texture == nullptr &&
        are_sound_triangles(faces, *list, indices)) {
      add_whole(Topology::triangles, std::move(indices));
      return {};
    }
    Outline outline;
    if (uvs != nullptr) outline.uvs = to_uvs(*uvs, context_);
    Poller poller = begin_outline(indices.size());
    for (std::size_t face = 0; face < faces.count; ++face) {
      poller.reach(list->start_of(face));
      add_face(outline, face, *list, indices, uvs != nullptr ? &uvs->column : nullptr);
      if (outline.close() && texture != nullptr)
        outline.slots.push_back(slot_of(texture->column[face]));
    }
    add_outline(outline, faces, own);
    return {};
  }

  void add_face(Outline& outline, std::size_t face, const Column& list,
                const Buffer<std::uint32_t>& indices, const Column* uvs) const {
    const std::size_t start = list.start_of(face);
    const std::size_t size = list.start_of(face + 1) - start;
    if (size < 3) outline.incomplete.add(face);
    const std::size_t uv_start = uvs != nullptr ? uvs->start_of(face) : 0;
    const bool mapped =
        uvs != nullptr && uv_start % 2 == 0 && uvs->start_of(face + 1) - uv_start >= 2 * size;
    for (std::size_t i = 0; i < size; ++i) {
      const bool added =
          add_corner(outline, indices[start + i], face, [&] { return list[start + i]; });
      if (added && uvs != nullptr)
        outline.uv_indices.push_back(mapped ? static_cast<std::uint32_t>(uv_start / 2 + i)
                                            : no_value);
    }
  }

  /// The slot after the textures' is the plain material's.
  [[nodiscard]] std::uint32_t slot_of(double texture) const {
    const auto plain = static_cast<double>(document_.texture_files.size());
    return static_cast<std::uint32_t>(texture >= 0 && texture < plain ? texture : plain);
  }

  /// An index of -1 starts a new strip.
  Result<void> add_strips(Element& strips) {
    MESHKILN_TRY(const Column* list, index_list(strips));
    MESHKILN_CHECK(check_size(3 * list->size()));
    const Buffer<std::uint32_t> indices = to_indices(*list, context_.executor());
    Outline outline;
    Poller poller = begin_outline(3 * indices.size());
    for (std::size_t record = 0; record < strips.count; ++record) {
      std::size_t length = 0;
      for (std::size_t i = list->start_of(record); i < list->start_of(record + 1); ++i) {
        poller.reach(3 * i);
        length = indices[i] == no_value ? 0 : length + 1;
        if (length < 3) continue;
        const std::uint32_t a = indices[i - 1 - length % 2];
        const std::uint32_t b = indices[i - 2 + length % 2];
        if (a == b || a == indices[i] || b == indices[i]) continue;
        for (const std::uint32_t vertex : {a, b, indices[i]})
          add_corner(outline, vertex, record, [&] { return vertex; });
        outline.close();
      }
    }
    add_outline(outline, strips, {});
    return {};
  }

  Result<void> add_edges(Element& edges) {
    const Property* from = take(edges, Shape::scalar, {"vertex1", "v0", "v1"});
    const Property* to = take(edges, Shape::scalar, {"vertex2", "v1", "v2"});
    if (from == nullptr || to == nullptr) return {};
    MESHKILN_CHECK(check_size(2 * edges.count));
    const Buffer<std::uint32_t> firsts = to_indices(from->column, context_.executor());
    const Buffer<std::uint32_t> seconds = to_indices(to->column, context_.executor());
    Outline outline{.topology = Topology::lines};
    Poller poller = begin_outline(2 * edges.count);
    for (std::size_t edge = 0; edge < edges.count; ++edge) {
      poller.reach(2 * edge);
      add_corner(outline, firsts[edge], edge, [&] { return from->column[edge]; });
      add_corner(outline, seconds[edge], edge, [&] { return to->column[edge]; });
      outline.close();
    }
    add_outline(outline, edges, record_attributes(edges, context_));
    return {};
  }

  void add_points() {
    Buffer<std::uint32_t> points(positions_.size());
    std::iota(points.begin(), points.end(), 0);
    if (all_finite_) {
      add_whole(Topology::points, std::move(points));
      return;
    }
    const auto last = std::remove_if(points.begin(), points.end(),
                                     [&](std::uint32_t i) { return !is_finite(positions_[i]); });
    add_built({.topology = Topology::points,
               .positions = positions_.span(),
               .corners = {points.data(), last}});
  }

  void add_whole(Topology topology, Buffer<std::uint32_t> indices) {
    primitives_.push_back({topology, attributes_,
                           make_index_stream(std::move(indices), positions_.size()),
                           MaterialIndex(0)});
  }

  void add_outline(const Outline& outline, const Element& element,
                   const std::vector<Attribute>& own) {
    outline.warn(document_, element, positions_.size(), context_);
    add_built(outline.to_mesh(positions_.span(), attributes_, own));
  }

  void add_built(const PolygonMesh& mesh) {
    for (BuiltPrimitive& built : build_primitives(
             mesh, {.fill_normals = false, .keep_sources = true}, context_.executor())) {
      // Faces split their vertices, and each copy takes all of the properties along.
      for (const Attribute& attribute : attributes_)
        count_derived(built.sources.size() * attribute.stream.format.size() + sizeof(Attribute));
      const bool has_face_uvs = built.primitive.find(Semantic::uv) != nullptr;
      for (Attribute attribute : std::span(attributes_).subspan(1)) {
        report_progress(0.75f);
        attribute.stream = gather(attribute.stream, built.sources.span());
        if (attribute.semantic == Semantic::uv && has_face_uvs) attribute.set = 1;
        built.primitive.attributes.push_back(std::move(attribute));
      }
      built.primitive.material = MaterialIndex(built.slot);
      primitives_.push_back(std::move(built.primitive));
    }
  }

  Document& document_;
  ReadContext& context_;
  std::vector<Attribute> attributes_;
  Array<Vec3> positions_;
  bool all_finite_ = true;
  /// Their materials are the numbers of texture files.
  std::vector<Primitive> primitives_;
};

}  // namespace

Result<std::vector<Primitive>> primitives_of(Document& document, ReadContext& context) {
  return Assembler(document, context).run();
}

}  // namespace meshkiln::ply
