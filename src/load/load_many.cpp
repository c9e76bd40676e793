#include <atomic>
#include <memory>
#include <mutex>
#include <utility>

#include "core/guard.hpp"
#include "core/parallel.hpp"
#include "core/share_memory.hpp"
#include "core/try.hpp"
#include "input/shared_listings.hpp"
#include "meshkiln/load.hpp"

namespace meshkiln {
namespace {

/// The caller's side of a list: its handler and its progress callback, one call at a time.
class ListCaller {
 public:
  ListCaller(std::size_t count, const ModelHandler& take, const ProgressCallback& progress)
      : count_(count), take_(take), progress_(progress) {}

  /// A load need not wait to ask while another thread is with the caller.
  bool wants_more() {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (lock) ask();
    return !cancelled_;
  }

  Result<void> hand_over(std::size_t index, Result<Model> model) {
    const std::scoped_lock lock(mutex_);
    if (!cancelled_) {
      const Budget::Entry callers_code(nullptr);
      take_(index, std::move(model));
      ++done_;
      ask();
    }
    if (cancelled_) return fail(Code::cancelled, "the call was cancelled");
    return {};
  }

 private:
  void ask() {
    if (cancelled_ || !progress_) return;
    cancelled_ = !progress_(static_cast<float>(done_) / static_cast<float>(count_));
  }

  std::size_t count_;
  const ModelHandler& take_;
  const ProgressCallback& progress_;
  std::mutex mutex_;
  std::size_t done_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace

Result<void> load_many(std::span<const std::filesystem::path> paths, const LoadOptions& options,
                       const ModelHandler& take) {
  return guarded([&] {
    ListCaller caller(paths.size(), take, options.progress);
    LoadOptions each = options;
    if (options.progress) each.progress = [&](float /*done*/) { return caller.wants_more(); };
    std::vector<std::unique_ptr<Result<Model>>> loaded(paths.size());
    SharedListings listings;
    return share_memory(
        options.limits.memory_bytes, executor_or_default(options.executor), paths.size(),
        [&](std::size_t i) {
          const SharedListings::Use shared(listings);
          loaded[i] = std::make_unique<Result<Model>>(load(paths[i], each));
        },
        [&](std::size_t i) {
          return caller.hand_over(i, std::move(*std::exchange(loaded[i], nullptr)));
        });
  });
}

Result<std::vector<Result<Model>>> load_many(std::span<const std::filesystem::path> paths,
                                             const LoadOptions& options) {
  return guarded([&]() -> Result<std::vector<Result<Model>>> {
    std::vector<Result<Model>> models(paths.size());
    MESHKILN_CHECK(load_many(
        paths, options, [&](std::size_t i, Result<Model> model) { models[i] = std::move(model); }));
    return models;
  });
}

}  // namespace meshkiln
