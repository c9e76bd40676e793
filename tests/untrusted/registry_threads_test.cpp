// `make tsan` runs these under ThreadSanitizer. None is timed: a load that waits where it must not
// never ends.

#include <atomic>
#include <condition_variable>
#include <future>
#include <map>
#include <mutex>
#include <optional>
#include <thread>

#include "meshkiln/runtime/runtime.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using runtime::Asset;
using runtime::Handle;
using runtime::MeshAsset;
using runtime::Registry;
using runtime::TextureAsset;

/// A cooked folder whose reads can be held up. Files go by the start of their names.
class SlowFiles final : public FileSystem {
 public:
  static std::string catalog() {
    return source_path("tests/project/fixtures/release-0.1.0/cooked/catalog.json");
  }

  /// The next read of the file stops until `release`.
  void hold(const std::string& name) {
    change([&] { held_ = name; });
  }
  void release() {
    change([&] { is_released_ = true; });
  }
  void await_held_read() const {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return is_holding_; });
  }
  /// Makes the catalog say that the pack with this digest has been cooked again.
  void recook(const std::string& digest) {
    change([&] { catalog_ = replaced(catalog_, digest, "0"); });
  }
  [[nodiscard]] int reads_of(const std::string& name) const {
    const std::scoped_lock lock(mutex_);
    return reads_[name];
  }

  [[nodiscard]] Result<Bytes> read(const std::string& path) const override {
    const std::string file = path.substr(path.rfind('/') + 1);
    const std::string name = file.substr(0, file.find('-'));
    std::unique_lock lock(mutex_);
    ++reads_[name];
    if (name == held_ && !std::exchange(is_holding_, true)) {
      changed_.notify_all();
      changed_.wait(lock, [&] { return is_released_; });
    }
    return path == catalog() ? to_bytes(catalog_) : DiskFileSystem().read(path);
  }
  [[nodiscard]] FileKind kind(const std::string& /*path*/) const override { return FileKind::file; }
  [[nodiscard]] std::vector<std::string> list(const std::string& /*folder*/) const override {
    return {};
  }

 private:
  void change(const std::function<void()>& body) {
    const std::scoped_lock lock(mutex_);
    body();
    changed_.notify_all();
  }

  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  std::string catalog_ = read_file(catalog());
  std::string held_;
  mutable bool is_holding_ = false;
  bool is_released_ = false;
  mutable std::map<std::string, int> reads_;
};

/// Runs tasks on threads other than the caller's, as a job system does.
class JobSystem final : public Executor {
 public:
  explicit JobSystem(unsigned workers) : workers_(workers) {}

  [[nodiscard]] unsigned concurrency() const override { return workers_; }
  void run(std::size_t count, const std::function<void(std::size_t)>& task) const override {
    for (std::size_t i = 0; i < count; ++i, ++tasks) std::thread(task, i).join();
  }

  mutable std::atomic<int> tasks = 0;

 private:
  unsigned workers_;
};

class Streaming : public testing::Test {
 protected:
  /// A load of the box, on another thread, that is stuck in the read of the box's texture.
  std::future<Handle<MeshAsset>> stuck_box() {
    files.hold("wood");
    auto load =
        std::async(std::launch::async, [&] { return value_of(registry->load<MeshAsset>(box)); });
    files.await_held_read();
    return load;
  }

  runtime::Pending<MeshAsset> stuck_async_box(runtime::AsyncOptions options) {
    files.hold("crate");
    runtime::Pending<MeshAsset> load = registry->load_async<MeshAsset>(box, std::move(options));
    files.await_held_read();
    return load;
  }

  /// The box and the lid are in the pack "crate", and have the texture of the pack "wood".
  const Guid box = *parse_guid("ec4de75d-fece-5fda-9090-68275c1f6695");
  const Guid lid = *parse_guid("c7888c2c-8731-513a-9147-d04496285e5e");
  const Guid wood = *parse_guid("1dbc74bc-a5f8-5b44-ad19-1db50d815432");
  const Guid flag = *parse_guid("3ecafffb-45c5-5cf0-9c5a-30804c37cf46");
  const Guid rock = *parse_guid("b4f0752e-0bee-5bee-85bc-28c7e1563c0d");
  SlowFiles files;
  const JobSystem one_worker{1};
  const JobSystem two_workers{2};
  std::optional<Registry> registry = value_of(Registry::open(SlowFiles::catalog(), {&files, true}));
};

