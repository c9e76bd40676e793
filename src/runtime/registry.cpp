#include "meshkiln/runtime/registry.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "core/guard.hpp"
#include "core/native_path.hpp"
#include "core/paths.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "runtime/asset_reader.hpp"
#include "runtime/bundle.hpp"
#include "runtime/catalog.hpp"
#include "runtime/load_queue.hpp"
#include "runtime/shared_data.hpp"

namespace meshkiln::runtime {
namespace {

using SharedPack = std::shared_ptr<const Pack>;

/// Only materials that are each other's parents, or a very long line of them, go deeper.
constexpr unsigned deepest_refs = 64;

/// Makes the system read mapped data now, and not when the game first uses it.
void page_in(std::span<const std::byte> data) {
  constexpr std::size_t page_size = 4096;
  const volatile std::byte* bytes = data.data();
  for (std::size_t at = 0; at < data.size(); at += page_size) {
    [[maybe_unused]] const std::byte touched = bytes[at];
  }
}

}  // namespace

/// One of a catalog's packs. It passes to the next catalog if that has the same.
struct PackSlot {
  /// Held while the file is read, so that this happens once.
  std::mutex opening;
  /// Under the registry's mutex.
  std::weak_ptr<const Pack> pack;
};

/// A catalog as it was read. It does not change, so loads use it without a lock.
struct Listing {
  /// Of the catalog, which may be within `bundle`.
  std::string path;
  std::optional<Bundle> bundle;
  Catalog catalog;
  std::vector<std::shared_ptr<PackSlot>> slots;

  void take_slots(const Listing& last) {
    std::map<std::pair<std::string_view, std::string_view>, std::size_t> places;
    for (std::size_t i = 0; i < last.slots.size(); ++i)
      places[{last.catalog.packs[i].path, last.catalog.packs[i].digest}] = i;
    for (const Catalog::PackLine& line : catalog.packs) {
      const auto same = places.find({line.path, line.digest});
      slots.push_back(same != places.end() ? last.slots[same->second]
                                           : std::make_shared<PackSlot>());
    }
  }
};

/// `mutex_` is held only to look at the tables and to change them, never to read, hash or decode.
/// Threads may thus decode one asset at once, and all take that of the first to finish.
class Registry::State {
 public:
  /// One try at a load.
  struct Attempt {
    /// Null unless the load is asynchronous.
    const std::atomic<bool>* cancelled = nullptr;
    std::uint64_t generation = 0;
  };

  State(const RegistryOptions& options, std::string path)
      : options_(options), path_(std::move(path)) {}

  Result<std::vector<Guid>> read() {
    const std::scoped_lock one_at_a_time(reloading_);
    const std::shared_ptr<const Listing> last = listing();
    MESHKILN_TRY(const std::shared_ptr<Listing> next, read_listing());
    next->take_slots(*last);
    const bool same = next->slots == last->slots && next->catalog.aliases == last->catalog.aliases;
    const std::scoped_lock lock(mutex_);
    listing_ = next;
    if (!same) ++generation_;
    return forget_outdated();
  }

  Result<std::vector<Guid>> reload() { return path_.empty() ? std::vector<Guid>() : read(); }

  void add(const SharedPack& pack) {
    if (pack->shared_data() != nullptr) return shared_.add(pack);
    const std::scoped_lock lock(mutex_);
    ++generation_;
    SharedPack& slot = added_[pack->source()];
    if (slot) std::erase_if(added_assets_, [&](const auto& entry) { return entry.second == slot; });
    bool replaces = slot != nullptr;
    slot = pack;
    for (const PackEntry& asset : pack->assets()) {
      added_assets_[asset.guid] = pack;
      replaces = replaces || loaded_.contains(asset.guid);
    }
    if (replaces) forget_outdated();
  }

  /// Null unless it is in use.
  [[nodiscard]] Handle<Asset> resident(const Guid& guid, AssetKind kind) const {
    Handle<Asset> asset = find(guid).asset;
    return asset && asset->kind == kind ? asset : nullptr;
  }

  /// A failure may come of a change of catalog or packs meanwhile, and then it tries again.
  Result<Handle<Asset>> load(const Guid& guid, AssetKind kind, const std::atomic<bool>* cancelled) {
    while (true) {
      const Attempt attempt{cancelled, generation_};
      const Found found = find(guid);
      if (found.kind && found.kind != kind)
        return fail(WrongAssetKind{found.guid, kind, *found.kind});
      Result<Handle<Asset>> asset = load(found, {}, 0, attempt);
      if (asset || attempt.generation == generation_) return asset;
    }
  }

