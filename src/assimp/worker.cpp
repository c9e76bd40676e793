// meshkiln-assimp: the child process in which the command runs Assimp. See child.hpp.

#include <cstdio>

#include "assimp/child.hpp"
#include "assimp/request.hpp"
#include "core/budget.hpp"
#include "core/guard.hpp"
#include "core/parallel.hpp"
#include "core/paths.hpp"
#include "core/platform/process.hpp"
#include "core/try.hpp"
#include "input/gzip.hpp"
#include "input/source_file.hpp"
#include "meshkiln/assimp.hpp"

namespace meshkiln::assimp {
namespace {

/// The disk from a folder. Each question and its answer are noted for the parent.
class NotedFiles final : public FileSystem {
 public:
  NotedFiles(std::string root, Answer& answer) : root_(std::move(root)), answer_(answer) {}

  [[nodiscard]] Result<Bytes> read(const std::string& path) const override {
    Result<Bytes> bytes = disk_.read(join_paths(root_, path));
    answer_.add_read(path, bytes);
    return bytes;
  }
  [[nodiscard]] FileKind kind(const std::string& path) const override {
    const FileKind found = disk_.kind(join_paths(root_, path));
    answer_.add_kind(path, found);
    return found;
  }
  /// Only the search for images lists folders, and that is the parent's.
  [[nodiscard]] std::vector<std::string> list(const std::string& /*folder*/) const override {
    return {};
  }
  [[nodiscard]] std::string resolve(const std::string& path) const override {
    return disk_.resolve(join_paths(root_, path));
  }
  [[nodiscard]] std::optional<std::uint64_t> size(const std::string& path) const override {
    return disk_.size(join_paths(root_, path));
  }

 private:
  std::string root_;
  Answer& answer_;
  DiskFileSystem disk_;
};

/// This does without `load`, whose checks the parent makes.
Result<Encoded> convert(const std::string& path, LoadOptions options, StatedMaterials& stated) {
  const Format format = assimp_format();
  options.formats = {&format};
  MESHKILN_TRY(Bytes bytes, read_source_file(path, options));
  MESHKILN_TRY(bytes, unpack_model(std::move(bytes), path, options));
  count_input(bytes.size());
  ReadContext context(std::move(bytes), path, options);
  MESHKILN_TRY(const Scene scene, read_with_blank_materials(context, stated));
  MESHKILN_TRY(Encoded glb,
               to_glb(scene, {.limits = options.limits, .executor = options.executor}));
  for (Diagnostic& warning : glb.warnings) context.warn(std::move(warning));
  glb.warnings = context.take_warnings();
  return glb;
}

Result<Encoded> serve(const std::vector<std::string>& request, Answer& answer,
                      StatedMaterials& stated) {
  MESHKILN_TRY(LoadOptions options, options_of_request(std::span(request).subspan(2)));
  const NotedFiles files(request[0], answer);
  options.file_system = &files;
  options.executor = &serial_executor();
  options.vertex_colors = VertexColors::linear;  // The parent converts or drops them.
  return within_budget(options.limits, [&] { return convert(request[1], options, stated); });
}

}  // namespace
}  // namespace meshkiln::assimp

int main(int argc, char** argv) {
  using namespace meshkiln;
  const std::span<char*> words = platform::start_program(argc, argv);
  if (words.size() < 5) {
    std::fputs("meshkiln runs this program itself; use \"meshkiln convert IN OUT\"\n", stderr);
    return 2;
  }
  // Whatever Assimp prints must not get into the answer.
  std::FILE* out = platform::take_stdout();
  if (out == nullptr) return 1;
  assimp::Answer noted;
  assimp::StatedMaterials stated;
  const Result<Encoded> glb = guarded([&] {
    return assimp::serve({words.begin() + 1, words.end()}, noted, stated);
  });
  const std::string answer = noted.finish(glb, stated);
  return std::fwrite(answer.data(), 1, answer.size(), out) == answer.size() && std::fclose(out) == 0
             ? 0
             : 1;
}
