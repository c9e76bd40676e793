#include <fmt/core.h>

#include "assimp/child.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "meshkiln/format.hpp"

namespace meshkiln::cli {
namespace {

Exit list_formats() {
  std::vector<Format> all(formats().begin(), formats().end());
  if (assimp::find_worker()) all.push_back(assimp::child_format({}));
  for (const Format& format : all) {
    std::string extensions;
    for (const std::string& extension : format.extensions) extensions += extension + ' ';
    print_line(fmt::format("{:<7} {:<23} {}", format.name, extensions, format.description));
  }
  print_line("Each may be compressed with gzip, as in model.obj.gz.");
  return Exit::success;
}

}  // namespace

Command formats_command() {
  return {.name = "formats",
          .summary = "List the formats that can be read",
          .examples = {"meshkiln formats"},
          .run = list_formats};
}

}  // namespace meshkiln::cli
