#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "core/json_writer.hpp"
#include "loaders.hpp"
#include "meshkiln/load.hpp"
#include "meshkiln/project/cook.hpp"
#include "meshkiln/project/sizes.hpp"
#include "modes.hpp"
#include "report.hpp"
#include "temporary_folder.hpp"

namespace meshkiln::bench {
namespace {

namespace fs = std::filesystem;

bool is_sidecar(const fs::path& path) { return path.string().ends_with(".meta.json"); }

/// Copies of a project in a temporary folder, so that the original is never written to.
class Workspace {
 public:
  Workspace(const fs::path& original, unsigned copies) { fill(original, copies); }

  [[nodiscard]] const fs::path& root() const { return root_; }
  [[nodiscard]] const std::vector<std::string>& models() const { return models_; }
  [[nodiscard]] bool is_cooked() const { return fs::exists(root_ / ".cooked/catalog.json"); }

  /// Back to how it was before its first import.
  void reset() const {
    fs::remove_all(root_ / ".cooked");
    std::vector<fs::path> sidecars;
    for (const auto& entry : fs::recursive_directory_iterator(root_)) {
      if (is_sidecar(entry.path())) sidecars.push_back(entry.path());
    }
    for (const fs::path& sidecar : sidecars) fs::remove(sidecar);
  }

  /// Makes this a checkout of `other`, which has the same sources: its sidecars and settings, and
  /// no output.
  void check_out(const Workspace& other) const {
    fs::remove_all(root_ / ".cooked");
    for (const auto& entry : fs::recursive_directory_iterator(other.root_)) {
      if (!is_sidecar(entry.path()) && entry.path().filename() != "meshkiln.json") continue;
      fs::copy_file(entry.path(), root_ / entry.path().lexically_relative(other.root_),
                    fs::copy_options::overwrite_existing);
    }
  }

  /// Adds a face to the OBJ file of median size, so that its sidecar changes too.
  void edit_one() const {
    std::vector<std::pair<std::uintmax_t, std::string>> files;
    for (const std::string& model : models_) {
      if (model.ends_with(".obj")) files.emplace_back(fs::file_size(model), model);
    }
    if (files.empty()) throw std::runtime_error("there is no OBJ file to edit");
    std::ranges::sort(files);
    const std::string& path = files[files.size() / 2].second;
    // By way of a new file, which parts it from its links.
    fs::copy_file(path, root_ / ".edited");
    std::ofstream(root_ / ".edited", std::ios::app) << "\nf -1 -2 -3\n";
    fs::rename(root_ / ".edited", path);
  }

 private:
  void fill(const fs::path& original, unsigned copies) {
    for (auto entry = fs::recursive_directory_iterator(original); entry != end(entry); ++entry) {
      const bool hidden = entry->path().filename().string().starts_with('.');
      if (hidden) entry.disable_recursion_pending();
      if (hidden || !entry->is_regular_file() || is_sidecar(entry->path())) continue;
      add(entry->path(), entry->path().lexically_relative(original), copies);
    }
    if (models_.empty()) throw std::runtime_error(original.string() + " holds no models");
    if (fs::exists(original / "meshkiln.json")) fs::copy(original / "meshkiln.json", root_);
    std::ranges::sort(models_);
  }

  void add(const fs::path& file, const fs::path& name, unsigned copies) {
    for (unsigned copy = 0; copy < copies; ++copy) {
      const fs::path target = root_ / std::to_string(copy) / name;
      fs::create_directories(target.parent_path());
      if (copy == 0) {
        fs::copy_file(file, target);
      } else {
        fs::create_hard_link(root_ / "0" / name, target);
      }
      if (is_supported(target)) models_.push_back(target);
    }
  }

  TemporaryFolder folder_;
  fs::path root_ = folder_.path();
  std::vector<std::string> models_;
};

/// Throws unless exactly `expected` models were cooked, and none failed.
double time_cook(const Workspace& workspace, const Settings& settings, std::size_t expected,
                 const CacheOptions& cache = {}) {
  const ThreadExecutor executor(settings.threads);
  const Stopwatch stopwatch;
  const Result<CookReport> cooked = cook(workspace.root(), {.cache = cache, .executor = &executor});
  const double seconds = stopwatch.seconds();
  const Diagnostic* error = cooked ? cooked->first_error() : &cooked.error();
  if (error != nullptr) throw std::runtime_error(to_string(*error));
  const std::size_t count = cooked->count(CookOutcome::cooked);
  if (count != expected)
    throw std::runtime_error(fmt::format("cooked {}, not {}", count, expected));
  if (expected == 0 && cooked->textures_cooked != 0) throw std::runtime_error("cooked a texture");
  return seconds;
}

/// Two checkouts of a project with block-compressed textures. The first has filled a folder cache.
class Team {
 public:
  Team(const fs::path& original, unsigned copies)
      : first_(original, copies), second_(original, copies) {
    std::ofstream(first_.root() / "meshkiln.json")
        << R"({"settings": {"textures": {"encoding": "bc"}}})";
  }

