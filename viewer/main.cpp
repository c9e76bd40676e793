// meshkiln-view, which `meshkiln view` runs. docs/viewer.md has a map of this folder.

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <numbers>

#include "cli/console.hpp"
#include "cli/parser.hpp"
#include "core/paths.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "pictures.hpp"
#include "project/scan.hpp"
#include "window.hpp"

namespace meshkiln::viewer {
namespace {

struct Flags {
  std::string file;
  std::string guid;
  std::string project;
  std::string catalog;
  std::string png;
  std::string size;
  std::string view = view_mode_names[0];
  std::string clip;
  float time = cli::unset<float>;
  unsigned turntable = cli::unset<unsigned>;
  float yaw = 30;
  float pitch = 20;
  bool force = false;
  cli::LoadFlags loading;
};

Result<void> require(bool holds, const char* name, const std::string& value, const char* allowed) {
  if (holds) return {};
  return fail(InvalidArgument{name, value, allowed});
}

Result<std::string> catalog_of(const Flags& flags) {
  if (!flags.catalog.empty()) return flags.catalog;
  constexpr std::string_view usual = ".cooked/catalog.json";
  if (!flags.project.empty()) return join_paths(flags.project, usual);
  MESHKILN_TRY(const Surroundings around, find_project("."));
  return join_paths(around.root, usual);
}

Result<Source> source_of(const Flags& flags) {
  MESHKILN_CHECK(
      require(flags.file.empty() || flags.guid.empty(), "--guid", "given with a file", "left out"));
  const std::optional<Guid> guid = parse_guid(flags.guid.empty() ? flags.file : flags.guid);
  if (!guid || !*guid) {
    MESHKILN_CHECK(require(flags.guid.empty(), "--guid", flags.guid, "an asset's GUID"));
    MESHKILN_CHECK(require(flags.project.empty() && flags.catalog.empty(),
                           flags.project.empty() ? "--catalog" : "--project",
                           "given without a GUID", "left out, or come with --guid"));
    return Source{.path = flags.file, .loading = flags.loading};
  }
  MESHKILN_TRY(std::string catalog, catalog_of(flags));
  return Source{.loading = flags.loading, .guid = *guid, .catalog = std::move(catalog)};
}

Result<Staging> staging_of(const Flags& flags) {
  const auto text = [](float value) { return fmt::format("{}", value); };
  MESHKILN_CHECK(require(std::isfinite(flags.yaw), "--yaw", text(flags.yaw), "finite"));
  MESHKILN_CHECK(
      require(std::abs(flags.pitch) <= 90, "--pitch", text(flags.pitch), "from -90 to 90"));
  MESHKILN_CHECK(require(std::isfinite(flags.time) && flags.time >= 0, "--time", text(flags.time),
                         "finite and at least 0"));
  constexpr float degree = std::numbers::pi_v<float> / 180;
  Staging staging{.mode = static_cast<ViewMode>(std::ranges::find(view_mode_names, flags.view) -
                                                view_mode_names.begin()),
                  .camera = Orbit(flags.yaw * degree, flags.pitch * degree),
                  .clip = flags.clip};
  if (flags.time != cli::unset<float>) staging.time = flags.time;
  return staging;
}

Result<ImageSize> parse_size(const std::string& text, ImageSize fallback) {
  if (text.empty()) return fallback;
  ImageSize size;
  const char* const end = text.data() + text.size();
  const char* rest = std::from_chars(text.data(), end, size.width).ptr;
  size.height = size.width;
  if (end - rest > 1 && *rest == 'x') {
    size.height = 0;
    rest = std::from_chars(rest + 1, end, size.height).ptr;
  }
  MESHKILN_CHECK(
      require(rest == end && size.texels() != 0 && std::max(size.width, size.height) <= 16384,
              "--size", text, "such as 800x600 or 512, with sides from 1 to 16384"));
  return size;
}

Result<cli::Exit> view(const Flags& flags) {
  MESHKILN_CHECK(flags.loading.trust.limits());
  MESHKILN_TRY(const Source source, source_of(flags));
  MESHKILN_TRY(const Staging staging, staging_of(flags));
  const bool turns = flags.turntable != cli::unset<unsigned>;
  if (flags.png.empty()) {
    MESHKILN_CHECK(require(!turns && !is_folder(source), "--png", "left out",
                           "given for a turntable or a folder"));
    MESHKILN_TRY(const ImageSize size, parse_size(flags.size, {1280, 800}));
    MESHKILN_CHECK(run_window(source, staging, size));
    return cli::Exit::success;
  }

  MESHKILN_CHECK(require(source.guid || !source.path.empty(), "FILE", "left out",
                         "given for --png, or else --guid"));
  MESHKILN_CHECK(
      require(extension_of(flags.png) == ".png", "--png", flags.png, "a name that ends in .png"));
  MESHKILN_CHECK(require(!turns || (flags.turntable >= 1 && flags.turntable <= 3600), "--turntable",
                         std::to_string(flags.turntable), "from 1 to 3600"));
  const ImageSize usual = turns || is_folder(source) ? ImageSize{320, 320} : ImageSize{1024, 768};
  MESHKILN_TRY(const ImageSize size, parse_size(flags.size, usual));
  return write_pictures(source, staging,
                        {flags.png, size, turns ? flags.turntable : 1, flags.force});
}

cli::Command view_command(Flags& flags) {
  cli::Command command{
      .name = "view",
      .summary = "Shows a model in a window, or renders it to a PNG without a display.",
      .examples = {"meshkiln view robot.fbx",
                   "meshkiln view robot.fbx --png wave.png --clip Wave --time 0.8",
                   "meshkiln view kiln.obj --png 'turn-##.png' --turntable 24",
                   "meshkiln view props/ --png sheet.png",
                   "meshkiln view --guid GUID --project assets"},
      .arguments =
          {{"[FILE]", &flags.file, "A model, a GUID or, with --png, a folder of models"},
           {"--guid", &flags.guid, "An asset or source of a cooked project", "GUID"},
           {"--project", &flags.project, "Its project (default: the one around this folder)",
            "DIR"},
           {"--catalog", &flags.catalog, "Its catalog (default: .cooked/catalog.json there)",
            "FILE"},
           {"--png", &flags.png, "Render to this file; ## in its name numbers several files",
            "OUT"},
           {"--force", &flags.force, "Write OUT even if a model reads it, or it is read-only"},
           {"--size", &flags.size, "Of the window or of each picture, such as 800x600", "WxH"},
           {"--turntable", &flags.turntable, "Render this many pictures around the model", "N"},
           {"--clip", &flags.clip, "Play this clip, by name or by number from 0", "NAME"},
           {"--time", &flags.time, "Show this moment of the clip, or of the first", "SECONDS"},
           {"--view",
            &flags.view,
            "What to show",
            "",
            {view_mode_names.begin(), view_mode_names.end()}},
           {"--yaw", &flags.yaw, "The camera's angle from the front (default 30)", "DEGREES"},
           {"--pitch", &flags.pitch, "Its angle above the horizon (default 20)", "DEGREES"}},
      .run = [&flags] {
        const Result<cli::Exit> status = view(flags);
        return status ? *status : cli::report_failure(status.error());
      }};
  flags.loading.add_to(command.arguments);
  return command;
}

}  // namespace
}  // namespace meshkiln::viewer

int main(int argc, char** argv) {
  meshkiln::viewer::Flags flags;
  return meshkiln::cli::run_command(meshkiln::viewer::view_command(flags), argc, argv);
}