  [[nodiscard]] std::vector<CatalogEntry> entries() const {
    std::unique_lock lock(mutex_);
    const std::unordered_map<Guid, SharedPack> added = added_assets_;
    const std::shared_ptr<const Listing> listed = listing_;
    lock.unlock();

    const Catalog& catalog = listed->catalog;
    std::vector<CatalogEntry> all;
    for (const auto& [guid, pack] : added) {
      const PackEntry& asset = *pack->find(guid);
      all.push_back({guid, asset.kind, std::string(asset.key), pack->path()});
    }
    for (const Catalog::AssetLine& line : catalog.assets) {
      if (added.contains(line.guid) || catalog.find(line.guid) != &line) continue;
      all.push_back(
          {line.guid, line.kind, catalog.keys[line.key], catalog.packs[line.pack].source});
    }
    std::ranges::sort(all, {}, &CatalogEntry::guid);
    return all;
  }

  Result<Guid> default_scene(std::string_view source) {
    std::unique_lock lock(mutex_);
    for (const auto& [guid, pack] : added_) {
      if (pack->path() == source && pack->default_scene()) return pack->default_scene();
    }
    const std::shared_ptr<const Listing> listed = listing_;
    lock.unlock();

    for (std::size_t i = 0; i < listed->slots.size(); ++i) {
      if (listed->catalog.packs[i].source != source) continue;
      MESHKILN_TRY(const SharedPack pack, open_pack(*listed, i, {}));
      if (pack->default_scene()) return pack->default_scene();
    }
    return fail(InvalidArgument{"source", std::string(source), "a model that has been cooked"});
  }

 private:
  struct Loaded {
    std::weak_ptr<const Asset> asset;
    /// An asset's refs were loaded before it.
    std::uint64_t order = 0;
  };

  /// What the tables said of a GUID at one moment.
  struct Found {
    /// Not an alias.
    Guid guid{};
    /// Empty if the GUID is unknown.
    std::optional<AssetKind> kind{};
    /// Null unless they are in use. Nothing below is set if the asset is.
    Handle<Asset> asset{};
    SharedPack pack{};
    std::shared_ptr<const Listing> listing{};
  };

  [[nodiscard]] const FileSystem& files(const DiskFileSystem& disk) const {
    return options_.files != nullptr ? *options_.files : disk;
  }

  [[nodiscard]] const FileSystem& packs_of(const Listing& listed) const {
    return listed.bundle ? *listed.bundle : files(mapping_disk_);
  }

  [[nodiscard]] Result<std::shared_ptr<Listing>> read_listing() const {
    const DiskFileSystem& disk = extension_of(path_) == ".json" ? copying_disk_ : mapping_disk_;
    MESHKILN_TRY(Bytes bytes, files(disk).read(path_));
    auto listed = std::make_shared<Listing>();
    listed->path = path_;
    if (is_bundle(bytes.span())) {
      MESHKILN_TRY(listed->bundle, Bundle::open(bytes, path_, options_.limits));
      listed->path = listed->bundle->catalog_path();
      MESHKILN_TRY(bytes, listed->bundle->read(listed->path));
    }
    MESHKILN_TRY(listed->catalog, parse_catalog(bytes, listed->path));
    return listed;
  }

  [[nodiscard]] std::shared_ptr<const Listing> listing() const {
    const std::scoped_lock lock(mutex_);
    return listing_;
  }

  [[nodiscard]] Found find(const Guid& asked) const {
    const std::scoped_lock lock(mutex_);
    const Guid guid = resolve(asked);
    if (Handle<Asset> asset = in_use(guid)) return {guid, asset->kind, asset};
    return {guid, kind_of(guid), nullptr, open_pack_of(guid), listing_};
  }

  [[nodiscard]] SharedPack pack_in(const PackSlot& slot) const {
    const std::scoped_lock lock(mutex_);
    return slot.pack.lock();
  }

  Result<SharedPack> open_pack(const Listing& listed, std::size_t position, const Guid& wanted) {
    PackSlot& slot = *listed.slots[position];
    const std::scoped_lock opening(slot.opening);
    if (SharedPack pack = pack_in(slot)) return pack;
    const Catalog::PackLine& line = listed.catalog.packs[position];
    Result<Bytes> bytes = packs_of(listed).read(line.path);
    if (!bytes && bytes.error().code == Code::file_not_found) {
      return fail(PackMissing{wanted, line.source}, {.file = line.path});
    }
    if (!bytes) return fail(std::move(bytes.error()));
    MESHKILN_TRY(Pack opened, Pack::open(std::move(*bytes), line.path));
    auto pack = std::make_shared<const Pack>(std::move(opened));
    const std::scoped_lock lock(mutex_);
    slot.pack = pack;
    return pack;
  }

