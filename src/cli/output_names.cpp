#include "cli/output_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/paths.hpp"
#include "core/platform/files.hpp"
#include "core/text.hpp"
#include "input/folder_index.hpp"
#include "input/format_table.hpp"
#include "input/gzip.hpp"
#include "meshkiln/details.hpp"
#include "save/file_pieces.hpp"

namespace meshkiln::cli {
namespace {

std::string without_extension(std::string_view name) {
  return join_paths(folder_of(name), stem_of(without_gz(name)));
}

bool names_meshkiln_as_writer(std::string_view head) {
  constexpr std::size_t longest_opening = 100;
  head = head.substr(0, longest_opening);
  return head.starts_with("# meshkiln ") ||
         std::ranges::any_of(
             std::array{R"("generator":"meshkiln )", R"("generator": "meshkiln )"},
             [&](const char* mark) { return head.find(mark) != std::string_view::npos; });
}

}  // namespace

Result<std::vector<std::string>> output_names(std::span<const ListedModel> models,
                                              const std::string& folder,
                                              std::string_view extension) {
  // Names are compared as a disk that ignores letter case would.
  std::map<std::string, std::size_t> uses;
  for (const ListedModel& model : models) ++uses[fold_name(without_extension(model.name))];

  std::vector<std::string> paths;
  std::map<std::string, const ListedModel*> owners;
  for (const ListedModel& model : models) {
    const std::string stem = without_extension(model.name);
    const std::string name =
        (uses[fold_name(stem)] == 1 ? stem : model.name) + std::string(extension);
    const auto [owner, is_new] = owners.try_emplace(fold_name(name), &model);
    if (!is_new) {
      Diagnostic error = diagnose(InvalidArgument{"IN", model.path, "models with different names"});
      error.message = fmt::format("'{}' and '{}' would both become '{}'", owner->second->path,
                                  model.path, name);
      error.hint = "give a folder that holds both, whose subfolders are kept, or rename one";
      return fail(std::move(error));
    }
    paths.push_back(join_paths(folder, name));
  }
  return paths;
}

Result<void> check_is_ours(const std::string& path) {
  if (platform::kind_at(path) != FileKind::file) return {};
  bool is_ours = false;
  read_in_pieces(path, [&](std::string_view head) {
    is_ours = names_meshkiln_as_writer(head);
    return false;
  });
  if (is_ours) return {};
  return fail(diagnose(Code::overwrite_refused,
                       Description{.message = "a file that meshkiln did not write is in its place",
                                   .expected = "no file, or an earlier output",
                                   .hint = "convert to another folder, or replace it with --force"},
                       {.file = path}));
}

Result<void> check_is_no_second_match(const std::string& input, const std::string& output) {
  if (extension_of(input) != extension_of(output) || check_is_ours(output)) {
    return {};
  }
  const Format* format = format_by_extension(output, {});
  const Result<Bytes> bytes = platform::read_file(output, false);
  if (format == nullptr || (bytes && !format->recognises(bytes->span()))) return {};
  return fail(diagnose(
      Code::overwrite_refused,
      Description{.message = "the last path is the output, but it is another program's model",
                  .expected = "a folder after the models, or another name",
                  .hint = "name an output folder last, or replace this model with --force"},
      {.file = output}));
}

}  // namespace meshkiln::cli
