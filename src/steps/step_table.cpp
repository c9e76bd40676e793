// Each step's options, with their ranges, flags and help, and how `process` runs it.

#include "steps/step_table.hpp"

#include <algorithm>

#include "meshkiln/material_steps.hpp"
#include "steps/convex_hull.hpp"
#include "steps/set_materials.hpp"
#include "steps/step.hpp"

namespace meshkiln::step {
namespace {

using option::choice, option::number, option::object, option::Rows;

constexpr option::Range unit_range{1e-9f, 1e9f};

Rows assume_rows(AssumeOptions& o) {
  return {
      {"up", choice(o.up, {"x", "y", "z"}), "The up axis of a file that states none", "--up-axis"},
      {"guessUp", &o.guess_up, "Choose y or z by the extents", "--up-axis guess"},
      {"unit", number(o.unit, unit_range),
       "The unit of a file that states none: 0.01 for centimetres", "--unit METRES"}};
}

Rows clip_rows(ClipEdit& o) {
  constexpr option::Range frames{-1e7f, 1e7f};
  return {
      {"name", option::Text{&o.name}, "The clip's name"},
      {"from", option::Text{&o.from}, "The take: a clip of the file, by name or as #0"},
      {"start", number(o.start, {.low = 0}), "Seconds into the take"},
      {"end", number(o.end, {.low = 0}), "Seconds into the take"},
      {"startFrame", number(o.start_frame, frames), "The first frame, on the author's timeline"},
      {"endFrame", number(o.end_frame, frames), "The last frame"},
      {"frameRate", number(o.frame_rate, {1e-3f, 1e6f}), "Frames in a second, if not the file's"},
      {"loop", &o.loop, "Mark it as looping, or as playing once"},
      {"drop", &o.drop, "Remove the take"},
      {"rootMotion", choice(o.root_motion, {"keep", "extract", "drop"}),
       "What becomes of the root joint's travel and turn"},
      {"rootJoint", option::Text{&o.root_joint}, "That joint, if not the highest one that moves"},
      {"rootTurn", &o.root_turn, "Root motion includes the turn about the up axis"},
      {"rootRise", &o.root_rise, "Root motion includes rising and falling"}};
}

option::Row clip_row(ClipEdit& o) { return {.value = object(o, clip_rows)}; }

void run_name_clip(Run& run) {
  std::vector<Clip>& clips = run.scene.clips;
  if (!run.options.name_clip_after_file || clips.size() != 1 || run.scene.name.empty()) return;
  if (clips[0].origin.empty()) rename_clip(clips[0], run.scene.name);
}

option::Row pattern_row(std::string& pattern) {
  return {.value = option::Text{&pattern, "some text; \"*\" drops every material"}};
}

Rows drop_rows(DropOptions& o) {
  return {
      {"patterns", option::list(o.patterns, pattern_row),
       "Drop what is drawn with a material whose name contains this, or matches it with * and ?",
       "--drop-material PATTERN"}};
}

Rows influence_rows(InfluenceOptions& o) {
  return {{"maxInfluences", number(o.max_influences, {.low = 1}),
           "Keep this many of each vertex's heaviest joints",
           option::step_flag("--max-influences N")}};
}

Rows weld_rows(WeldOptions& o) {
  return {{"tolerance", number(o.tolerance, {.low = 0}), "Weld, also vertices this far apart",
           "--weld-tolerance METRES"}};
}

Rows degenerate_rows(DegenerateOptions& o) {
  return {{"maxArea", number(o.max_area, {.low = 0}),
           "Remove triangles of up to this area, in square metres", "--degenerate-area AREA"}};
}

option::Choice generate_choice(Generate& mode) {
  return choice(mode, {"keep", "fill", "recompute"});
}

Rows normal_rows(NormalOptions& o) {
  return {{"mode", generate_choice(o.mode), "Leave normals alone, add missing ones or replace all",
           "--normals"},
          {"creaseAngle", option::angle(o.crease_angle),
           "Computed normals are smooth across edges that bend less than this",
           "--crease-angle DEGREES"},
          {"tolerance", number(o.tolerance, {0, 1}),
           "Computed normals join vertices this close, as a share of the mesh's diagonal",
           "--normal-tolerance SHARE"}};
}

Rows tangent_rows(TangentOptions& o) {
  return {
      {"mode", generate_choice(o.mode), "Leave tangents alone, add missing ones or replace all",
       option::step_flag("--tangents")},
      {"onlyWhereNeeded", &o.only_where_needed, "Compute only those that materials need",
       "--tangents needed"},
      {"uvSet", number(o.uv_set), "Compute tangents from this UV set, in place of the normal map's",
       "--tangent-uv-set N"}};
}

Rows space_rows(Space& o) {
  return {{"up", choice(o.up, {"x", "y", "z"}), "Write with this axis up", "--to-up-axis"},
          {"handedness", choice(o.handedness, {"right", "left"}), "Write with these axes",
           "--to-handedness"},
          {"unit", number(o.unit, unit_range), "Write in this unit: 0.01 for centimetres",
           "--to-unit METRES"},
          {"uvOrigin", choice(o.uv_origin, {"top-left", "bottom-left"}),
           "Write with this UV origin, except to OBJ, which has its own", "--to-uv-origin"}};
}

Rows optimize_rows(OptimizeOptions& o) {
  return {
      {"cache", &o.cache, "Order triangles for the vertex cache", "--optimize-no-cache"},
      {"overdraw", &o.overdraw, "Order triangles for less overdraw", "--optimize-no-overdraw"},
      {"overdrawThreshold", number(o.overdraw_threshold, {.low = 1}),
       "How much worse the cache may do for the sake of overdraw", "--overdraw-threshold FACTOR"},
      {"fetch", &o.fetch, "Order vertices by first use", "--optimize-no-fetch"}};
}

Rows lod_rows(LodOptions& o) {
  return {{"levels", number(o.levels, {0, 32}),
           "Build this many levels of detail; convert writes the last in place of each mesh",
           option::step_flag("--lod LEVEL")},
          {"ratio", number(o.ratio, {.low = 0, .high = 1, .is_open = true}),
           "The share of triangles that each level keeps", "--lod-ratio SHARE"},
          {"maxError", number(o.max_error, {0, 1}),
           "The largest error, as a share of the mesh's longest side", "--lod-error SHARE"},
          {"keepEdges", &o.keep_edges, "Hold hard edges and the borders of materials in place",
           "--lod-keep-edges"}};
}

Rows collision_rows(CollisionOptions& o) {
  return {{"shape", choice(o.shape, {"convex", "mesh"}),
           "Give each mesh a convex hull or a simplified mesh to collide with",
           option::step_flag("--collision")},
          {"maxVertices", number(o.max_vertices, {4, most_hull_vertices}),
           "The most vertices of a hull", "--collision-vertices N"},
          {"ratio", number(o.ratio, {0, 1}),
           "The share of triangles that a collision mesh aims for", "--collision-ratio SHARE"},
          {"maxError", number(o.max_error, {0, 1}),
           "Its largest error, as a share of the mesh's longest side", "--collision-error SHARE"}};
}

void run_lods(Run& run) {
  run.result.lods = build_lods(run.scene.meshes, *run.options.lods, run.executor);
  run.warnings.add(unreached_lods(run.scene, run.result.lods, *run.options.lods));
}

void run_collision(Run& run) {
  NodeShapes made = build_collision(run.scene, *run.options.collision, run.executor);
  run.result.shapes = std::move(made.shapes);
  run.warnings.add(std::move(made.warnings));
}

void run_materials(Run& run) {
  std::vector<Diagnostic> hazards;
  run.take(step::set_materials(run.scene, hazards, run.options.materials, {run.options.limits}));
  run.warnings.add(std::move(hazards));
}

void run_min_roughness(Run& run) {
  const float minimum = run.options.min_roughness;
  if (minimum > 0) run.take(apply_minimum_roughness(run.scene, {.minimum = minimum}));
}

/// Normals differ across a crack, so those about to be replaced must not keep it open.
bool closes_cracks(const ProcessOptions& options) {
  return options.weld && options.weld->tolerance > 0 && options.normals.mode == Generate::recompute;
}

void discard_normals(Scene& scene) {
  for (Mesh& mesh : scene.meshes) {
    for (Primitive& primitive : mesh.primitives) {
      if (primitive.topology != Topology::triangles) continue;
      std::erase_if(primitive.attributes, [](const Attribute& attribute) {
        return attribute.semantic == Semantic::normal;
      });
    }
  }
}

void run_weld(Run& run) {
  if (closes_cracks(run.options)) discard_normals(run.scene);
  run.result.welded_vertices = weld(run.scene.meshes, *run.options.weld, run.executor);
}

std::size_t vertex_count_of(const Scene& scene) {
  std::size_t count = 0;
  for (const Mesh& mesh : scene.meshes) {
    for (const Primitive& primitive : mesh.primitives) count += primitive.vertex_count();
  }
  return count;
}

void run_normals(Run& run) {
  const std::size_t unsplit = vertex_count_of(run.scene);
  generate_normals(run.scene.meshes, run.options.normals, run.executor);
  if (!closes_cracks(run.options)) return;
  const std::size_t split_again = std::max(vertex_count_of(run.scene), unsplit) - unsplit;
  run.result.welded_vertices -= std::min(run.result.welded_vertices, split_again);
}

void run_tangents(Run& run) {
  const ProcessOptions& o = run.options;
  generate_tangents(run.scene, o.tangents, run.executor);
  if (o.weld && (o.normals.mode == Generate::recompute || o.tangents.mode == Generate::recompute)) {
    run.result.welded_vertices += weld(run.scene.meshes, *o.weld, run.executor);
  }
}

}  // namespace

// Limiting influences makes more vertices equal, and welding makes more triangles degenerate.
// Tangents assume the loaded UV origin, and overdraw needs the final winding.
std::vector<Step> table(ProcessOptions& options) {
  return {
      {{"assume", object(options.assume, assume_rows), "The space of a file that states none"},
       [](Run& r) { r.warnings.add(r.take(assume_space(r.scene, r.options.assume, r.executor))); }},
      {{"clips", option::list(options.clips, clip_row),
        "Cut, rename, drop or mark a clip, or take out its root motion", "--clip OPTION=VALUE,..."},
       [](Run& r) { r.outcome = step::edit_clips(r.scene, r.options.clips); }},
      {{"nameClipAfterFile", &options.name_clip_after_file,
        "Give a file's only clip the name of the file", "--name-clip-after-file"},
       run_name_clip},
      {{"drop", object(options.drop, drop_rows), "Drop what is drawn with some materials"},
       [](Run& r) {
         r.result.dropped_triangles = step::drop_by_material(r.scene, r.options.drop);
       }},
      {{"materials", option::list(options.materials, material_change_row),
        "Set a value or texture of the material of that name, as in Shell:roughness=0.3 or "
        "Shell:textures.baseColor=bricks.png",
        "--material NAME:MEMBER=VALUE"},
       run_materials},
      {{"minRoughness", number(options.min_roughness, {0, 1}),
        "Raise any lower roughness to this, such as 0.04", "--min-roughness R"},
       run_min_roughness},
      {{"influences", object(options.influences, influence_rows), "Limit the joints of a vertex"},
       [](Run& r) {
         r.result.limited_vertices =
             limit_influences(r.scene.meshes, *r.options.influences, r.executor);
       }},
      {{"weld", object(options.weld, weld_rows), "Merge equal vertices", "--weld"}, run_weld},
      {{"degenerates", object(options.degenerates, degenerate_rows),
        "Remove triangles without area", "--remove-degenerates"},
       [](Run& r) {
         r.result.degenerate_triangles =
             remove_degenerates(r.scene, *r.options.degenerates, r.executor);
       }},
      {{"normals", object(options.normals, normal_rows), "Compute normals"}, run_normals},
      {{"tangents", object(options.tangents, tangent_rows), "Compute tangents"}, run_tangents},
      {{"space", object(options.space, space_rows), "Change the axes, unit or UV origin"},
       [](Run& r) {
         r.warnings.add(r.take(apply_space_exactly(r.scene, {.to = r.options.space}, r.executor)));
       }},
      {{"optimize", object(options.optimize, optimize_rows),
        "Reorder for the vertex cache, overdraw and vertex fetch", "--optimize"},
       [](Run& r) { optimize(r.scene.meshes, *r.options.optimize, r.executor); }},
      {{"lods", object(options.lods, lod_rows), "Build levels of detail"}, run_lods},
      {{"collision", object(options.collision, collision_rows), "Build collision shapes"},
       run_collision},
  };
}

option::Rows rows_of(ProcessOptions& options) {
  option::Rows rows;
  for (Step& each : table(options)) rows.push_back(std::move(each.row));
  return rows;
}

}  // namespace meshkiln::step
