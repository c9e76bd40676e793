#include <algorithm>
#include <array>

#include "core/budget.hpp"
#include "core/try.hpp"
#include "formats/fbx/aims.hpp"
#include "formats/fbx/geometry/mesh_source.hpp"
#include "formats/fbx/import.hpp"
#include "input/readers.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln {
namespace fbx {
namespace {

/// What to call an object that is left out, or empty if it is read or of no consequence.
std::string_view unsupported_feature(const Object& object, Kind geometry_kind) {
  constexpr std::array<std::string_view, 5> nurbs{"Nurb", "NurbsSurface", "NurbsCurve",
                                                  "TrimNurbsSurface", "Patch"};
  if (object.kind == geometry_kind && std::ranges::count(nurbs, object.type) != 0)
    return "NURBS or patch geometry";
  if (object.kind == Kind::constraint) return "a constraint";
  if (object.type == "VertexCacheDeformer") return "a geometry cache";
  return object.kind == Kind::audio ? "an audio clip" : "";
}

void report_unsupported(const Graph& graph) {
  const Kind geometry_kind = graph.document().version() < 7000 ? Kind::model : Kind::geometry;
  for (std::size_t i = 0; i < graph.size(); ++i) {
    const Object& object = graph[ObjectId(i)];
    if (const std::string_view feature = unsupported_feature(object, geometry_kind);
        !feature.empty()) {
      object.record.warn(FeatureDropped{.feature = std::string(feature)});
    }
  }
}

/// A text file that is cut between two sections still parses, and would lose objects silently.
Result<void> check_sections(const Document& document, const Graph& graph) {
  const Record root = document.root();
  const Record connections = root["Connections"];
  const bool is_connected = graph.all(Kind::geometry).empty()
                                ? connections || graph.all(Kind::model).size() == 1
                                : connections.begin() != connections.end();
  if (root["Objects"] && is_connected) return {};
  Record last;
  for (const Record record : root) last = record;
  return fail(Code::corrupt_data,
              std::string("the file has no ") + (root["Objects"] ? "connections" : "objects") +
                  ", so it may have been cut short",
              last ? last.where() : Location{.offset = 0});
}

Result<Scene> read_scene(ReadContext& context, Document& document) {
  MESHKILN_CHECK(document.parse());
  report_progress(0.05f);
  const Executor& executor = document.executor();
  Graph graph(document);
  MESHKILN_CHECK(graph.read());
  MESHKILN_CHECK(check_sections(document, graph));
  report_unsupported(graph);

  Import import{.context = context,
                .executor = executor,
                .graph = graph,
                .settings = read_settings(document)};
  import.settings.materials_as_0_1 = context.options().materials_as_0_1;
  MESHKILN_TRY(import.rig, read_rig(graph, import.settings, executor));
  if (context.options().clips) {
    MESHKILN_TRY(import.takes, read_takes(graph));
  }
  MESHKILN_CHECK(plan_inheritance(import));
  MESHKILN_CHECK(add_nodes(import));
  const std::vector<Aim> aims = aim_at_rest(import);
  MESHKILN_TRY(std::vector<MeshSource> meshes, add_meshes(import));
  MESHKILN_CHECK(show_children_of_hidden(import, meshes));
  if (context.options().materials) MESHKILN_CHECK(add_materials(import, meshes));
  MESHKILN_CHECK(add_clips(import, meshes, aims));
  mark_lod_groups(import);
  if (context.options().local_origins) place_far_nodes(import);
  import.scene.source = std::move(import.settings.source);
  return std::move(import.scene);
}

Result<Scene> read(ReadContext& context) {
  Document document(context);
  Result<Scene> scene = guarded([&] { return read_scene(context, document); });
  if (!scene) {
    // The whole file adds up to this limit.
    const auto* excess = scene.error().detail_as<LimitExceeded>();
    if (excess != nullptr && excess->limit == "decoded_bytes") scene.error().where = {.offset = 0};
    return fail(document.locate(std::move(scene.error())));
  }
  for (Diagnostic& warning : document.take_warnings()) context.warn(std::move(warning));
  return scene;
}

}  // namespace
}  // namespace fbx

Reader fbx_reader() { return {fbx::looks_like_fbx, fbx::read}; }

}  // namespace meshkiln
