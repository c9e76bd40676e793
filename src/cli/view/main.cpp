// meshkiln-view, which `meshkiln view` runs: the flags, the console and the files around viewer/.

#include <algorithm>

#include "cli/clip_flags.hpp"
#include "cli/console.hpp"
#include "cli/load_flags.hpp"
#include "cli/parser.hpp"
#include "core/budget.hpp"
#include "core/output_file.hpp"
#include "core/overwrite.hpp"
#include "core/platform/process.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "meshkiln/executor.hpp"
#include "project/files/scan.hpp"
#include "view.hpp"

namespace meshkiln::cli {
namespace {

struct ViewFlags : viewer::Options {
  float seconds = unset<float>;
  unsigned turns = unset<unsigned>;
  bool force = false;
  bool quantize = false;
  bool meshlets = false;
  bool compress_clips = false;
  std::string collision;
  std::string textures;
  LoadFlags loading;
  ClipFlags clips;
};

/// The load and the cook share one memory limit.
Result<viewer::Subject> open_model(const ViewFlags& view_flags, const std::string& path,
                                   const FileSystem& files) {
  const LoadFlags& flags = view_flags.loading;
  MESHKILN_TRY(const Limits limits, flags.trust.limits());
  Budget budget(limits);
  const Budget::Entry entry(&budget);
  MESHKILN_TRY(Model model,
               fit_within(limits, [&] { return flags.load(path, {.file_system = &files}); }));
  const ThreadExecutor executor(flags.threads);
  ProcessOptions steps{.strict = flags.strict, .executor = &executor};
  if (view_flags.lod > 0) steps.lods = LodOptions{.levels = std::min(view_flags.lod, 32U)};
  if (!view_flags.collision.empty()) {
    steps.collision = CollisionOptions{view_flags.collision == "mesh" ? GeneratedShape::mesh
                                                                      : GeneratedShape::convex};
  }
  PackOptions pack;
  if (view_flags.quantize) pack.quantize = QuantizeOptions{};
  if (view_flags.meshlets) pack.meshlets = MeshletOptions{};
  if (view_flags.compress_clips) pack.compress_clips = ClipCompression{};
  if (!view_flags.textures.empty()) {
    const auto name = std::ranges::find(texture_encoding_names, view_flags.textures);
    pack.textures.encoding = static_cast<TextureEncoding>(name - texture_encoding_names.begin());
  }
  return viewer::cook_model(std::move(model), {.process = steps, .pack = pack, .limits = limits});
}

Result<Exit> view(ViewFlags& flags) {
  MESHKILN_CHECK(flags.loading.trust.limits());
  MESHKILN_TRY(flags.bind, flags.clips.options());
  flags.add_clips = flags.clips.files;
  if (flags.seconds != unset<float>) flags.time = flags.seconds;
  if (flags.turns != unset<unsigned>) flags.turntable = flags.turns;
  if (!flags.collision.empty()) flags.view = "collision";
  const viewer::Host host{.open_model = std::bind_front(open_model, flags),
                          .report = print_diagnostic,
                          .project = project_of_folder(".").root,
                          .read_mode = flags.loading.read_mode()};
  MESHKILN_TRY(const viewer::Pictures pictures, viewer::view(flags, host));

  InputFiles inputs;
  for (const std::string& input : pictures.inputs) inputs.add(input);
  std::vector<OutputFile> files;
  for (const auto& [path, png] : pictures.files) {
    if (!flags.force) MESHKILN_CHECK(check_overwrite(path, inputs));
    files.push_back({path, {png}});
  }
  MESHKILN_CHECK(write_files(files));
  for (const OutputFile& file : files) print_line(printable(file.path));
  return pictures.complete ? Exit::success : Exit::failure;
}

Command view_command(ViewFlags& flags) {
  Command command{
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
           {"--profile", &flags.profile, "Take the catalog that was cooked for this profile",
            "NAME"},
           {"--png", &flags.png, "Render to this file; ## in its name numbers several files",
            "OUT"},
           {"--force", &flags.force, "Write OUT even if a model reads it, or it is read-only"},
           {"--size", &flags.size, "Of the window or of each picture, such as 800x600", "WxH"},
           {"--turntable", &flags.turns, "Render this many pictures around the model", "N"},
           {"--clip", &flags.clip, "Play this clip, by name or by number from 0", "NAME"},
           {"--time", &flags.seconds, "Show this moment of the clip, or of the first", "SECONDS"},
           {"--view",
            &flags.view,
            "What to show",
            "",
            {viewer::view_mode_names.begin(), viewer::view_mode_names.end()}},
           {"--lod", &flags.lod, "Show this level of detail, made on the spot for a model file",
            "N"},
           {"--collision",
            &flags.collision,
            "Make collision shapes for a model file, and show them",
            "",
            {"convex", "mesh"}},
           {"--quantize", &flags.quantize, "Show a model file with quantised vertices"},
           {"--meshlets", &flags.meshlets, "Draw a model file from meshlets"},
           {"--compress-clips", &flags.compress_clips, "Play a model file's clips compressed"},
           {"--textures",
            &flags.textures,
            "Show a model file's textures in this encoding",
            "",
            {texture_encoding_names.begin(), texture_encoding_names.end()}},
           {"--yaw", &flags.yaw, "The camera's angle from the front (default 30)", "DEGREES"},
           {"--pitch", &flags.pitch, "Its angle above the horizon (default 20)", "DEGREES"}},
      .run = [&flags] {
        const Result<Exit> status = view(flags);
        return status ? *status : report_failure(status.error());
      }};
  flags.clips.add_to(command.arguments);
  flags.loading.add_to(command.arguments);
  return command;
}

}  // namespace
}  // namespace meshkiln::cli

int main(int argc, char** argv) {
  const std::span<char*> words = meshkiln::platform::start_program(argc, argv);
  meshkiln::cli::ViewFlags flags;
  return meshkiln::cli::run_command(meshkiln::cli::view_command(flags),
                                    static_cast<int>(words.size()), words.data());
}