TEST_F(Streaming, NothingElseWaitsForASlowRead) {
  const auto resident = value_of(registry->load<MeshAsset>(flag));
  auto slow = stuck_box();

  EXPECT_EQ(value_of(registry->load<MeshAsset>(flag)), resident);
  EXPECT_EQ(value_of(registry->load<MeshAsset>(rock))->key, "mesh:Rock");
  EXPECT_TRUE(registry->default_scene("props/crate.obj"));
  EXPECT_FALSE(value_of(registry->entries()).empty());
  EXPECT_THAT(value_of(registry->reload()), testing::IsEmpty());
  files.release();
  EXPECT_EQ(slow.get()->key, "mesh:Box");
}

TEST_F(Streaming, NoLoadWaitsForASlowReload) {
  files.hold("catalog.json");
  auto reload = std::async(std::launch::async, [&] { return registry->reload().has_value(); });
  files.await_held_read();
  EXPECT_TRUE(registry->load<MeshAsset>(box));
  files.release();
  EXPECT_TRUE(reload.get());
}

TEST_F(Streaming, LoadsOfOneGuidAtOnceReadOnceAndGiveOneObject) {
  auto first = stuck_box();
  const auto second = registry->load_async<MeshAsset>(box, {&two_workers});
  const auto third = registry->load_async<MeshAsset>(box, {&two_workers});
  files.release();

  const Handle<MeshAsset> mesh = first.get();
  EXPECT_EQ(value_of(second.wait()), mesh);
  EXPECT_EQ(value_of(third.wait()), mesh);
  EXPECT_EQ(files.reads_of("crate"), 1);
  EXPECT_EQ(files.reads_of("wood"), 1);
}

TEST_F(Streaming, ALoadThatAReloadOvertakesGivesTheNewVersion) {
  auto slow = stuck_box();
  files.recook("7fd5ec7f833d891ce11b7dcb1abc9d0f");
  EXPECT_THAT(value_of(registry->reload()), testing::IsEmpty());
  const auto fresh = value_of(registry->load<TextureAsset>(wood));
  files.release();

  const Handle<MeshAsset> mesh = slow.get();
  EXPECT_EQ(mesh->slots.at(0)->textures.at(0).texture, fresh);
  EXPECT_THAT(value_of(registry->reload()), testing::IsEmpty());
  EXPECT_EQ(value_of(registry->load<MeshAsset>(box)), mesh);
}

TEST_F(Streaming, AnAssetWhoseOwnPackIsReplacedOnItsWayIsNotKept) {
  auto slow = stuck_box();
  files.recook("83576a6e631b1fb26ab5bf803426afb5");
  value_of(registry->reload());
  files.release();

  const Handle<MeshAsset> mesh = slow.get();
  EXPECT_EQ(files.reads_of("crate"), 2);
  EXPECT_EQ(value_of(registry->load<MeshAsset>(lid))->pack, mesh->pack);
}

TEST_F(Streaming, AnAsynchronousLoadIsATaskOfTheCallersExecutor) {
  std::vector<Guid> told;
  const auto note = [&](const Result<Handle<Asset>>& asset) { told.push_back((*asset)->guid); };
  const auto slow = stuck_async_box({&two_workers, note});
  EXPECT_FALSE(slow.is_done());
  EXPECT_EQ(value_of(registry->load_async<MeshAsset>(rock, {&two_workers}).wait())->guid, rock);
  files.release();

  EXPECT_EQ(value_of(slow.wait()), value_of(registry->load<MeshAsset>(box)));
  EXPECT_THAT(told, testing::ElementsAre(box));
  EXPECT_EQ(two_workers.tasks, 2);
  EXPECT_FALSE(slow.cancel());
  EXPECT_TRUE(slow.wait());
}

TEST_F(Streaming, AResidentAssetNeedsNoTurnOnABusyExecutor) {
  const auto resident = value_of(registry->load<MeshAsset>(flag));
  const auto slow = stuck_async_box({&one_worker});
  const auto again = registry->load_async<MeshAsset>(flag, {&one_worker});
  EXPECT_TRUE(again.is_done());
  EXPECT_EQ(value_of(again.wait()), resident);
  files.release();
}

