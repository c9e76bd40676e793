// meshkiln-assimp: the child process in which the command runs Assimp. See child.hpp.

#include <cstdio>

#include "assimp/child.hpp"
#include "assimp/request.hpp"
#include "core/budget.hpp"
#include "core/guard.hpp"
#include "core/parallel.hpp"
#include "core/platform/process.hpp"
#include "core/try.hpp"
#include "input/files_read.hpp"
#include "input/gzip.hpp"
#include "input/source_file.hpp"
#include "meshkiln/assimp.hpp"

namespace meshkiln::assimp {
namespace {

/// This does without `load`, whose checks the parent makes.
Result<Encoded> convert(const std::string& path, LoadOptions options) {
  const Format format = assimp_format();
  options.formats = {&format};
  MESHKILN_TRY(Bytes bytes, read_source_file(path, options));
  MESHKILN_TRY(bytes, unpack_model(std::move(bytes), path, options));
  count_input(bytes.size());
  ReadContext context(std::move(bytes), path, options);
  MESHKILN_TRY(const Scene scene, format.read(context));
  MESHKILN_TRY(Encoded glb,
               to_glb(scene, {.limits = options.limits, .executor = options.executor}));
  for (Diagnostic& warning : glb.warnings) context.warn(std::move(warning));
  glb.warnings = context.take_warnings();
  return glb;
}

Result<Encoded> serve(const std::vector<std::string>& request) {
  MESHKILN_TRY(LoadOptions options, options_of_request(std::span(request).subspan(1)));
  options.executor = &serial_executor();
  options.vertex_colors = VertexColors::linear;  // The parent converts or drops them.
  return within_budget(options.limits, [&] { return convert(request[0], options); });
}

}  // namespace
}  // namespace meshkiln::assimp

int main(int argc, char** argv) {
  using namespace meshkiln;
  if (argc < 4) {
    std::fputs("meshkiln runs this program itself; use \"meshkiln convert IN OUT\"\n", stderr);
    return 2;
  }
  // Whatever Assimp prints must not get into the answer.
  std::FILE* out = platform::take_stdout();
  if (out == nullptr) return 1;
  FilesRead side_files;  // NOLINT(misc-const-correctness): the load adds to it.
  const Result<Encoded> glb = guarded([&] { return assimp::serve({argv + 1, argv + argc}); });
  const std::string answer = assimp::encode_answer(glb, side_files.paths());
  return std::fwrite(answer.data(), 1, answer.size(), out) == answer.size() && std::fclose(out) == 0
             ? 0
             : 1;
}
