#include "cli/process_flags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <utility>

#include "cli/console.hpp"
#include "core/try.hpp"
#include "core/warnings.hpp"
#include "formats/within_scope.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::cli {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 10> flag_of_field{{
    {"assume.unit", "--unit"},
    {"drop.patterns", "--drop-material"},
    {"min_roughness", "--min-roughness"},
    {"influences.max_influences", "--max-influences"},
    {"weld.tolerance", "--weld-tolerance"},
    {"normals.tolerance", "--normal-tolerance"},
    {"space.unit", "--to-unit"},
    {"lods.levels", "--lod"},
    {"lods.ratio", "--lod-ratio"},
    {"lods.max_error", "--lod-error"},
}};

Diagnostic naming_the_flag(Diagnostic error) {
  const auto* detail = error.detail_as<InvalidArgument>();
  for (const auto& [field, flag] : flag_of_field) {
    if (detail == nullptr || detail->name != field) continue;
    return diagnose(InvalidArgument{std::string(flag), detail->value, detail->allowed});
  }
  return error;
}

Axis axis_named(std::string_view name) {
  if (name == "x") return Axis::x;
  return name == "z" ? Axis::z : Axis::y;
}

Generate mode_named(std::string_view name) {
  if (name == "keep") return Generate::keep;
  return name == "recompute" ? Generate::recompute : Generate::fill;
}

/// Neither glTF nor OBJ has a place for a chain, so the file holds one level.
Result<void> use_last_levels(Scene& scene, const Processed& processed,
                             const ProcessOptions& options) {
  std::size_t before = 0;
  std::size_t after = 0;
  float error = 0;
  for (std::size_t mesh = 0; mesh < scene.meshes.size(); ++mesh) {
    for (std::size_t i = 0; i < processed.lods[mesh].size(); ++i) {
      Primitive& primitive = scene.meshes[mesh].primitives[i];
      before += primitive.triangle_count();
      if (const LodChain& chain = processed.lods[mesh][i]; !chain.empty()) {
        MESHKILN_CHECK(use_lod(primitive, chain.back()));
        error = std::max(error, chain.back().error);
      }
      after += primitive.triangle_count();
    }
  }
  print_line(
      fmt::format("simplified {} triangles to {}, with an error of {:.3g}", before, after, error));
  if (!options.optimize) return {};
  MESHKILN_CHECK(process(scene, {.optimize = options.optimize, .executor = options.executor}));
  return {};
}

void print_counts(const Processed& processed, const ProcessOptions& options) {
  const auto print = [](bool asked, std::string_view what, std::size_t count) {
    if (asked) print_line(fmt::format("{}: {}", what, count));
  };
  print(!options.drop.patterns.empty(), "triangles dropped by material",
        processed.dropped_triangles);
  print(options.influences.has_value(), "vertices that lost a joint", processed.limited_vertices);
  print(options.weld.has_value(), "vertices removed by welding", processed.welded_vertices);
  print(options.degenerates.has_value(), "degenerate triangles removed",
        processed.degenerate_triangles);
}

void print_missing_tangents(const Scene& scene, const TangentOptions& options) {
  if (options.mode == Generate::keep || options.only_where_needed) return;
  std::ptrdiff_t count = 0;
  for (const Mesh& mesh : scene.meshes) {
    count += std::ranges::count_if(mesh.primitives, [](const Primitive& primitive) {
      return primitive.topology == Topology::triangles && primitive.tangents().empty();
    });
  }
  if (count == 0) return;
  print_line(fmt::format("primitives without the UVs or normals that tangents need: {}", count));
}

}  // namespace

