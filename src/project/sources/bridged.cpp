#include "project/sources/bridged.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "assimp/child.hpp"
#include "core/native_path.hpp"
#include "core/paths.hpp"
#include "project/sources/open_project.hpp"

namespace meshkiln {
namespace {

constexpr std::string_view bridge_importer = "assimp";

}  // namespace

bool is_bridged_source(const Project& project, const Source& file) {
  if (project.defaults.give_to_assimp(file.path)) return true;
  if (file.has_ids()) return file.sidecar.importer == bridge_importer;
  // One whose sidecar is damaged fails and keeps its pack. Other tools' files do not count.
  return as_text(file.text.span()).find(fmt::format(R"("{}")", bridge_importer)) !=
         std::string::npos;
}

Source& admit_stray(Project& project, const std::string& path) {
  Source model = project.read_source(path);
  std::erase(project.strays, model.path);
  const auto place = std::ranges::lower_bound(project.models, model.path, {}, &Source::path);
  return *project.models.insert(place, std::move(model));
}

void adopt_with_strays(Project& project, const Executor& executor) {
  std::set<std::string> extensions;
  for (const Source& orphan : project.orphans) {
    if (orphan.sidecar.importer == bridge_importer) extensions.insert(extension_of(orphan.path));
  }
  std::vector<std::string> tried = project.strays;
  std::erase_if(tried, [&](const std::string& path) {
    return !extensions.contains(extension_of(path)) ||
           project.files.kind(sidecar_path(path)) != FileKind::missing;
  });
  for (const std::string& path : tried) admit_stray(project, path);
  adopt_orphans(project, project.orphans, executor);
  std::erase_if(project.models, [&](const Source& model) {
    const bool is_stray = !model.has_ids() && std::ranges::binary_search(tried, model.path);
    if (is_stray) project.strays.push_back(model.path);
    return is_stray;
  });
  std::ranges::sort(project.strays);
}

std::optional<Format> bridge_for(const Project& project, const std::string& path) {
  if (!assimp::is_bridged(path)) return std::nullopt;
  const AssimpOptions& options = project.options.assimp;
  const std::optional<std::string> program =
      options.program.empty() ? assimp::find_worker() : from_native(options.program);
  if (!program) return std::nullopt;
  return assimp::child_format({*program, options.time, options.memory_bytes, project.files.root()});
}

void explain_strays(const Project& project, const Surroundings& place,
                    std::vector<Diagnostic>& warnings) {
  const auto covers = [&](const std::string& path) { return place.covers(path); };
  const auto stray = std::ranges::find_if(project.strays, covers);
  if (stray == project.strays.end() || std::ranges::any_of(project.models, covers, &Source::path))
    return;
  warnings.push_back(diagnose(
      Code::no_models,
      Description{
          .message = "a file in a format of the bridge to Assimp is a source only on request",
          .hint = fmt::format(R"(run meshkiln import on the file, or add the setting )"
                              R"("assimp": ["*{}"] to meshkiln.json)",
                              extension_of(*stray))},
      {.file = project.files.on_disk(*stray)}));
  warnings.back().severity = Severity::warning;
}

}  // namespace meshkiln
