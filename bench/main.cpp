#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <stdexcept>

#include "modes.hpp"

int main(int argc, char** argv) {
  using namespace meshkiln::bench;
  Settings settings;
  bool runtime = false;
  bool compression = false;
  bool cancel = false;
  bool serial = false;
  std::string sized;
  std::string corpus;
  bool web = false;
  bool textures = false;
  std::vector<std::string> paths;
  bool steps = false;
  std::size_t triangles = 2'000'000;
  std::string project;
  unsigned copies = 1;

  CLI::App app("Times meshkiln beside other importers.", "meshkiln-bench");
  app.add_option("FILE", paths, "A model, or a folder whose models are loaded on one thread");
  app.add_option("--corpus", corpus, "Time the models below this folder, format by format")
      ->type_name("DIR");
  CLI::Option* steps_flag =
      app.add_flag("--steps", steps, "Time the processing steps, on a generated mesh");
  app.add_option("--triangles", triangles, "The size of that mesh (default 2000000)")
      ->check(CLI::Range(1'000, 4'000'000))
      ->needs(steps_flag);
  CLI::Option* cook_option =
      app.add_option("--cook", project, "Time cooking a copy of this folder");
  app.add_option("--copies", copies, "Cook this many copies as one project (default 1)")
      ->check(CLI::Range(1, 1000))
      ->needs(cook_option->type_name("DIR"));
  app.add_option("--cooked-size", sized, "Report the size, time and peak memory of cooking a copy")
      ->type_name("DIR");
  app.add_flag("--json", settings.json, "Print the best seconds as JSON, one line for each FILE");
  app.add_option("--runs", settings.runs, "Timed runs, of which the best counts (default 5)")
      ->check(CLI::Range(1, 1'000'000));
  app.add_option("--threads", settings.threads, "Threads for meshkiln")->check(CLI::Range(1, 1024));
  app.add_option("--only", settings.only, "The built-in contenders, or the steps, to run")
      ->type_name("NAME,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_flag("--runtime", runtime, "Time opening or posing each FILE once cooked, and a catalog");
  app.add_flag(
      "--compression", compression,
      "Report the size, error and sampling time of each FILE's compressed meshes and clips");
  app.add_flag("--cancel", cancel, "Report how long cancelling the load of each FILE can take");
  app.add_flag("--serial", serial,
               "Report the share of each FILE's load that only one core can do");
  app.add_flag("--web", web,
               "Compare compressed GLBs of each FILE; a --peer writes its own to {out}");
  app.add_flag("--textures", textures,
               "Report the PSNR and speed of the block encoders, for each FILE as an image");
  app.add_option("--peer", settings.peers,
                 "Add a program that prints its own seconds. FILE replaces {} or is appended")
      ->type_name("NAME=COMMAND")
      ->allow_extra_args(false);

  try {
    app.parse(argc, argv);
    if (runtime) return run_runtime_mode(paths, settings) ? 0 : 1;
    if (!corpus.empty()) return run_corpus_mode(corpus, settings) ? 0 : 1;
    if (!sized.empty()) {
      run_cooked_size_mode(sized, settings);
      return 0;
    }
    if (paths.empty() && !steps && project.empty()) {
      throw CLI::RequiredError("FILE, --corpus, --steps or --cook");
    }
    if (textures) {
      run_textures_mode(paths, settings);
      return 0;
    }
    if (cancel || serial) {
      const auto run_mode = cancel ? run_cancel_mode : run_serial_mode;
      for (const std::string& path : paths) run_mode(path, settings);
      return 0;
    }
    if (steps) run_steps_mode(triangles, settings);
    bool succeeded = project.empty() || run_cook_mode(project, copies, settings);
    auto run_file = compression ? run_compression_mode : run_load_mode;
    if (web) run_file = run_web_mode;
    for (const std::string& path : paths) succeeded = run_file(path, settings) && succeeded;
    return succeeded ? 0 : 1;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    fmt::print(stderr, "meshkiln-bench: {}\n", error.what());
    return dynamic_cast<const std::invalid_argument*>(&error) != nullptr ? 2 : 1;
  }
}