void ProcessFlags::add_to(std::vector<Argument>& arguments) {
  const std::vector<Argument> flags{
      {"--up-axis",
       &up_axis_,
       "The up axis of a file that states none, such as an OBJ",
       "AXIS",
       {"x", "y", "z", "guess"}},
      {"--unit", &unit_, "The unit of a file that states none: 0.01 for centimetres", "METRES"},
      {"--drop-material", &drop_materials_,
       "Drop what is drawn with a material whose name contains this, or matches it with * and ?; "
       "may be repeated",
       "PATTERN"},
      {"--min-roughness", &min_roughness_, "Raise any lower roughness to this, such as 0.04", "R"},
      {"--max-influences", &max_influences_, "Keep each vertex's heaviest N joints", "N"},
      {"--weld", &weld_, "Merge equal vertices"},
      {"--weld-tolerance", &weld_tolerance_, "Weld, also vertices this far apart", "METRES"},
      {"--remove-degenerates", &remove_degenerates_, "Remove triangles without area"},
      {"--normals",
       &normals_,
       "Leave normals alone, add missing ones (default) or replace all",
       "MODE",
       {"keep", "fill", "recompute"}},
      {"--crease-angle", &crease_degrees_,
       "Computed normals are smooth across edges that bend less; the default is 60", "DEGREES"},
      {"--normal-tolerance", &normal_tolerance_,
       "Computed normals join vertices this close, as a share of the mesh's diagonal; the "
       "default is 1e-5",
       "SHARE"},
      {"--tangents",
       &tangents_,
       "Leave tangents alone (default), add those that materials need, add all, or replace all",
       "MODE",
       {"keep", "needed", "fill", "recompute"}},
      {"--optimize", &optimize_, "Reorder for the vertex cache, overdraw and vertex fetch"},
      {"--lod", &lod_.levels, "Write this level of detail in place of each full mesh", "LEVEL"},
      {"--lod-ratio", &lod_.ratio, "The triangles that each level keeps; the default is 0.5",
       "SHARE"},
      {"--lod-error", &lod_.max_error,
       "The largest error, as a share of the mesh's longest side; the default is 0.05", "SHARE"},
      {"--to-up-axis", &to_up_axis_, "Write with this axis up", "AXIS", {"x", "y", "z"}},
      {"--to-handedness", &to_handedness_, "Write with these axes", "HAND", {"right", "left"}},
      {"--to-unit", &to_unit_, "Write in this unit: 0.01 for centimetres", "METRES"},
      {"--to-uv-origin",
       &to_uv_origin_,
       "Write glTF with this UV origin; OBJ has its own",
       "CORNER",
       {"top-left", "bottom-left"}},
  };
  arguments.insert(arguments.end(), flags.begin(), flags.end());
}

ProcessOptions ProcessFlags::unchecked_options() const {
  ProcessOptions options{
      .assume = {.up = axis_named(up_axis_), .guess_up = up_axis_ == "guess", .unit = unit_},
      .drop = {drop_materials_},
      .min_roughness = min_roughness_,
      .normals = {.mode = mode_named(normals_),
                  .crease_angle = static_cast<float>(crease_degrees_ * std::numbers::pi / 180),
                  .tolerance = normal_tolerance_},
      .tangents = {.mode = mode_named(tangents_), .only_where_needed = tangents_ == "needed"},
      .space = {.up = axis_named(to_up_axis_), .unit = to_unit_}};
  if (to_handedness_ == "left") options.space.handedness = Handedness::left;
  if (to_uv_origin_ == "bottom-left") options.space.uv_origin = UvOrigin::bottom_left;
  if (max_influences_ != unlimited) options.influences = InfluenceOptions{max_influences_};
  if (weld_ || weld_tolerance_ != 0) options.weld = WeldOptions{weld_tolerance_};
  if (remove_degenerates_) options.degenerates.emplace();
  if (optimize_) options.optimize.emplace();
  if (lod_.levels != 0) options.lods = lod_;
  return options;
}

Result<ProcessOptions> ProcessFlags::options(std::string_view extension) const {
  if (!(crease_degrees_ >= 0 && crease_degrees_ <= 180)) {
    return fail(InvalidArgument{"--crease-angle", fmt::format("{}", crease_degrees_),
                                "from 0 to 180, in degrees"});
  }
  if (lod_.levels == 0 &&
      (lod_.ratio != LodOptions().ratio || lod_.max_error != LodOptions().max_error)) {
    return fail(
        InvalidArgument{"--lod", "left out or 0", "at least 1 with --lod-ratio or --lod-error"});
  }
  ProcessOptions options = unchecked_options();
  // The OBJ writer moves the origin to the bottom left itself.
  if (extension == ".obj") options.space.uv_origin = UvOrigin::top_left;
  MESHKILN_CHECK(validate(options).map_error(naming_the_flag));
  return options;
}

Result<void> process_for_file(Scene& scene, const ProcessOptions& options,
                              std::string_view extension) {
  const AssumeOptions& assume = options.assume;
  if (scene.source.states_space && (assume.up != Axis::y || assume.guess_up || assume.unit != 1)) {
    print_line("the file states its own axes and unit, so --up-axis and --unit were not used");
  }
  // The limit is that of the caller's scope.
  MESHKILN_TRY(Processed processed,
               fit_within({.memory_bytes = UINT64_MAX}, [&] { return process(scene, options); }));

  Warnings warnings;
  warnings.add(std::move(processed.warnings));
  if (options.space != Space() && extension != ".obj") {
    warnings.add(diagnose(Code::nonstandard_space,
                          "glTF cannot state the axes, unit or UV origin that were asked for"));
  }
  const std::vector<Diagnostic> all = warnings.take();
  MESHKILN_CHECK(check_strict(options.strict, all));
  print_diagnostics(all);
  print_counts(processed, options);
  print_missing_tangents(scene, options.tangents);
  return options.lods ? use_last_levels(scene, processed, options) : Result<void>();
}

}  // namespace meshkiln::cli
