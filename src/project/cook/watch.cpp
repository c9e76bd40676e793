#include <algorithm>
#include <thread>

#include "core/guard.hpp"
#include "core/native_path.hpp"
#include "core/paths.hpp"
#include "core/try.hpp"
#include "meshkiln/project/cook.hpp"
#include "meshkiln/project/file_watcher.hpp"
#include "project/cache/cache.hpp"
#include "project/cook/places.hpp"
#include "project/output/catalog.hpp"

namespace meshkiln {
namespace {

using Clock = std::chrono::steady_clock;

/// `paths`, and the project's files.
std::vector<std::string> watched_paths(const CookPlaces& places, std::vector<std::string> paths) {
  for (const std::string& path :
       scan_folder(places.project.root, places.scan).value_or(Scan{}).files) {
    paths.push_back(join_paths(places.project.root, path));
  }
  // Cooks rewrite the catalog, so only its loss is a change.
  std::string catalog = join_paths(places.out, catalog_file_name);
  if (!platform::stamp_of(catalog)) paths.push_back(std::move(catalog));
  return paths;
}

/// All that went wrong. A failed source is tried again in every cook, and is news only once.
std::string troubles_of(const Result<CookReport>& report) {
  if (!report) return to_string(report.error());
  std::string text;
  for (const CookedSource& source : report->sources) {
    if (source.error) text += to_string(*source.error);
  }
  return text;
}

class Watcher {
 public:
  Watcher(const std::filesystem::path& project, CookPlaces places, const CookOptions& options,
          const WatchOptions& watching)
      : project_(project), places_(std::move(places)), options_(options), watching_(watching) {}

  void run() {
    // Each look comes before its cook, so that a change during the cook is seen afterwards.
    FileWatcher files;
    for (const std::string& path : watched_paths(places_, outside_)) files.watch(path);
    cook_once();
    for (Clock::duration pause = watching_.interval; wait(pause);) {
      const Clock::time_point start = Clock::now();
      const bool changed = files.poll(watched_paths(places_, outside_));
      pause = std::max<Clock::duration>(watching_.interval, 10 * (Clock::now() - start));
      if (changed) cook_once();
    }
  }

 private:
  /// False once watching is to end.
  [[nodiscard]] bool wait(Clock::duration pause) const {
    const Clock::time_point end = Clock::now() + pause;
    while (!watching_.should_stop()) {
      if (Clock::now() >= end) return true;
      std::this_thread::sleep_for(watching_.interval);
    }
    return false;
  }

  void cook_once() {
    const Result<CookReport> report = cook(project_, options_);
    if (report) outside_ = report->outside_inputs;
    const bool worked = report && (report->count(CookOutcome::cooked) != 0 ||
                                   report->count(CookOutcome::cached) != 0 || report->pruned != 0);
    const std::string troubles = troubles_of(report);
    const bool news = std::exchange(troubles_, troubles) != troubles;
    if ((worked || news) && watching_.on_cook) watching_.on_cook(report);
  }

  const std::filesystem::path& project_;
  CookPlaces places_;
  const CookOptions& options_;
  const WatchOptions& watching_;
  std::vector<std::string> outside_;
  std::optional<std::string> troubles_;
};

}  // namespace

Result<void> watch(const std::filesystem::path& project, const CookOptions& options,
                   const WatchOptions& watching) {
  return guarded([&]() -> Result<void> {
    MESHKILN_TRY(CookPlaces places, places_of(project, options.out, options.profile));
    MESHKILN_CHECK(scan_folder(places.project.root, {.recursive = false}));
    MESHKILN_CHECK(cache::Cache::open(options.cache, options.limits));
    WatchOptions complete = watching;
    if (!complete.should_stop) complete.should_stop = [] { return false; };
    complete.interval = std::max(complete.interval, std::chrono::milliseconds(1));
    Watcher(project, std::move(places), options, complete).run();
    return {};
  });
}

}  // namespace meshkiln
