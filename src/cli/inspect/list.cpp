#include "cli/inspect/list.hpp"

#include <fmt/core.h>

#include <set>

#include "cli/console.hpp"
#include "cli/table.hpp"
#include "core/text.hpp"

namespace meshkiln::cli {

ModelRow row_of(const std::string& path, const Model& model, const Summary& summary) {
  std::set<std::string_view> codes;
  for (const Diagnostic& warning : model.warnings) codes.insert(name_of(warning.code));
  std::string warnings;
  for (const std::string_view code : codes) warnings.append(warnings.empty() ? "" : ", ") += code;
  const Scene& scene = model.scene;
  return {.cells = {printable(path), with_commas(summary.geometry.triangles),
                    with_commas(summary.geometry.vertices), with_commas(scene.materials.size()),
                    with_commas(scene.clips.size()),
                    byte_size(summary.geometry.bytes + summary.texture_bytes), warnings},
          .triangles = summary.geometry.triangles,
          .has_warnings = !codes.empty()};
}

void print_rows(std::span<const std::optional<ModelRow>> rows) {
  Table table{{"File"},
              {"Triangles", Align::right},
              {"Vertices", Align::right},
              {"Materials", Align::right},
              {"Clips", Align::right},
              {"GPU memory", Align::right},
              {"Warnings"}};
  std::size_t loaded = 0;
  std::size_t warned = 0;
  std::uint64_t triangles = 0;
  for (const std::optional<ModelRow>& row : rows) {
    if (!row) continue;
    table.add(row->cells);
    ++loaded;
    warned += row->has_warnings ? 1 : 0;
    triangles += row->triangles;
  }
  if (loaded != 0) table.print();
  std::string totals = fmt::format("{}, {}", counted(loaded, "model", "models"),
                                   counted(triangles, "triangle", "triangles"));
  if (loaded != rows.size())
    totals += fmt::format("; {} failed", with_commas(rows.size() - loaded));
  if (warned != 0)
    totals += fmt::format("; {} with warnings, which --all shows", with_commas(warned));
  print_line(totals);
}

}  // namespace meshkiln::cli
