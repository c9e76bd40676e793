#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "core/paths.hpp"
#include "loaders.hpp"
#include "meshkiln/load.hpp"
#include "modes.hpp"
#include "outside_peer.hpp"
#include "report.hpp"

namespace meshkiln::bench {
namespace {

using Files = std::vector<std::string>;

struct Loader {
  std::string name{};
  std::function<double(const std::string&)> time{};
  /// Empty if it may be tried on anything.
  std::vector<std::string> extensions{};

  [[nodiscard]] bool reads(const std::string& file) const {
    return extensions.empty() || std::ranges::count(extensions, extension_of(file)) > 0;
  }
};

double time_all(const Loader& loader, const Files& files) {
  double seconds = 0;
  for (const std::string& file : files) {
    if (!loader.reads(file)) throw std::runtime_error("does not read " + extension_of(file));
    seconds += loader.time(file);
  }
  return seconds;
}

std::vector<Loader> loaders_for(const Files& files, unsigned threads, const Settings& settings) {
  std::vector<Loader> loaders{
      {"meshkiln", [threads](const std::string& file) { return time_meshkiln(file, threads); }},
      {"mapped",
       [threads](const std::string& file) { return time_meshkiln(file, threads, ReadMode::map); }},
      {"assimp", time_assimp},
      {"tinyobjloader", time_tinyobjloader, {".obj"}},
      {"tinygltf", time_tinygltf, {".gltf", ".glb"}},
      {"touch", time_touch}};
  if (!settings.only.empty()) return loaders;

  // Unless asked for, meshkiln runs only as by default, a specialist sits out other formats, and
  // JSON holds real loaders only.
  std::erase_if(loaders, [&](const Loader& loader) {
    return loader.name == "mapped" || (settings.json && loader.name == "touch") ||
           !std::ranges::all_of(files, [&](const std::string& file) { return loader.reads(file); });
  });
  return loaders;
}

}  // namespace

Files models_in(const std::string& folder) {
  Files files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file() && is_supported(entry.path())) files.push_back(entry.path());
  }
  if (files.empty()) throw std::runtime_error(fmt::format("{} holds no models", folder));
  std::ranges::sort(files);
  return files;
}

std::string title_of(const std::string& path, const Files& files) {
  double megabytes = 0;
  for (const std::string& file : files) {
    megabytes += static_cast<double>(std::filesystem::file_size(file)) / 1e6;
  }
  const std::string count = files.size() > 1 ? fmt::format("{} models, ", files.size()) : "";
  return fmt::format("{} ({}{:.1f} MB)", path, count, megabytes);
}

bool run_load_mode(const std::string& path, const Settings& settings) {
  const bool folder = std::filesystem::is_directory(path);
  const Files files = folder ? models_in(path) : Files{path};
  const std::string title = title_of(path, files);
  const unsigned threads = folder && settings.threads == 0 ? 1 : settings.threads;

  std::vector<Contender> contenders;
  for (const Loader& loader : loaders_for(files, threads, settings)) {
    contenders.push_back({loader.name, [loader, &files] { return time_all(loader, files); }});
  }
  for (const std::string& peer : settings.peers) contenders.push_back(outside_peer(peer, path));
  keep_chosen(contenders, settings.only);
  return report(title, measure(contenders, settings), settings);
}

}  // namespace meshkiln::bench
