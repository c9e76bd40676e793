// Watching polls, which works the same on every platform and on network drives.

#include <algorithm>
#include <thread>

#include "core/guard.hpp"
#include "core/native_path.hpp"
#include "core/paths.hpp"
#include "core/try.hpp"
#include "meshkiln/project/cook.hpp"
#include "project/cache/cache.hpp"
#include "project/cook/catalog.hpp"
#include "project/cook/places.hpp"

namespace meshkiln {
namespace {

using Clock = std::chrono::steady_clock;

struct Look {
  /// Changes with any file's name, size or times.
  std::uint64_t hash = 0;
  /// False if a file was written so recently that another write might not show.
  bool settled = true;

  void add(const std::string& path) {
    const auto stamp = platform::stamp_of(path).value_or(platform::FileStamp{});
    hash += mix(hash_text(path), stamp.size, static_cast<std::uint64_t>(stamp.modified),
                static_cast<std::uint64_t>(stamp.changed), stamp.identity);
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    // A file dated in the future would never settle.
    if (std::chrono::nanoseconds(stamp.changed) <= now && !Stamps::has_settled(stamp))
      settled = false;
  }
};

Look look_at(const CookPlaces& places, const std::vector<std::string>& outside) {
  Look look;
  for (const std::string& path : outside) look.add(path);
  for (const std::string& path :
       scan_folder(places.project.root, places.scan).value_or(Scan{}).files) {
    look.add(join_paths(places.project.root, path));
  }
  if (!platform::stamp_of(join_paths(places.out, catalog_file_name))) ++look.hash;
  return look;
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
    Look cooked = look_at(places_, outside_);
    cook_once();
    std::uint64_t previous = cooked.hash;
    for (Clock::duration pause = watching_.interval; wait(pause);) {
      const Clock::time_point start = Clock::now();
      const Look now = look_at(places_, outside_);
      pause = std::max<Clock::duration>(watching_.interval, 10 * (Clock::now() - start));
      const bool at_rest = std::exchange(previous, now.hash) == now.hash && now.settled;
      if (!at_rest || (now.hash == cooked.hash && cooked.settled)) continue;
      cooked = now;
      cook_once();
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
    MESHKILN_TRY(CookPlaces places, places_of(project, options.out));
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