  Result<SharedPack> pack_of(const Found& found, const Guid& needed_by) {
    if (found.pack) return found.pack;
    const Listing& listed = *found.listing;
    const Catalog::AssetLine* line = listed.catalog.find(found.guid);
    if (line == nullptr) return fail(UnknownGuid{found.guid, needed_by}, {.file = listed.path});
    return open_pack(listed, line->pack, found.guid);
  }

  static Result<void> go_on(const Attempt& attempt) {
    if (attempt.cancelled != nullptr && *attempt.cancelled) return cancelled_load();
    return {};
  }

  /// The shared pack that has the entry's data, or null.
  Result<SharedPack> fetch_data(const Listing& listed, const Pack& pack, const PackEntry& entry,
                                const Attempt& attempt) {
    MESHKILN_CHECK(go_on(attempt));
    if (options_.verify) MESHKILN_CHECK(pack.verify(entry));
    Result<SharedPack> sought =
        shared_.of(pack, entry, packs_of(listed), listed.path, options_.verify);
    // One that was added to a bundle's registry has its own beside it.
    if (!sought && listed.bundle && listed.bundle->kind(pack.path()) == FileKind::missing)
      sought = shared_.of(pack, entry, files(mapping_disk_), {}, options_.verify);
    MESHKILN_TRY(SharedPack shared, std::move(sought));
    MESHKILN_CHECK(go_on(attempt));
    if (attempt.cancelled != nullptr) page_in(shared ? shared->shared_data()->data : entry.data);
    return shared;
  }

  Result<Handle<Asset>> load(const Found& found, const Guid& needed_by, unsigned depth,
                             const Attempt& attempt) {
    if (found.asset) return found.asset;
    const Guid& guid = found.guid;
    MESHKILN_CHECK(go_on(attempt));
    MESHKILN_TRY(const SharedPack pack, pack_of(found, needed_by));
    const PackEntry* entry = pack->find(guid);
    if (entry == nullptr || entry->kind != found.kind) {
      return fail(PackDamaged{"it lacks an asset that the catalog lists", guid},
                  {.file = pack->path()});
    }
    if (depth > deepest_refs) {
      return fail(PackDamaged{"its materials' parents form a loop", guid}, {.file = pack->path()});
    }
    MESHKILN_TRY(const SharedPack data, fetch_data(*found.listing, *pack, *entry, attempt));

    std::vector<Handle<Asset>> refs;
    for (const Guid& ref : entry->refs) {
      MESHKILN_TRY(Handle<Asset> asset, load(find(ref), guid, depth + 1, attempt));
      refs.push_back(std::move(asset));
    }
    MESHKILN_TRY(const Handle<Asset> asset, AssetReader(pack, *entry, refs, data).read());
    return enter(asset, refs, attempt);
  }

  /// Refuses an asset that went out of date on its way, since no `reload` would report it.
  Result<Handle<Asset>> enter(const Handle<Asset>& asset, const std::vector<Handle<Asset>>& refs,
                              const Attempt& attempt) {
    const auto is_current = [&](const Guid& ref, const Handle<Asset>& loaded) {
      return in_use(resolve(ref)) == loaded;
    };
    const std::scoped_lock lock(mutex_);
    if (attempt.generation != generation_ && (asset->pack != open_pack_of(asset->guid) ||
                                              !std::ranges::equal(asset->refs, refs, is_current)))
      return cancelled_load();
    if (Handle<Asset> first = in_use(asset->guid)) return first;
    loaded_[asset->guid] = {asset, loads_++};
    return asset;
  }

  // The functions from here on need the mutex held.

  [[nodiscard]] Handle<Asset> in_use(const Guid& guid) const {
    const auto known = loaded_.find(guid);
    return known != loaded_.end() ? known->second.asset.lock() : nullptr;
  }

  [[nodiscard]] Guid resolve(const Guid& guid) const {
    return added_assets_.contains(guid) ? guid : listing_->catalog.resolve(guid);
  }

