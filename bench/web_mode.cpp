#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "child.hpp"
#include "core/json_writer.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/load.hpp"
#include "meshkiln/save.hpp"
#include "model_difference.hpp"
#include "modes.hpp"
#include "or_throw.hpp"
#include "outside_peer.hpp"
#include "temporary_folder.hpp"

namespace meshkiln::bench {
namespace {

Scene scene_to_compare(const std::string& path, const Executor& executor) {
  return or_throw(load(path, {.executor = &executor})).scene;
}

double time_compressing(const std::string& path, const std::string& output, unsigned threads) {
  const ThreadExecutor executor(threads);
  const Stopwatch watch;
  or_throw(save(scene_to_compare(path, executor), output, {.executor = &executor, .compress = {}}));
  return watch.seconds();
}

/// Unlike other modes' outside programs it is timed from outside, so its start counts.
Contender packing_peer(std::string definition, const std::string& path,
                       const TemporaryFolder& folder, const std::string& output) {
  const std::size_t at = definition.find("{out}");
  if (at == std::string::npos) {
    throw std::invalid_argument(fmt::format("--peer: '{}' has no {{out}}", definition));
  }
  definition.replace(at, 5, "\"$MESHKILN_BENCH_OUT\"");
  const Contender peer = outside_peer(definition, path);
  return {.name = peer.name, .work = [command = peer.command, file = folder / output] {
            setenv("MESHKILN_BENCH_OUT", file.c_str(), 1);
            const Stopwatch watch;
            if (std::system(command.c_str()) != 0) throw std::runtime_error("the command failed");
            return watch.seconds();
          }};
}

void print_compressed(const Measurement& run, const std::string& path, const std::string& output,
                      bool as_json) {
  const ThreadExecutor executor(1);
  const Difference error =
      difference_of(scene_to_compare(path, executor), scene_to_compare(output, executor));
  const std::uintmax_t bytes = std::filesystem::file_size(output);
  if (!as_json) {
    fmt::print("  {:<12}{:>11}{:>13.4f}{:>10.4f}{:>11.3f}{:>10.2e}{:>9.3f}{:>9.1f}\n", run.name,
               bytes, error.position * 1000, error.pose * 1000, error.normal_degrees, error.uv,
               *run.seconds, static_cast<double>(run.peak_bytes) / 1e6);
    return;
  }
  JsonWriter json;
  json.begin_object().field("file", path).field("name", run.name).field("bytes", bytes);
  json.field("position", error.position).field("pose", error.pose);
  json.field("normal", error.normal_degrees).field("uv", error.uv).field("seconds", *run.seconds);
  fmt::print("{}\n", json.end_object().take());
}

}  // namespace

bool run_web_mode(const std::string& path, const Settings& settings) {
  const TemporaryFolder folder;
  std::vector<Contender> contenders{
      {.name = "meshkiln",
       .work = [&] { return time_compressing(path, folder / "0.glb", settings.threads); }}};
  for (const std::string& peer : settings.peers) {
    contenders.push_back(
        packing_peer(peer, path, folder, fmt::format("{}.glb", contenders.size())));
  }
  const std::vector<Measurement> runs = measure(contenders, settings);
  if (!settings.json) {
    fmt::print("{}\n  {:<12}{:>11}{:>13}{:>10}{:>11}{:>10}{:>9}{:>9}\n", path, "", "bytes",
               "position mm", "pose mm", "normal deg", "UV", "seconds", "peak MB");
  }
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (!runs[i].seconds) {
      fmt::print(stderr, "{}: {} failed: {}\n", path, runs[i].name, runs[i].failure);
      continue;
    }
    // In a process of its own, or the next file's contenders would inherit its memory.
    const ChildOutcome row = run_child(
        [&] {
          try {
            print_compressed(runs[i], path, folder / fmt::format("{}.glb", i), settings.json);
          } catch (const std::exception& error) {
            fmt::print(stderr, "{}: {} failed: {}\n", path, runs[i].name, error.what());
            return 1;
          }
          return 0;
        },
        WatchMemory::no);
    fmt::print("{}", row.output);
    if (i == 0 && !row.failure.empty()) return false;
  }
  return runs.front().seconds.has_value();
}

}  // namespace meshkiln::bench
