#include "assimp/child.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstdlib>
#include <functional>

#include "assimp/bridged_format.hpp"
#include "assimp/request.hpp"
#include "core/budget.hpp"
#include "core/platform/process.hpp"
#include "core/try.hpp"
#include "input/format_table.hpp"
#include "input/readers.hpp"
#include "input/vertex_colors.hpp"
#include "meshkiln/details.hpp"

namespace meshkiln::assimp {
namespace {

// An answer is a list of records in the order of these tags, each a tag and its fields. A field is
// its size in decimal digits, a colon and its bytes. Unless there is an error, the GLB follows.
constexpr char read_tag = 'R';
constexpr char kind_tag = 'K';
constexpr char warning_tag = 'W';
constexpr char error_tag = 'E';
constexpr char image_tag = 'I';
constexpr char material_tag = 'M';

void append(std::string& answer, char tag, std::initializer_list<std::string_view> fields) {
  answer += tag;
  for (const std::string_view field : fields) {
    answer.append(std::to_string(field.size())).append(1, ':').append(field);
  }
}

void append(std::string& answer, char tag, const Diagnostic& diagnostic) {
  append(answer, tag,
         {name_of(diagnostic.code), diagnostic.message, diagnostic.expected, diagnostic.hint,
          std::to_string(diagnostic.count), diagnostic.detail_json});
}

bool take_tag(std::string_view& answer, char tag) {
  if (!answer.starts_with(tag)) return false;
  answer.remove_prefix(1);
  return true;
}

std::string take_field(std::string_view& answer) {
  std::size_t size = 0;
  const char* end = std::from_chars(answer.data(), answer.data() + answer.size(), size).ptr;
  answer.remove_prefix(std::min(answer.size(), static_cast<std::size_t>(end - answer.data()) + 1));
  std::string text(answer.substr(0, size));
  answer.remove_prefix(text.size());
  return text;
}

/// Only ever compared between the two programs of one build. Empty for a file that was not read.
std::string mark_of(const Result<Bytes>& bytes) {
  return bytes ? std::to_string(std::hash<std::string_view>()(as_text(bytes->span()))) : "";
}

std::string mark_of(FileKind kind) { return std::to_string(static_cast<int>(kind)); }

/// Asks what the child asked, so that the load's file system knows all that the scene depends on.
Result<void> repeat_questions(std::string_view& answer, ReadContext& context) {
  for (bool is_read = false;
       (is_read = take_tag(answer, read_tag)) || take_tag(answer, kind_tag);) {
    const std::string path = take_field(answer);
    const std::string mark = take_field(answer);
    bool is_same = true;
    if (is_read) {
      const Result<Bytes> bytes =
          path == context.path() ? context.files().read(path) : context.read_side_file(path);
      // The child has refused it too, and says so.
      is_same = mark_of(bytes) == mark || (!bytes && bytes.error().code != Code::file_not_found);
    } else {
      is_same = mark_of(context.files().kind(path)) == mark;
    }
    if (!is_same)
      return fail(Code::file_changed, "it changed while Assimp read it", {.file = path});
  }
  return {};
}

StatedMaterials take_materials(std::string_view& answer) {
  StatedMaterials stated;
  while (take_tag(answer, image_tag)) {
    stated.images.push_back({take_field(answer), to_bytes(take_field(answer))});
  }
  while (take_tag(answer, material_tag)) {
    std::string name = take_field(answer);
    std::array<char, sizeof(StatedValues)> values{};
    take_field(answer).copy(values.data(), values.size());
    stated.materials.push_back({std::move(name), std::bit_cast<StatedValues>(values)});
  }
  return stated;
}

Diagnostic take_diagnostic(std::string_view& answer) {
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
  const std::vector<std::string> arguments = request_for(options.program, options.root, context);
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
  MESHKILN_CHECK(repeat_questions(rest, context));
  while (take_tag(rest, warning_tag)) context.warn(take_diagnostic(rest));
  if (take_tag(rest, error_tag)) return fail(take_diagnostic(rest));
  const StatedMaterials stated = take_materials(rest);
  if (!rest.starts_with("glTF")) return crashed("Assimp gave no model");

  // The child has left the colours as the file has them.
  LoadOptions load = context.options();
  if (reads_srgb_colors(load)) load.vertex_colors = VertexColors::srgb;
  // A copy, so that the GLB is aligned.
  ReadContext glb(copy_bytes(std::as_bytes(std::span(rest))), context.path(), load);
  count_input(rest.size());
  MESHKILN_TRY(Scene scene, gltf_reader().read(glb));
  for (Diagnostic& warning : glb.take_warnings()) context.warn(std::move(warning));
  if (scene.materials.size() < stated.materials.size()) return crashed("Assimp gave no model");
  fill_materials(stated, context, scene);
  scene.source = {};
  return scene;
}

}  // namespace

bool is_bridged(std::string_view path) {
  static const Format format = bridged_format({});
  return format_by_extension(path, {.formats = {&format}}) == &format;
}

std::optional<std::string> find_worker() {
  return platform::program_in(platform::own_folder(), "meshkiln-assimp");
}

Diagnostic explain_missing_bridge(Diagnostic error) {
  const auto* unknown = error.detail_as<UnknownFormat>();
  if (unknown == nullptr || !is_bridged(error.where.file)) return error;
  const std::string feature =
      fmt::format("the bridge to Assimp, which reads {} files", unknown->extension);
  return diagnose(FeatureDisabled{feature, "MESHKILN_ASSIMP"}, error.where);
}

Format child_format(ChildOptions options) {
  return bridged_format([options = std::move(options)](ReadContext& context) {
    return read_in_child(options, context);
  });
}

void Answer::add_read(const std::string& path, const Result<Bytes>& bytes) {
  append(text_, read_tag, {path, mark_of(bytes)});
}

void Answer::add_kind(const std::string& path, FileKind kind) {
  append(text_, kind_tag, {path, mark_of(kind)});
}

std::string Answer::finish(const Result<Encoded>& glb, const StatedMaterials& stated) {
  if (!glb) {
    append(text_, error_tag, glb.error());
    return std::move(text_);
  }
  for (const Diagnostic& warning : glb->warnings) append(text_, warning_tag, warning);
  for (const StatedImage& image : stated.images) {
    append(text_, image_tag, {image.path, as_text(image.data.span())});
  }
  for (const StatedMaterial& material : stated.materials) {
    append(text_, material_tag,
           {material.name, as_text(std::as_bytes(std::span(&material.values, 1)))});
  }
  return std::move(text_.append(as_text(glb->bytes.span())));
}

}  // namespace meshkiln::assimp
