#include <fmt/core.h>

#include "core/budget.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "formats/collada/archive.hpp"
#include "formats/collada/channels.hpp"
#include "formats/collada/names.hpp"
#include "formats/collada/numbers.hpp"
#include "formats/collada/space.hpp"
#include "input/readers.hpp"
#include "input/zip/archive.hpp"
#include "mesh/space/change_space.hpp"

namespace meshkiln::collada {
namespace {

bool looks_like_collada(std::span<const std::byte> bytes) {
  const std::string head = text_head(bytes);
  return trim(head).starts_with('<') && (head.find("<COLLADA") != std::string::npos ||
                                         head.find(":COLLADA ") != std::string::npos);
}

void report_unread(const Space& space, Log& log) {
  const Document& document = log.document();
  for (const Element asset : document.inner_assets()) {
    const std::string_view owner = kind_of(asset.parent());
    const bool has_lengths = owner == "node" || owner == "geometry" || owner == "visual_scene" ||
                             owner == "library_nodes" || owner == "library_geometries";
    if (has_lengths && space_of(asset, space, log) != space) {
      log.warn(asset, diagnose(FeatureApproximated{"a part with its own unit or up axis",
                                                   "those of the file"}));
    }
  }
  for (const auto& [library, feature] : {std::pair("library_physics_models", "physics"),
                                         {"library_kinematics_models", "kinematics"}}) {
    const Element first = document.root().child(library).first_child();
    if (first) log.dropped(first, feature);
  }
}

void report_neighbours(Log& log) {
  for (const std::unique_ptr<Document>& file : log.document().neighbours()) {
    // For its warnings.
    static_cast<void>(space_of(file->root().child("asset"), {}, log));
    if (const Element first = file->root().child("library_animations").first_child();
        first && file->options().clips) {
      log.dropped(first, "the animations of a file that the model refers to");
    }
  }
}

SourceInfo describe_source(const Document& document) {
  const Element contributor = document.root().child("asset").child("contributor");
  return {.version = to_utf8(attribute_of(document.root(), "version")),
          .generator = to_utf8(authoring_tool(document)),
          .copyright = to_utf8(word_of(contributor.child("copyright"))),
          .states_space = true};
}

/// Gives far meshes and nodes the places that the file's doubles say.
void place_far_nodes(const Hierarchy& hierarchy, FarParts& parts, Scene& scene) {
  if (parts.mesh_origins.empty() && !has_far_nodes(scene, parts.unit)) return;
  reserve_memory(hierarchy.placements().size() * sizeof(parts.transforms[0]));
  for (const Prototype& prototype : hierarchy.prototypes()) {
    const Matrix matrix = without_inner(matrix_of(prototype.steps), prototype.rest.inner);
    if (!narrow(matrix)) continue;
    for (const std::size_t placement : prototype.placements)
      parts.transforms.emplace_back(hierarchy.placements()[placement].top, matrix);
  }
  place_far_parts(scene, parts);
}

/// `space.unit`, with the digits that reading the stated unit as a float has cost.
double exact_unit(Element asset, const Space& space) {
  const double stated = number_of(asset.child("unit"), "meter").value_or(0);
  return is_usable_unit(stated) ? space.unit * (stated / static_cast<float>(stated)) : 1;
}

Result<Scene> read_document(ReadContext& context) {
  Document document(context);
  MESHKILN_CHECK(document.parse());
  Scene scene{.source = describe_source(document)};
  const std::string& version = scene.source.version;
  if (!version.empty() && !version.starts_with("1.4") && !version.starts_with("1.5")) {
    return fail(UnsupportedVersion{"COLLADA", version, "1.4 and 1.5"},
                document.where(document.root()));
  }
  MESHKILN_CHECK(document.open_neighbours());
  report_progress(0.1f);

  Log log(document);
  const Element asset = document.root().child("asset");
  Space space = space_of(asset, {}, log);
  report_unread(space, log);
  report_neighbours(log);
  Hierarchy hierarchy(scene, log);
  MESHKILN_CHECK(hierarchy.build(space));
  const Element shelved = document.root().child("library_nodes").child("node");
  if (shelved && hierarchy.placements().empty()) {
    log.dropped(shelved, "library nodes in a file without a scene");
  }
  FarParts far_parts{.unit = exact_unit(asset, space)};
  MESHKILN_TRY(const MorphUsers morph_users,
               add_instances(hierarchy, context, scene, far_parts, log));
  report_progress(0.8f);
  if (context.options().clips) {
    MESHKILN_CHECK(add_clips(hierarchy, morph_users, space.unit, context, scene, log));
  }
  unescape_names(scene, document.code_page(), context);

  const bool is_exact = context.options().local_origins;
  if (is_exact) place_far_nodes(hierarchy, far_parts, scene);
  Result<std::vector<Diagnostic>> changed =
      is_exact ? apply_space_exactly(scene, {.from = space}, context.executor(), far_parts.unit)
               : apply_space(scene, {.from = space}, context.executor());
  if (!changed) {
    return fail(Code::invalid_value,
                fmt::format("a length is too large for a float in a unit of {} m", space.unit),
                document.where(asset.child("unit")));
  }
  log.add(std::move(*changed));
  for (Diagnostic& warning : log.take()) context.warn(std::move(warning));
  return scene;
}

Result<Scene> read(ReadContext& context) {
  return is_zip(context.bytes().span()) ? read_archive(context, read_document)
                                        : read_document(context);
}

}  // namespace
}  // namespace meshkiln::collada

namespace meshkiln {

Reader collada_reader() { return {collada::looks_like_collada, collada::read}; }

}  // namespace meshkiln
