#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <stdexcept>

#include "modes.hpp"

namespace meshkiln::bench {
namespace {

/// What the command line asks for.
struct Request {
  Settings settings;
  std::vector<std::string> paths;
  std::string corpus;
  std::string project;
  std::string sized;
  bool runtime = false;
  bool compression = false;
  bool cancel = false;
  bool serial = false;
  bool web = false;
  bool textures = false;
  bool steps = false;
  std::size_t triangles = 2'000'000;
  unsigned copies = 1;
};

/// Returns whether all succeeded.
bool run(const Request& request) {
  const Settings& settings = request.settings;
  const std::vector<std::string>& paths = request.paths;
  if (request.runtime) return run_runtime_mode(paths, settings);
  if (!request.corpus.empty()) return run_corpus_mode(request.corpus, settings);
  if (!request.sized.empty()) {
    run_cooked_size_mode(request.sized, settings);
    return true;
  }
  if (paths.empty() && !request.steps && request.project.empty()) {
    throw CLI::RequiredError("FILE, --corpus, --steps or --cook");
  }
  if (request.textures) {
    run_textures_mode(paths, settings);
    return true;
  }
  if (request.cancel || request.serial) {
    const auto run_mode = request.cancel ? run_cancel_mode : run_serial_mode;
    for (const std::string& path : paths) run_mode(path, settings);
    return true;
  }
  if (request.steps) run_steps_mode(request.triangles, settings);
  bool succeeded =
      request.project.empty() || run_cook_mode(request.project, request.copies, settings);
  auto run_file = request.compression ? run_compression_mode : run_load_mode;
  if (request.web) run_file = run_web_mode;
  for (const std::string& path : paths) succeeded = run_file(path, settings) && succeeded;
  return succeeded;
}

}  // namespace
}  // namespace meshkiln::bench

int main(int argc, char** argv) {
  meshkiln::bench::Request request;
  meshkiln::bench::Settings& settings = request.settings;

  CLI::App app("Times meshkiln beside other importers.", "meshkiln-bench");
  app.add_option("FILE", request.paths,
                 "A model, or a folder whose models are loaded on one thread");
  app.add_option("--corpus", request.corpus, "Time the models below this folder, format by format")
      ->type_name("DIR");
  CLI::Option* steps_flag =
      app.add_flag("--steps", request.steps, "Time the processing steps, on a generated mesh");
  app.add_option("--triangles", request.triangles, "The size of that mesh (default 2000000)")
      ->check(CLI::Range(1'000, 4'000'000))
      ->needs(steps_flag);
  CLI::Option* cook_option =
      app.add_option("--cook", request.project, "Time cooking a copy of this folder");
  app.add_option("--copies", request.copies, "Cook this many copies as one project (default 1)")
      ->check(CLI::Range(1, 1000))
      ->needs(cook_option->type_name("DIR"));
  app.add_option("--cooked-size", request.sized,
                 "Report the size, time and peak memory of cooking a copy")
      ->type_name("DIR");
  app.add_flag("--json", settings.json, "Print the best seconds as JSON, one line for each FILE");
  app.add_option("--runs", settings.runs, "Timed runs, of which the best counts (default 5)")
      ->check(CLI::Range(1, 1'000'000));
  app.add_option("--threads", settings.threads, "Threads for meshkiln")->check(CLI::Range(1, 1024));
  app.add_option("--only", settings.only, "The built-in contenders, or the steps, to run")
      ->type_name("NAME,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_flag("--runtime", request.runtime,
               "Time opening or posing each FILE once cooked, and a catalog");
  app.add_flag(
      "--compression", request.compression,
      "Report the size, error and sampling time of each FILE's compressed meshes and clips");
  app.add_flag("--cancel", request.cancel,
               "Report how long cancelling the load of each FILE can take");
  app.add_flag("--serial", request.serial,
               "Report the share of each FILE's load that only one core can do");
  app.add_flag("--web", request.web,
               "Compare compressed GLBs of each FILE; a --peer writes its own to {out}");
  app.add_flag("--textures", request.textures,
               "Report the PSNR and speed of the block encoders, for each FILE as an image");
  app.add_option("--peer", settings.peers,
                 "Add a program that prints its own seconds. FILE replaces {} or is appended")
      ->type_name("NAME=COMMAND")
      ->allow_extra_args(false);

  try {
    app.parse(argc, argv);
    return meshkiln::bench::run(request) ? 0 : 1;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    fmt::print(stderr, "meshkiln-bench: {}\n", error.what());
    return dynamic_cast<const std::invalid_argument*>(&error) != nullptr ? 2 : 1;
  }
}