  [[nodiscard]] std::optional<AssetKind> kind_of(const Guid& guid) const {
    const auto added = added_assets_.find(guid);
    if (added != added_assets_.end()) return added->second->find(guid)->kind;
    const Catalog::AssetLine* line = listing_->catalog.find(guid);
    return line != nullptr ? std::optional(line->kind) : std::nullopt;
  }

  /// The pack that stands for the GUID now, if it is open.
  [[nodiscard]] SharedPack open_pack_of(const Guid& guid) const {
    const auto added = added_assets_.find(guid);
    if (added != added_assets_.end()) return added->second;
    const Catalog::AssetLine* line = listing_->catalog.find(guid);
    return line != nullptr ? listing_->slots[line->pack]->pack.lock() : nullptr;
  }

  /// Returns the GUIDs of those that are still in use.
  std::vector<Guid> forget_outdated() {
    std::map<std::uint64_t, Handle<Asset>> in_order;
    for (const auto& [guid, loaded] : loaded_) {
      if (Handle<Asset> asset = loaded.asset.lock()) in_order[loaded.order] = std::move(asset);
    }
    std::unordered_map<Guid, Loaded> current;
    std::vector<Guid> outdated;
    for (const auto& [order, asset] : in_order) {
      if (asset->pack == open_pack_of(asset->guid) &&
          std::ranges::all_of(asset->refs,
                              [&](const Guid& ref) { return current.contains(resolve(ref)); })) {
        current[asset->guid] = {asset, order};
      } else {
        outdated.push_back(asset->guid);
      }
    }
    loaded_ = std::move(current);
    std::ranges::sort(outdated);
    return outdated;
  }

  const RegistryOptions options_;
  /// As given to `open`.
  const std::string path_;
  const DiskFileSystem copying_disk_{ReadMode::copy};
  /// For packs and bundles, which meshkiln replaces by renaming and never writes into.
  const DiskFileSystem mapping_disk_{ReadMode::map};
  SharedData shared_;
  /// So that an older catalog never replaces a newer one.
  std::mutex reloading_;

  mutable std::mutex mutex_;
  /// Counts the changes of what GUIDs stand for. It may be read without the mutex.
  std::atomic<std::uint64_t> generation_ = 0;
  std::shared_ptr<const Listing> listing_ = std::make_shared<Listing>();
  /// Packs from memory, by their source's GUID and by those of their assets.
  std::map<Guid, SharedPack> added_;
  std::unordered_map<Guid, SharedPack> added_assets_;
  std::unordered_map<Guid, Loaded> loaded_;
  std::uint64_t loads_ = 0;
};

Registry::Registry(const RegistryOptions& options)
    : state_(std::make_shared<State>(options, "")), queue_(std::make_shared<LoadQueue>()) {}

Result<Registry> Registry::open(const std::string& catalog, const RegistryOptions& options) {
  return guarded([&]() -> Result<Registry> {
    Registry registry(options);
    registry.state_ = std::make_shared<State>(options, from_native(to_native(catalog)));
    MESHKILN_CHECK(registry.state_->read());
    return registry;
  });
}

Result<Guid> Registry::add_pack(Bytes pack, std::string name) {
  MESHKILN_TRY(Pack opened, Pack::open(std::move(pack), std::move(name)));
  return guarded([&]() -> Result<Guid> {
    const auto shared = std::make_shared<const Pack>(std::move(opened));
    state_->add(shared);
    return shared->default_scene();
  });
}

Result<Handle<Asset>> Registry::load(const Guid& guid, AssetKind kind) const {
  return guarded([&] { return state_->load(guid, kind, nullptr); });
}

PendingLoad Registry::load_async(const Guid& guid, AssetKind kind, AsyncOptions options) const {
  if (Handle<Asset> asset = state_->resident(guid, kind))
    return LoadQueue::finished(std::move(asset), std::move(options));
  const auto job = [state = state_, guid, kind](const std::atomic<bool>& cancelled) {
    return guarded([&] { return state->load(guid, kind, &cancelled); });
  };
  return queue_->start(job, std::move(options));
}

Result<std::vector<Guid>> Registry::reload() {
  return guarded([&] { return state_->reload(); });
}

Result<std::vector<CatalogEntry>> Registry::entries() const {
  return guarded([&]() -> Result<std::vector<CatalogEntry>> { return state_->entries(); });
}

Result<Guid> Registry::default_scene(std::string_view source) const {
  return guarded([&] { return state_->default_scene(source); });
}

}  // namespace meshkiln::runtime
