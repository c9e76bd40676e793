#include "cli/process_flags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cli/console.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "core/warnings.hpp"
#include "meshkiln/details.hpp"
#include "save/save_table.hpp"
#include "steps/step_table.hpp"

namespace meshkiln::cli {
namespace {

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
  MESHKILN_CHECK(process(
      scene,
      {.optimize = options.optimize, .executor = options.executor, .limits = options.limits}));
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
  SaveOptions saving;
  declare_all(step::rows_of(saving), arguments);
  ProcessOptions steps;
  declare_all(step::rows_of(steps), arguments);
}

void ProcessFlags::declare_all(const option::Rows& rows, std::vector<Argument>& arguments) {
  for (const option::Row& row : rows) {
    declare(row, row.name, arguments);
    const auto* object = std::get_if<option::Object>(&row.value);
    if (object == nullptr) continue;
    for (const option::Row& member : object->rows(true)) declare(member, row.name, arguments);
  }
}

void ProcessFlags::declare(const option::Row& row, std::string_view step,
                           std::vector<Argument>& arguments) {
  const option::Flag& flag = row.flag;
  if (flag.name.empty()) return;
  const auto [entry, is_new] = flags_.try_emplace(flag.name, TypedFlag{step});
  if (!is_new) {
    Argument& earlier = *std::ranges::find(arguments, flag.name, &Argument::name);
    earlier.choices.emplace_back(flag.value_name);
    earlier.help += fmt::format(". With {}, {}", flag.value_name, lowercase(row.help));
    return;
  }
  arguments.push_back(argument_for(row, entry->second));
}

Result<void> ProcessFlags::apply(const option::Row& row) const {
  if (const auto* object = std::get_if<option::Object>(&row.value)) {
    const auto asks = [&](const auto& flag) {
      return flag.second.is_given && flag.second.step == row.name;
    };
    if (std::ranges::none_of(flags_, asks)) return {};
    for (const option::Row& member : object->rows(true)) MESHKILN_CHECK(apply(member));
    return {};
  }
  const auto found = flags_.find(row.flag.name);
  if (found == flags_.end() || !found->second.is_given) return {};
  return set_from_flag(row, found->second);
}

Result<ProcessOptions> ProcessFlags::options(std::string_view extension) const {
  ProcessOptions options{.normals = {}};
  for (const option::Row& row : step::rows_of(options)) MESHKILN_CHECK(apply(row));

  // A tolerance of 0 asks for nothing by itself, and level 0 is the mesh as it is.
  if (options.weld && options.weld->tolerance == 0 && !flags_.at("--weld").is_given) {
    options.weld.reset();
  }
  if (options.lods && flags_.at("--lod").whole == 0) {
    if (options.lods->ratio != LodOptions().ratio || options.lods->keep_edges ||
        options.lods->max_error != LodOptions().max_error) {
      return fail(InvalidArgument{"--lod", "left out or 0",
                                  "at least 1 with --lod-ratio, --lod-error or --lod-keep-edges"});
    }
    options.lods.reset();
  }
  // The OBJ writer moves the origin to the bottom left itself.
  if (extension == ".obj") options.space.uv_origin = UvOrigin::top_left;
  return options;
}

Result<SaveOptions> ProcessFlags::save_options() const {
  SaveOptions saving;
  for (const option::Row& row : step::rows_of(saving)) MESHKILN_CHECK(apply(row));
  if (flags_.at("--texture-quality").is_given && saving.textures.max_size == 0 &&
      saving.textures.format == SavedImageFormat::keep) {
    return fail(InvalidArgument{"--texture-quality", "given alone",
                                "given with --texture-format or --texture-size"});
  }
  return saving;
}

Result<void> process_for_file(Scene& scene, const ProcessOptions& options,
                              std::string_view extension) {
  const AssumeOptions& assume = options.assume;
  if (scene.source.states_space && (assume.up != Axis::y || assume.guess_up || assume.unit != 1)) {
    print_line("the file states its own axes and unit, so --up-axis and --unit were not used");
  }
  MESHKILN_TRY(Processed processed, process(scene, options));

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
  if (options.lods) MESHKILN_CHECK(use_last_levels(scene, processed, options));
  if (!options.collision) return {};
  print_line(fmt::format("collision shapes added: {}", processed.shapes.size()));
  return add_collision_nodes(scene, processed.shapes);
}

}  // namespace meshkiln::cli
