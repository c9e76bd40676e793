#include "cli/save_model.hpp"

#include <set>

#include "cli/console.hpp"
#include "core/native_path.hpp"
#include "core/paths.hpp"
#include "core/text.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::cli {

Result<void> check_output_name(const std::string& output) {
  const std::string extension = extension_of(output);
  if (extension == ".glb" || extension == ".gltf" || extension == ".obj") return {};
  return fail(
      InvalidArgument{"OUT", "'" + output + "'", "a path that ends in .glb, .gltf or .obj"});
}

Exit save_model(const Scene& scene, const std::string& output, const SaveOptions& options) {
  Result<Saved> saved = save(scene, to_native(output), options);
  if (!saved) {
    if (saved.error().where.file.empty()) saved.error().where.file = output;
    return report_failure(saved.error());
  }
  print_diagnostics(saved->warnings);
  const std::set kept(saved->kept.begin(), saved->kept.end());
  for (const auto& file : saved->files) {
    print_line((kept.contains(file) ? "kept " : "wrote ") + printable(from_native(file)));
  }
  for (const auto& file : saved->removed) print_line("removed " + printable(from_native(file)));
  return Exit::success;
}

}  // namespace meshkiln::cli
