#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "meshkiln/api.hpp"
#include "meshkiln/file_system.hpp"
#include "meshkiln/limits.hpp"
#include "meshkiln/runtime/asset.hpp"
#include "meshkiln/runtime/pending.hpp"

namespace meshkiln::runtime {

struct RegistryOptions {
  /// Where the catalog and packs are read from. Null means the disk, with large packs mapped.
  /// It must outlive the registry.
  const FileSystem* files = nullptr;
  /// Also checks an asset's checksum when it is loaded, which reads all of its bytes.
  bool verify = false;
  /// A compressed pack of a bundle must fit `decoded_bytes` and `memory_bytes`.
  Limits limits{};
};

/// An asset that a registry can load.
struct CatalogEntry {
  Guid guid{};
  AssetKind kind = AssetKind::mesh;
  /// Such as "mesh:Door".
  std::string key{};
  /// The model's path within the project, or the name given to `add_pack`.
  std::string source{};
};

class LoadQueue;

/// Loads assets by GUID. Any thread may call any function, and a load waits for no other, unless
/// that is reading a file that both need. It holds no asset itself: a pack is unmapped when the
/// last handle into it goes.
///
/// Copies share one state. The last to go cancels the pending loads, and waits for any that has
/// started.
class MESHKILN_API Registry {
 public:
  /// Without a catalog, for packs from memory.
  explicit Registry(const RegistryOptions& options = {});

  /// Reads a cooked project's `catalog.json`, or a bundle, and opens no pack. Fails as reading a
  /// file does, or with `pack_damaged`, `pack_too_new` or `limit_exceeded` for that file itself.
  [[nodiscard]] static Result<Registry> open(const std::string& catalog,
                                             const RegistryOptions& options = {});

  /// Offers the assets of a pack in memory, before those of the catalog, and returns the GUID of
  /// its default scene, or nil. It replaces a pack that was added with the same source GUID, as
  /// `reload` would. The shared packs that a cook's pack needs are those that were added too, or
  /// lie beside the path `name` or the catalog. Fails as `Pack::open` does.
  [[nodiscard]] Result<Guid> add_pack(Bytes pack, std::string name = {});

  /// The asset, with everything that it refers to. While a handle lives, loading its GUID again
  /// gives the same object. So does an alias, which is a second GUID that a merge has left it.
  ///
  /// Fails with `unknown_guid`, `wrong_asset_kind`, `pack_missing`, `pack_damaged`,
  /// `pack_too_new` or `limit_exceeded`.
  template <class T>
  [[nodiscard]] Result<Handle<T>> load(const Guid& guid) const {
    return load(guid, T::asset_kind).map([](const Handle<Asset>& asset) {
      return std::static_pointer_cast<const T>(asset);
    });
  }

  /// The same where the kind is only known at run time.
  [[nodiscard]] Result<Handle<Asset>> load(const Guid& guid, AssetKind kind) const;

  /// Starts the same load on an executor, and returns at once. It also brings mapped data into
  /// memory. For an asset that is in use, the load is done before this returns.
  template <class T>
  Pending<T> load_async(const Guid& guid, AsyncOptions options = {}) const {
    return Pending<T>(load_async(guid, T::asset_kind, std::move(options)));
  }
  PendingLoad load_async(const Guid& guid, AssetKind kind, AsyncOptions options = {}) const;

  /// Reads the catalog or bundle again. Returns, sorted, the GUIDs of the assets in use that are
  /// now out of date, because their pack or something that they refer to was recooked or removed.
  /// Their handles stay valid, and loading them again gives the new version.
  ///
  /// Fails as `open` does, and then changes nothing.
  [[nodiscard]] Result<std::vector<Guid>> reload();

  /// Everything on offer, sorted by GUID.
  [[nodiscard]] Result<std::vector<CatalogEntry>> entries() const;

  /// The default scene of a source, such as "props/door.fbx". Fails as `load` does, or with
  /// `invalid_argument` if there is no such source or it has no scene.
  [[nodiscard]] Result<Guid> default_scene(std::string_view source) const;

 private:
  class State;
  std::shared_ptr<State> state_;
  std::shared_ptr<LoadQueue> queue_;
};

}  // namespace meshkiln::runtime
