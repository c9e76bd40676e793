#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <stdexcept>

#include "child.hpp"
#include "core/paths.hpp"
#include "loaders.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/load.hpp"
#include "modes.hpp"
#include "or_throw.hpp"
#include "outside_peer.hpp"
#include "report.hpp"
#include "temporary_folder.hpp"

namespace meshkiln::bench {
namespace {

using Files = std::vector<std::string>;

/// Peers that only parse would not decode a compressed glTF, and so would do none of the work.
bool is_comparable(const std::string& file) {
  const Result<Bytes> bytes = DiskFileSystem().read(file);
  if (!bytes || !load(file)) return false;
  const std::string_view text = as_text(bytes->span());
  return !extension_of(file).starts_with(".gl") ||
         (text.find("KHR_draco_mesh_compression") == std::string_view::npos &&
          text.find("_meshopt_compression") == std::string_view::npos);
}

/// By extension, without its dot. A child tries them, so that no contender inherits a used heap.
std::map<std::string, Files> models_by_format(const std::string& folder) {
  const Files found = models_in(folder);
  const auto print_verdicts = [&] {
    for (const std::string& file : found) fmt::print("{:d}", is_comparable(file));
    return 0;
  };
  const ChildOutcome verdicts = run_child(print_verdicts, WatchMemory::no);
  if (!verdicts.failure.empty()) throw std::runtime_error(verdicts.failure);
  std::map<std::string, Files> formats;
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (verdicts.output.at(i) == '1') formats[extension_of(found[i]).substr(1)].push_back(found[i]);
  }
  return formats;
}

Contender one_by_one(std::string name, const Files& files,
                     std::function<double(const std::string&)> time) {
  return {std::move(name), [&files, time = std::move(time)] {
            double seconds = 0;
            for (const std::string& file : files) seconds += time(file);
            return seconds;
          }};
}

/// Freeing counts here, since it happens between the loads.
Contender as_a_list(std::string name, const Files& files, unsigned threads) {
  return {
      std::move(name), [&files, threads] {
        const std::vector<std::filesystem::path> paths(files.begin(), files.end());
        const ThreadExecutor executor(threads);
        const Stopwatch stopwatch;
        or_throw(load_many(paths, {.executor = &executor},
                           [](std::size_t, Result<Model> model) { or_throw(std::move(model)); }));
        return stopwatch.seconds();
      }};
}

bool time_format(const std::string& format, const Files& files, const Settings& settings) {
  const TemporaryFolder temporary;
  const std::string list = temporary / (format + ".txt");
  std::ofstream lines(list);
  for (const std::string& file : files) lines << file << '\n';
  lines.close();

  const LoadOptions bare{.fill_normals = false, .materials = false};
  std::vector<Contender> contenders{
      one_by_one("meshkiln", files, [](const auto& file) { return time_meshkiln(file, 1); }),
      one_by_one("equal-work", files,
                 [&](const auto& file) { return time_meshkiln(file, 1, ReadMode::copy, bare); }),
      one_by_one("assimp", files, time_assimp), as_a_list("list-1", files, 1),
      as_a_list("list", files, settings.threads)};
  for (const std::string& peer : settings.peers) {
    if (peer.starts_with(format + ":"))
      contenders.push_back(outside_peer(peer.substr(format.size() + 1), list));
  }
  keep_chosen(contenders, settings.only);
  return report(title_of(format, files), measure(contenders, settings), settings);
}

}  // namespace

bool run_corpus_mode(const std::string& folder, const Settings& settings) {
  for (const std::string& peer : settings.peers) {
    if (peer.find(':') < peer.find('=')) continue;
    throw std::invalid_argument(fmt::format("--peer: '{}' is not FORMAT:NAME=COMMAND", peer));
  }
  const std::map<std::string, Files> formats = models_by_format(folder);
  bool succeeded = !formats.empty();
  for (const auto& [format, files] : formats)
    succeeded = time_format(format, files, settings) && succeeded;
  return succeeded;
}

}  // namespace meshkiln::bench