TEST_F(Streaming, AnAsynchronousLoadFailsAsAnyOther) {
  const auto resident = value_of(registry->load<MeshAsset>(flag));
  EXPECT_EQ(error_of(registry->load_async<TextureAsset>(flag).wait()).code, Code::wrong_asset_kind);
  EXPECT_EQ(error_of(registry->load_async({}, AssetKind::clip).wait()).code, Code::unknown_guid);
}

TEST_F(Streaming, ALoadThatIsCancelledInTheQueueEndsAtOnceAndReadsNothing) {
  const auto slow = stuck_async_box({&one_worker});
  std::vector<Code> told;
  const auto note = [&](const Result<Handle<Asset>>& asset) { told.push_back(asset.error().code); };
  const auto queued = registry->load_async<MeshAsset>(rock, {&one_worker, note});
  const auto last = registry->load_async<MeshAsset>(flag, {&one_worker});

  EXPECT_TRUE(queued.cancel());
  EXPECT_EQ(error_of(queued.wait()).code, Code::cancelled);
  files.release();
  EXPECT_TRUE(last.wait());
  EXPECT_THAT(told, testing::ElementsAre(Code::cancelled));
  EXPECT_EQ(files.reads_of("no_library"), 0);
}

TEST_F(Streaming, ALoadThatIsCancelledInAReadGoesNoFurther) {
  const auto slow = stuck_async_box({&one_worker});
  EXPECT_TRUE(slow.cancel());
  files.release();
  EXPECT_EQ(error_of(slow.wait()).code, Code::cancelled);
  EXPECT_EQ(files.reads_of("wood"), 0);
}

TEST_F(Streaming, CancellingOneLoadOfAnAssetLeavesTheOther) {
  const auto first = stuck_async_box({&two_workers});
  const auto second = registry->load_async<MeshAsset>(box, {&two_workers});
  EXPECT_TRUE(first.cancel());
  files.release();
  EXPECT_EQ(error_of(first.wait()).code, Code::cancelled);
  EXPECT_EQ(value_of(second.wait())->guid, box);
}

TEST_F(Streaming, TheEndOfTheRegistryEndsItsLoads) {
  const auto slow = stuck_async_box({&one_worker});
  const auto queued = registry->load_async<MeshAsset>(
      rock, {&one_worker, [&](const Result<Handle<Asset>>& /*asset*/) { files.release(); }});
  registry.reset();
  EXPECT_TRUE(slow.is_done());
  EXPECT_EQ(error_of(queued.wait()).code, Code::cancelled);
}

TEST_F(Streaming, ACallbackMayStartALoadAndHoldTheLastRegistry) {
  std::optional<runtime::PendingLoad> second;
  const auto first =
      stuck_async_box({&one_worker, [&, own = *registry](const Result<Handle<Asset>>& /*asset*/) {
                         const auto keep = [own](const Result<Handle<Asset>>& /*next*/) {};
                         second = own.load_async(rock, AssetKind::mesh, {&one_worker, keep});
                       }});
  registry.reset();
  files.release();
  EXPECT_TRUE(first.wait());
  EXPECT_EQ(value_of(second.value().wait())->guid, rock);
}

TEST_F(Streaming, LoadsCancelsAndReloadsMix) {
  const std::vector<runtime::CatalogEntry> entries = value_of(registry->entries());
  const ThreadExecutor executor(4);
  for (const char* digest :
       {"7fd5ec7f833d891ce11b7dcb1abc9d0f", "83576a6e631b1fb26ab5bf803426afb5"}) {
    std::vector<runtime::PendingLoad> loads;
    loads.reserve(entries.size());
    for (const auto& entry : entries)
      loads.push_back(registry->load_async(entry.guid, entry.kind, {&executor}));
    files.recook(digest);
    value_of(registry->reload());
    for (std::size_t i = 0; i < loads.size(); ++i) {
      const bool cancelled = i % 3 == 0 && loads[i].cancel();
      EXPECT_EQ(loads[i].wait().has_value(), !cancelled) << entries[i].key;
    }
  }
}

}  // namespace
}  // namespace meshkiln::test
