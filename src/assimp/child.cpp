#include "assimp/child.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "assimp/bridged_format.hpp"
#include "assimp/request.hpp"
#include "core/budget.hpp"
#include "core/platform/process.hpp"
#include "core/try.hpp"
#include "input/files_read.hpp"
#include "input/readers.hpp"
#include "input/vertex_colors.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::assimp {
namespace {

// An answer lists the side files, each a tag and a path, and then the diagnostics, each a tag and
// six fields. Paths and fields end in a zero byte. Unless there is an error, the GLB follows.
constexpr char file_tag = 'F';
constexpr char warning_tag = 'W';
constexpr char error_tag = 'E';

void append(std::string& answer, char tag, const Diagnostic& diagnostic) {
  answer += tag;
  for (const std::string& field :
       {std::string(name_of(diagnostic.code)), diagnostic.message, diagnostic.expected,
        diagnostic.hint, std::to_string(diagnostic.count), diagnostic.detail_json}) {
    answer.append(field, 0, field.find('\0')) += '\0';
  }
}

std::string take_field(std::string_view& answer) {
  std::string text(answer.substr(0, answer.find('\0')));
  answer.remove_prefix(std::min(answer.size(), text.size() + 1));
  return text;
}

Diagnostic take_diagnostic(std::string_view& answer) {
  answer.remove_prefix(1);
  const auto field = [&] { return take_field(answer); };
  const std::span<const Code> codes = all_codes();
  const auto code = std::ranges::find(codes, field(), [](Code each) { return name_of(each); });
  return {.code = code != codes.end() ? *code : Code::internal_error,
          .message = field(),
          .expected = field(),
          .hint = field(),
          .count = std::strtoull(field().c_str(), nullptr, 10),
          .detail_json = field()};
}

Failure crashed(std::string message) { return fail(Code::assimp_crashed, std::move(message)); }

platform::ChildLimits limits_of(const ChildOptions& options) {
  using std::chrono::seconds;
  // Later than the parent's own deadline, which gives the better error.
  const seconds time = std::chrono::duration_cast<seconds>(options.time) + seconds(2);
  return {options.time.count() != 0 ? time : seconds(0), options.memory_bytes};
}

Result<Bytes> run_child(const ChildOptions& options, ReadContext& context) {
  const LoadOptions& load = context.options();
  const std::vector<std::string> arguments = request_for(options.program, context);
  const auto child = platform::start_child(arguments, limits_of(options));
  if (!child) return fail(Code::read_failed, "no process could be started for Assimp");

  const auto deadline = std::chrono::steady_clock::now() + options.time;
  std::string output;
  std::optional<platform::ChildEnd> end;
  while (!(end = child->step(output))) {
    checkpoint();
    MESHKILN_CHECK(check_limit("file_bytes", output.size(), load.limits.file_bytes));
    if (options.time.count() != 0 && std::chrono::steady_clock::now() > deadline) {
      return fail(Code::assimp_timed_out,
                  fmt::format("Assimp did not finish in {} ms", options.time.count()));
    }
  }
  if (end->crashed) return crashed(fmt::format("Assimp was ended by signal {}", end->number));
  if (end->number != 0) {
    return crashed(fmt::format("{} ended with status {}", options.program, end->number));
  }
  return to_bytes(std::move(output));
}

Result<Scene> read_in_child(const ChildOptions& options, ReadContext& context) {
  MESHKILN_TRY(const Bytes answer, run_child(options, context));
  std::string_view rest = as_text(answer.span());
  while (rest.starts_with(file_tag)) {
    std::string path = take_field(rest).substr(1);
    if (FilesRead* files = FilesRead::current()) files->add(std::move(path));
  }
  while (rest.starts_with(warning_tag)) context.warn(take_diagnostic(rest));
  if (rest.starts_with(error_tag)) return fail(take_diagnostic(rest));
  if (!rest.starts_with("glTF")) return crashed("Assimp gave no model");

  // The child has left the colours as the file has them.
  LoadOptions load = context.options();
  if (reads_srgb_colors(load)) load.vertex_colors = VertexColors::srgb;
  // A copy, so that the GLB is aligned.
  ReadContext glb(copy_bytes(std::as_bytes(std::span(rest))), context.path(), load);
  count_input(rest.size());
  MESHKILN_TRY(Scene scene, gltf_reader().read(glb));
  for (Diagnostic& warning : glb.take_warnings()) context.warn(std::move(warning));
  scene.source = {};
  return scene;
}

}  // namespace

std::optional<std::string> find_worker() {
  return platform::program_in(platform::own_folder(), "meshkiln-assimp");
}

Diagnostic explain_missing_bridge(Diagnostic error) {
  const auto* unknown = error.detail_as<UnknownFormat>();
  if (unknown == nullptr) return error;
  const std::vector<std::string> bridged = bridged_format({}).extensions;
  if (std::ranges::find(bridged, unknown->extension) == bridged.end()) return error;
  const std::string feature =
      fmt::format("the bridge to Assimp, which reads {} files", unknown->extension);
  return diagnose(FeatureDisabled{feature, "MESHKILN_ASSIMP"}, error.where);
}

Format child_format(ChildOptions options) {
  return bridged_format([options = std::move(options)](ReadContext& context) {
    return read_in_child(options, context);
  });
}

std::string encode_answer(const Result<Encoded>& answer,
                          const std::vector<std::string>& side_files) {
  std::string text;
  for (const std::string& path : side_files) text += file_tag + path + '\0';
  if (!answer) {
    append(text, error_tag, answer.error());
    return text;
  }
  for (const Diagnostic& warning : answer->warnings) append(text, warning_tag, warning);
  return text.append(as_text(answer->bytes.span()));
}

}  // namespace meshkiln::assimp
