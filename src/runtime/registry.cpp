#include "meshkiln/runtime/registry.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <unordered_map>

#include "core/guard.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "runtime/asset_reader.hpp"
#include "runtime/catalog.hpp"
#include "runtime/shared_data.hpp"

namespace meshkiln::runtime {
namespace {

using SharedPack = std::shared_ptr<const Pack>;

/// Only materials that are each other's parents, or a very long line of them, go deeper.
constexpr unsigned deepest_refs = 64;

}  // namespace

/// The functions here neither lock nor catch; `locked` does both.
class Registry::State {
 public:
  explicit State(const RegistryOptions& options) : options_(options) {}

  template <class Body>
  auto locked(const Body& body) {
    const std::scoped_lock lock(mutex_);
    return guarded(body);
  }

  Result<std::vector<Guid>> read(std::string catalog_path) {
    MESHKILN_TRY(Catalog next, read_catalog(files(copying_disk_), catalog_path));
    std::map<std::pair<std::string_view, std::string_view>, SharedPack> in_use;
    for (std::size_t i = 0; i < open_.size(); ++i) {
      if (SharedPack pack = open_[i].lock()) {
        in_use[{catalog_.packs[i].path, catalog_.packs[i].digest}] = std::move(pack);
      }
    }
    std::vector<std::weak_ptr<const Pack>> open(next.packs.size());
    for (std::size_t i = 0; i < open.size(); ++i) {
      const auto same = in_use.find({next.packs[i].path, next.packs[i].digest});
      if (same != in_use.end()) open[i] = same->second;
    }
    catalog_ = std::move(next);
    open_ = std::move(open);
    catalog_path_ = std::move(catalog_path);
    return forget_outdated();
  }

  Result<std::vector<Guid>> reload() {
    return catalog_path_.empty() ? std::vector<Guid>() : read(catalog_path_);
  }

