#include "meshkiln/save.hpp"

#include <string>
#include <utility>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "core/native_path.hpp"
#include "core/paths.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "save/gltf/write.hpp"
#include "save/obj/write.hpp"
#include "save/save_table.hpp"
#include "scene/count_tables.hpp"

namespace meshkiln {
namespace {

Result<void> check_extension(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".glb" || extension == ".gltf" || extension == ".obj") return {};
  Diagnostic error =
      diagnose(UnknownFormat{.extension = extension, .supported = {".glb", ".gltf", ".obj"}},
               {.file = path});
  error.message = extension.empty() ? "the output's name has no extension"
                                    : "'" + extension + "' files cannot be written";
  error.hint = "end the output's name in .glb, .gltf or .obj";
  return fail(std::move(error));
}

Result<void> check_save_options(const SaveOptions& options, std::string_view extension) {
  SaveOptions copy{.compress = options.compress, .textures = options.textures};
  MESHKILN_CHECK(option::check(step::rows_of(copy)));
  const bool is_lossy = options.compress || options.textures.max_size != 0 ||
                        options.textures.format != SavedImageFormat::keep;
  if (!is_lossy || extension != ".obj") return {};
  return fail(InvalidArgument{"the output", "an OBJ file",
                              "a .glb or .gltf file, for compression and the texture options"});
}

Result<Saved> save_glb(const Scene& scene, const std::string& path, const SaveOptions& options) {
  WriteLog log(path);
  MESHKILN_TRY(std::vector<Bytes> pieces, gltf::glb_pieces(scene, options, log));
  Saved saved{.files = {to_native(path)}, .warnings = log.take(), .loss = log.compression_loss};
  MESHKILN_CHECK(check_strict(options.strict, saved.warnings));
  const OutputFile file{.path = path, .pieces = std::move(pieces)};
  MESHKILN_CHECK(write_files({&file, 1}));
  return saved;
}

Result<Saved> save_with_side_files(const Scene& scene, const std::string& path, InputFiles inputs,
                                   const SaveOptions& options) {
  // An input that is being replaced has no more use for the side files that were written for it.
  if (inputs.find(path) != nullptr) inputs = {};
  SideFiles side_files(path, std::move(inputs));
  WriteLog log(path);
  const auto pieces_of = extension_of(path) == ".obj" ? obj::obj_pieces : gltf::gltf_pieces;
  MESHKILN_TRY(std::vector<Bytes> pieces, pieces_of(scene, options, side_files, log));
  Saved saved{.warnings = log.take(), .loss = log.compression_loss};
  MESHKILN_CHECK(check_strict(options.strict, saved.warnings));
  MESHKILN_CHECK(std::move(side_files).write(std::move(pieces), options.force, saved));
  return saved;
}

Bytes join(const std::vector<Bytes>& pieces) {
  std::size_t size = 0;
  for (const Bytes& piece : pieces) size += piece.size();
  Buffer<std::byte> joined(size);
  std::byte* next = joined.data();
  for (const Bytes& piece : pieces) next = std::copy(piece.begin(), piece.end(), next);
  return std::move(joined).share();
}

}  // namespace

Result<Saved> save(const Scene& scene, const std::filesystem::path& path,
                   const SaveOptions& options) {
  const auto body = [&]() -> Result<Saved> {
    checkpoint();
    if (path.empty()) return fail(Code::empty_path, "the output's path is empty");
    MESHKILN_CHECK(validate(scene));
    const auto tables = count_tables(scene);
    const std::string target = landing_place(from_native(path));
    MESHKILN_CHECK(check_extension(target));
    MESHKILN_CHECK(check_save_options(options, extension_of(target)));
    InputFiles inputs;
    for (const std::string& input : options.inputs) inputs.add(input);
    if (!options.force) MESHKILN_CHECK(check_overwrite(target, inputs));
    if (extension_of(target) == ".glb") return save_glb(scene, target, options);
    return save_with_side_files(scene, target, std::move(inputs), options);
  };
  return fit_within(options.limits, body, options.progress);
}

Result<Encoded> to_glb(const Scene& scene, const SaveOptions& options) {
  const auto body = [&]() -> Result<Encoded> {
    checkpoint();
    MESHKILN_CHECK(validate(scene));
    MESHKILN_CHECK(check_save_options(options, ".glb"));
    const auto tables = count_tables(scene);
    WriteLog log("");
    MESHKILN_TRY(const std::vector<Bytes> pieces, gltf::glb_pieces(scene, options, log));

    Encoded encoded{.warnings = log.take(), .loss = log.compression_loss};
    MESHKILN_CHECK(check_strict(options.strict, encoded.warnings));
    encoded.bytes = join(pieces);
    report_progress(1);
    return encoded;
  };
  return fit_within(options.limits, body, options.progress);
}

}  // namespace meshkiln
