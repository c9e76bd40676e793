#include "cli/save_model.hpp"

#include <fmt/core.h>

#include <numbers>
#include <set>

#include "cli/console.hpp"
#include "core/native_path.hpp"
#include "core/paths.hpp"
#include "core/text.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::cli {
namespace {

void print_loss(const CompressionLoss& loss, bool has_clips) {
  if (loss.unused_attributes != 0) {
    print_line(fmt::format(
        "UV sets and tangents that no material reads, left out without --keep-unused: {}",
        loss.unused_attributes));
  }
  // Three digits of this are never less than the error.
  constexpr double up = 1.005;
  std::string line = fmt::format("largest error: positions {:.3g} m", loss.position * up);
  if (has_clips) line += fmt::format(", in clips {:.3g} m", loss.pose * up);
  if (loss.normal != 0) {
    line += fmt::format(", normals {:.3g} degrees", loss.normal * 180 / std::numbers::pi * up);
  }
  if (loss.uv != 0) line += fmt::format(", UVs {:.3g}", loss.uv * up);
  if (loss.color != 0) line += fmt::format(", colours {:.3g}", loss.color * up);
  print_line(line);
}

}  // namespace

Result<void> check_output_name(const std::string& output) {
  const std::string extension = extension_of(output);
  if (extension == ".glb" || extension == ".gltf" || extension == ".obj") return {};
  return fail(
      InvalidArgument{"OUT", "'" + output + "'", "a path that ends in .glb, .gltf or .obj"});
}

Result<void> save_model(const Scene& scene, const std::string& output, const SaveOptions& options) {
  Result<Saved> saved = save(scene, to_native(output), options);
  if (!saved) {
    if (saved.error().where.file.empty()) saved.error().where.file = output;
    return fail(std::move(saved.error()));
  }
  print_diagnostics(saved->warnings);
  const std::set kept(saved->kept.begin(), saved->kept.end());
  for (const auto& file : saved->files) {
    print_line((kept.contains(file) ? "kept " : "wrote ") + printable(from_native(file)));
  }
  for (const auto& file : saved->removed) print_line("removed " + printable(from_native(file)));
  if (saved->loss) print_loss(*saved->loss, !scene.clips.empty());
  return {};
}

}  // namespace meshkiln::cli