  void add(const SharedPack& pack) {
    if (pack->shared_data() != nullptr) return shared_.add(pack);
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

  Result<Handle<Asset>> load(const Guid& asked, AssetKind kind) {
    const Guid guid = resolve(asked);
    if (const std::optional<AssetKind> found = kind_of(guid); found && found != kind) {
      return fail(WrongAssetKind{guid, kind, *found});
    }
    return load(guid, {}, 0);
  }

  [[nodiscard]] std::vector<CatalogEntry> entries() const {
    std::vector<CatalogEntry> all;
    for (const auto& [guid, pack] : added_assets_) {
      const PackEntry& asset = *pack->find(guid);
      all.push_back({guid, asset.kind, std::string(asset.key), pack->path()});
    }
    for (const Catalog::AssetLine& line : catalog_.assets) {
      if (added_assets_.contains(line.guid) || catalog_.find(line.guid) != &line) continue;
      all.push_back(
          {line.guid, line.kind, catalog_.keys[line.key], catalog_.packs[line.pack].source});
    }
    std::ranges::sort(all, {}, &CatalogEntry::guid);
    return all;
  }

  Result<Guid> default_scene(std::string_view source) {
    for (const auto& [guid, pack] : added_) {
      if (pack->path() == source && pack->default_scene()) return pack->default_scene();
    }
    for (std::size_t i = 0; i < catalog_.packs.size(); ++i) {
      if (catalog_.packs[i].source != source) continue;
      MESHKILN_TRY(const SharedPack pack, open_pack(i, {}));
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

  [[nodiscard]] const FileSystem& files(const DiskFileSystem& disk) const {
    return options_.files != nullptr ? *options_.files : disk;
  }

  [[nodiscard]] Guid resolve(const Guid& guid) const {
    return added_assets_.contains(guid) ? guid : catalog_.resolve(guid);
  }

  [[nodiscard]] std::optional<AssetKind> kind_of(const Guid& guid) const {
    const auto added = added_assets_.find(guid);
    if (added != added_assets_.end()) return added->second->find(guid)->kind;
    const Catalog::AssetLine* line = catalog_.find(guid);
    return line != nullptr ? std::optional(line->kind) : std::nullopt;
  }

  /// The pack that stands for the GUID now, if it is open.
  [[nodiscard]] SharedPack open_pack_of(const Guid& guid) const {
    const auto added = added_assets_.find(guid);
    if (added != added_assets_.end()) return added->second;
    const Catalog::AssetLine* line = catalog_.find(guid);
    return line != nullptr ? open_[line->pack].lock() : nullptr;
  }

  Result<SharedPack> open_pack(std::size_t position, const Guid& wanted) {
    if (SharedPack pack = open_[position].lock()) return pack;
    const Catalog::PackLine& line = catalog_.packs[position];
    Result<Bytes> bytes = files(mapping_disk_).read(line.path);
    if (!bytes && bytes.error().code == Code::file_not_found) {
      return fail(PackMissing{wanted, line.source}, {.file = line.path});
    }
    if (!bytes) return fail(std::move(bytes.error()));
    MESHKILN_TRY(Pack opened, Pack::open(std::move(*bytes), line.path));
    auto pack = std::make_shared<const Pack>(std::move(opened));
    open_[position] = pack;
    return pack;
  }

  Result<SharedPack> pack_of(const Guid& guid, const Guid& needed_by) {
    if (SharedPack pack = open_pack_of(guid)) return pack;
    const Catalog::AssetLine* line = catalog_.find(guid);
    if (line == nullptr) return fail(UnknownGuid{guid, needed_by}, {.file = catalog_path_});
    return open_pack(line->pack, guid);
  }

  Result<Handle<Asset>> load(const Guid& guid, const Guid& needed_by, unsigned depth) {
    if (const auto known = loaded_.find(guid); known != loaded_.end()) {
      if (Handle<Asset> asset = known->second.asset.lock()) return asset;
    }
    MESHKILN_TRY(const SharedPack pack, pack_of(guid, needed_by));
    const PackEntry* entry = pack->find(guid);
    if (entry == nullptr || entry->kind != kind_of(guid)) {
      return fail(PackDamaged{"it lacks an asset that the catalog lists", guid},
                  {.file = pack->path()});
    }
    if (depth > deepest_refs) {
      return fail(PackDamaged{"its materials' parents form a loop", guid}, {.file = pack->path()});
    }
    if (options_.verify) MESHKILN_CHECK(pack->verify(*entry));
    MESHKILN_TRY(const SharedPack data,
                 shared_.of(*pack, *entry, files(mapping_disk_), catalog_path_, options_.verify));

    std::vector<Handle<Asset>> refs;
    for (const Guid& ref : entry->refs) {
      MESHKILN_TRY(Handle<Asset> asset, load(resolve(ref), guid, depth + 1));
      refs.push_back(std::move(asset));
    }
    MESHKILN_TRY(Handle<Asset> asset, AssetReader(pack, *entry, std::move(refs), data).read());
    loaded_[guid] = {asset, loads_++};
    return asset;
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

  std::mutex mutex_;
  RegistryOptions options_;
  DiskFileSystem copying_disk_{ReadMode::copy};
  /// For packs, which a cook replaces by renaming and never writes into.
  DiskFileSystem mapping_disk_{ReadMode::map};
  std::string catalog_path_;
  Catalog catalog_;
  /// One for each of the catalog's packs.
  std::vector<std::weak_ptr<const Pack>> open_;
  /// Packs from memory, by their source's GUID and by those of their assets.
  std::map<Guid, SharedPack> added_;
  std::unordered_map<Guid, SharedPack> added_assets_;
  SharedData shared_;
  std::unordered_map<Guid, Loaded> loaded_;
  std::uint64_t loads_ = 0;
};

Registry::Registry(const RegistryOptions& options) : state_(std::make_shared<State>(options)) {}

Result<Registry> Registry::open(const std::string& catalog, const RegistryOptions& options) {
  return guarded([&]() -> Result<Registry> {
    Registry registry(options);
    MESHKILN_CHECK(registry.state_->read(catalog));
    return registry;
  });
}

Result<Guid> Registry::add_pack(Bytes pack, std::string name) {
  MESHKILN_TRY(Pack opened, Pack::open(std::move(pack), std::move(name)));
  return state_->locked([&]() -> Result<Guid> {
    const auto shared = std::make_shared<const Pack>(std::move(opened));
    state_->add(shared);
    return shared->default_scene();
  });
}

Result<Handle<Asset>> Registry::load(const Guid& guid, AssetKind kind) const {
  return state_->locked([&] { return state_->load(guid, kind); });
}

Result<std::vector<Guid>> Registry::reload() {
  return state_->locked([&] { return state_->reload(); });
}

Result<std::vector<CatalogEntry>> Registry::entries() const {
  return state_->locked([&]() -> Result<std::vector<CatalogEntry>> { return state_->entries(); });
}

Result<Guid> Registry::default_scene(std::string_view source) const {
  return state_->locked([&] { return state_->default_scene(source); });
}

}  // namespace meshkiln::runtime
