#include "core/guard.hpp"
#include "core/parallel.hpp"
#include "core/words.hpp"
#include "fuzz/checks.hpp"
#include "meshkiln/load.hpp"
#include "meshkiln/save.hpp"
#include "save/obj/write.hpp"

namespace meshkiln::fuzz {
namespace {

/// Small enough that no input within them is slow, and that image decoders get little to do.
constexpr Limits small_limits{.file_bytes = 1 << 20,
                              .memory_bytes = 64 << 20,
                              .decoded_bytes = 1 << 20,
                              .elements = 20'000,
                              .nodes = 2'000,
                              .depth = 200,
                              .instances = 1'000,
                              .nesting = 32,
                              .keys = 2'000,
                              .image_side = 32};

/// Whether it was written. A scene may be too large for that, but never too strange.
template <class T>
bool written(const Result<T>& result, std::string_view step) {
  if (!result && result.error().code == Code::limit_exceeded) return false;
  require_success(result, step);
  return true;
}

void check_glb(const Scene& scene, bool read_back) {
  const Result<Encoded> glb =
      to_glb(scene, {.limits = small_limits, .executor = &serial_executor()});
  if (!written(glb, "writing GLB") || !read_back) return;
  const MemoryFileSystem nothing;
  const Result<Model> again =
      load(glb->bytes, "written.glb", {.file_system = &nothing, .executor = &serial_executor()});
  require_success(again, "reading the written GLB");
  require_success(validate(again->scene), "validating the written GLB");
}

/// Nothing reaches the disk.
void check_obj(const Scene& scene) {
  WriteLog log("");
  const SaveOptions options{.limits = small_limits, .executor = &serial_executor()};
  const auto files = guarded([&] {
    SideFiles side_files("absent/a.obj", InputFiles());
    return obj::obj_pieces(scene, options, side_files, log);
  });
  // OBJ has no transforms, so it cannot hold a vertex that one moves past the range of a float.
  if (files || files.error().code != Code::non_finite_value) written(files, "writing OBJ");
}

}  // namespace

bool check_model(const Bundle& bundle, const std::string& path) {
  const std::string& model_text = bundle.front().second;
  // Draco is another project's decoder, and takes any amount of memory for damaged data.
  if (model_text.find("KHR_draco_mesh_compression") != std::string::npos) return false;

  // The size chooses among the options and the slower checks, so an input needs no prefix for them.
  const std::size_t choice = model_text.size() % 16;
  const MemoryFileSystem files = files_of(bundle, path);
  const Result<Model> model = load(path, {.fill_normals = choice != 2,
                                          .materials = choice != 3,
                                          .clips = choice != 3,
                                          .limits = small_limits,
                                          .file_system = &files,
                                          .executor = &serial_executor()});
  if (!accepted(model)) return false;
  require_success(validate(model->scene), "validating");
  for (const Diagnostic& warning : model->warnings) check_refusal(warning);
  check_glb(model->scene, choice % 4 == 0);
  if (choice % 4 == 1) check_obj(model->scene);
  return true;
}

/// Loads a model that has a face for each material of the library.
bool check_mtl(std::string_view input) {
  constexpr std::string_view keyword = "newmtl";
  Bundle bundle = split_bundle(input);
  bundle.front().first = "library.mtl";
  std::string model = "mtllib library.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n";
  for (std::string_view rest = bundle.front().second; !rest.empty();) {
    std::string_view line = take_line(rest);
    if (take_word(line) == keyword) model.append("usemtl").append(line).append("\nf 1/1 2/2 3/3\n");
  }
  // As the library's size changes, so do the choices that follow from the model's.
  model.append(input.size() % 16, '\n');
  bundle.emplace(bundle.begin(), "", model);
  return check_model(bundle, "models/model.obj");
}

}  // namespace meshkiln::fuzz