  [[nodiscard]] double time_second(const Settings& settings, bool cached) const {
    const std::size_t models = first_.models().size();
    const CacheOptions cache{.location = cache_.path()};
    if (!first_.is_cooked()) time_cook(first_, settings, models, cache);
    second_.check_out(first_);
    return cached ? time_cook(second_, settings, 0, cache) : time_cook(second_, settings, models);
  }

 private:
  Workspace first_;
  Workspace second_;
  TemporaryFolder cache_;
};

std::vector<Contender> contenders_for(const Workspace& workspace, const std::optional<Team>& team,
                                      const Settings& settings) {
  const auto cold = [&] {
    workspace.reset();
    return time_cook(workspace, settings, workspace.models().size());
  };
  const auto again = [&, cold](std::size_t changed) {
    if (!workspace.is_cooked()) cold();
    if (changed != 0) workspace.edit_one();
    return time_cook(workspace, settings, changed);
  };
  const auto assimp = [&] {
    double seconds = 0;
    for (const std::string& model : workspace.models()) seconds += time_assimp(model);
    return seconds;
  };
  return {{"meshkiln", cold},
          {"unchanged", [again] { return again(0); }},
          {"one-changed", [again] { return again(1); }},
          {"bc-cold", [&] { return team->time_second(settings, false); }},
          {"bc-cached", [&] { return team->time_second(settings, true); }},
          {"assimp", assimp}};
}

void print_shares(const std::vector<Measurement>& measurements) {
  const Measurement& assimp = measurements.back();
  if (assimp.name != "assimp" || !assimp.seconds) return;
  for (const Measurement& measurement : measurements) {
    if (&measurement == &assimp || !measurement.seconds) continue;
    fmt::print("  {:<14} {:>9.1f}% of Assimp's load\n", measurement.name,
               100 * *measurement.seconds / *assimp.seconds);
  }
}

}  // namespace

void run_cooked_size_mode(const std::string& folder, const Settings& settings) {
  const Workspace workspace(folder, 1);
  const auto cook_copy = [&](unsigned threads) {
    const ThreadExecutor executor(threads);
    Result<CookReport> cooked = cook(workspace.root(), {.executor = &executor});
    if (!cooked) throw std::runtime_error(to_string(cooked.error()));
    return std::move(*cooked);
  };
  const auto cold = [&] {
    workspace.reset();
    const Stopwatch stopwatch;
    cook_copy(settings.threads);
    return stopwatch.seconds();
  };
  // Memory is measured for JSON too.
  const Measurement taken = measure({{"meshkiln", cold}}, {.runs = settings.runs}).front();
  if (!taken.seconds) throw std::runtime_error(taken.failure);
  const CookReport cooked = cook_copy(1);
  const Result<SizeReport> sizes = measure_sizes(cooked.catalog);
  if (!sizes) throw std::runtime_error(to_string(sizes.error()));
  const std::size_t failed = cooked.count(CookOutcome::failed);
  if (settings.json) {
    JsonWriter json;
    json.begin_object()
        .field("sources", cooked.sources.size())
        .field("failed", failed)
        .field("cooked_bytes", sizes->bytes)
        .field("saved_bytes", sizes->saved_bytes)
        .field("seconds", *taken.seconds)
        .field("peak_bytes", taken.peak_bytes);
    return fmt::print("{}\n", json.end_object().take());
  }
  const auto megabytes = [](std::uint64_t bytes) { return static_cast<double>(bytes) / 1e6; };
  fmt::print(
      "{} ({} sources, {} failed)\n  {:.1f} MB cooked, {:.1f} MB saved by sharing, {:.0f} ms, "
      "{:.1f} MB peak\n",
      folder, cooked.sources.size(), failed, megabytes(sizes->bytes), megabytes(sizes->saved_bytes),
      *taken.seconds * 1e3, megabytes(taken.peak_bytes));
}

bool run_cook_mode(const std::string& folder, unsigned copies, const Settings& settings) {
  const Workspace workspace(folder, copies);
  std::optional<Team> team;
  std::vector<Contender> contenders = contenders_for(workspace, team, settings);
  keep_chosen(contenders, settings.only);
  const auto needs_team = [](const Contender& one) { return one.name.starts_with("bc-"); };
  if (std::ranges::any_of(contenders, needs_team)) team.emplace(folder, copies);
  const std::vector<Measurement> measurements = measure(contenders, settings);
  const std::string title =
      fmt::format("cooking {} ({} models)", folder, workspace.models().size());
  const bool reported = report(title, measurements, settings);
  if (!settings.json) print_shares(measurements);
  return reported && std::ranges::all_of(measurements, [](const Measurement& measurement) {
           return measurement.seconds || measurement.name == "assimp";
         });
}

}  // namespace meshkiln::bench
