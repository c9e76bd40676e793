#include "meshkiln/project/bundle.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/guard.hpp"
#include "core/native_path.hpp"
#include "core/output_file.hpp"
#include "core/overwrite.hpp"
#include "core/paths.hpp"
#include "core/platform/files.hpp"
#include "core/platform/stamps.hpp"
#include "core/try.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/runtime/details.hpp"
#include "project/bundle/bundle_file.hpp"
#include "project/bundle/trim_pack.hpp"
#include "project/output/catalog.hpp"
#include "runtime/shared_data.hpp"

namespace meshkiln {
namespace {

using runtime::Pack;

Result<void> check_bundle_target(const std::string& path) {
  const std::string target = landing_place(path);
  const FileKind kind = DiskFileSystem().kind(target);
  if (kind == FileKind::missing) return {};
  const Result<Bytes> present = platform::read_file(target, true);
  if (!present || !runtime::is_bundle(present->span())) {
    return fail(diagnose(
        Code::overwrite_refused,
        Description{.message = kind == FileKind::folder ? "it is a folder, and a bundle is a file"
                                                        : "it is there, and is not a bundle",
                    .hint = "give the bundle another name, or delete this first"},
        {.file = path}));
  }
  if (!is_read_only(target)) return {};
  return fail(diagnose(Code::file_read_only,
                       Description{.message = "the bundle is read-only",
                                   .hint = "check it out, or make it writable"},
                       {.file = path}));
}

/// Every asset of a cooked folder, or those that some GUIDs need.
class Bundler {
 public:
  Bundler(std::string folder, std::vector<CatalogPack> packs, const BundleOptions& options)
      : folder_(std::move(folder)), packs_(std::move(packs)), options_(options) {
    for (std::size_t i = 0; i < packs_.size(); ++i) {
      for (const PackedAsset& asset : packs_[i].assets) homes_.emplace(asset.guid, i);
      aliases_.insert(packs_[i].aliases.begin(), packs_[i].aliases.end());
    }
  }

  Result<BundleReport> write(const std::string& target) {
    MESHKILN_CHECK(select());
    BundleFile file(target, options_);
    MESHKILN_CHECK(file.create());
    for (std::size_t i = 0; i < packs_.size(); ++i) {
      MESHKILN_CHECK(tell(0, i, packs_.size()));
      MESHKILN_CHECK(add_pack(packs_[i], file));
    }
    std::size_t done = 0;
    for (const auto& [id, source] : shared_) {
      MESHKILN_CHECK(tell(0.5f, done++, shared_.size()));
      MESHKILN_CHECK(add_shared_pack(id, source, file));
    }
    std::erase_if(packs_, [](const CatalogPack& pack) { return pack.assets.empty(); });
    MESHKILN_CHECK(file.add(std::string(runtime::bundle_catalog_name), {to_bytes(catalog())}));
    MESHKILN_CHECK(tell(1, 0, 1));
    MESHKILN_TRY(BundleReport report, file.finish());
    report.packs = packs_.size() + shared_.size();
    for (const CatalogPack& pack : packs_) report.assets += pack.assets.size();
    return report;
  }

 private:
  /// The packs of sources count as one half of the work, and shared packs as the other.
  [[nodiscard]] Result<void> tell(float start, std::size_t done, std::size_t total) const {
    const float share = start + static_cast<float>(done) / static_cast<float>(2 * total);
    if (!options_.progress || options_.progress(share)) return {};
    return fail(Code::cancelled, "the bundle was cancelled");
  }

  [[nodiscard]] Result<Pack> open(const std::string& name, const std::string& source) const {
    const std::string path = join_paths(folder_, name);
    Result<Bytes> bytes = platform::read_file(path, true);
    if (bytes) return Pack::open(std::move(*bytes), path);
    if (bytes.error().code != Code::file_not_found) return fail(std::move(bytes.error()));
    return fail(runtime::PackMissing{{}, source}, {.file = path});
  }

  [[nodiscard]] Guid resolve(const Guid& guid) const {
    return homes_.contains(guid) ? guid : resolve_alias(aliases_, guid);
  }

  /// Reads the table of contents of a pack, once.
  Result<void> survey(std::size_t position) {
    if (!surveyed_.insert(position).second) return {};
    MESHKILN_TRY(const Pack pack, open(packs_[position].pack, packs_[position].source));
    for (const runtime::PackEntry& asset : pack.assets()) {
      refs_[asset.guid].assign(asset.refs.begin(), asset.refs.end());
      refs_[pack.source()].push_back(asset.guid);
    }
    return {};
  }

  /// The refs of an asset, or the assets of a source. The catalog does not list sources, so one
  /// that it lacks is sought in every pack.
  Result<std::vector<Guid>> needs_of(const Guid& guid, const Guid& needed_by) {
    if (const auto home = homes_.find(guid); home != homes_.end()) {
      MESHKILN_CHECK(survey(home->second));
      return refs_[guid];
    }
    for (std::size_t i = 0; i < packs_.size() && !needed_by; ++i) MESHKILN_CHECK(survey(i));
    if (!needed_by && refs_.contains(guid)) return refs_[guid];
    return fail(runtime::UnknownGuid{guid, needed_by},
                {.file = join_paths(folder_, catalog_file_name)});
  }

  Result<void> select() {
    // Each with the asset that refers to it.
    std::vector<std::pair<Guid, Guid>> queue;
    for (const Guid& guid : options_.guids) queue.emplace_back(resolve(guid), Guid{});
    for (std::size_t i = 0; i < queue.size(); ++i) {
      const auto [guid, needed_by] = queue[i];
      if (!kept_.insert(guid).second) continue;
      MESHKILN_TRY(const std::vector<Guid> needs, needs_of(guid, needed_by));
      for (const Guid& ref : needs) queue.emplace_back(resolve(ref), guid);
    }
    return {};
  }

  [[nodiscard]] bool keeps(const Guid& guid) const {
    return options_.guids.empty() || kept_.contains(guid);
  }

  /// Leaves `line` as the bundle's catalog is to have it.
  Result<void> add_pack(CatalogPack& line, BundleFile& file) {
    const bool trims =
        std::erase_if(line.assets, [&](const PackedAsset& one) { return !keeps(one.guid); }) != 0;
    std::erase_if(line.aliases, [&](const auto& alias) { return !keeps(alias.second); });
    if (line.assets.empty()) return {};

    MESHKILN_TRY(const Pack pack, open(line.pack, line.source));
    std::vector<Bytes> pieces{pack.bytes()};
    if (digest_of_pieces(pieces) != line.digest || !names_.insert(line.pack).second) {
      return fail(runtime::PackDamaged{"it is not the pack that the catalog describes"},
                  {.file = pack.path()});
    }
    for (const runtime::PackEntry& asset : pack.assets()) {
      if (asset.shared && keeps(asset.guid)) shared_.emplace(asset.content, line.source);
    }
    if (trims) {
      pieces = trim_pack(pack, kept_);
      line.digest = digest_of_pieces(pieces);
    }
    return file.add(line.pack, std::move(pieces));
  }

  Result<void> add_shared_pack(const runtime::ContentId& id, const std::string& source,
                               BundleFile& file) const {
    const std::string name = runtime::shared_pack_name(id);
    MESHKILN_TRY(const Pack pack, open(name, source));
    MESHKILN_CHECK(runtime::open_shared_pack(pack.bytes(), pack.path(), id));
    MESHKILN_CHECK(pack.verify());
    return file.add(name, {pack.bytes()});
  }

  /// Without receipts, which are of no use to a game.
  [[nodiscard]] std::string catalog() const {
    JsonWriter json;
    json.begin_object().field("version", 1).key("packs").begin_array();
    for (const CatalogPack& pack : packs_) {
      json.begin_object().field("source", pack.source).field("pack", pack.pack);
      json.field("digest", to_string(pack.digest)).key("assets").begin_array();
      for (const PackedAsset& asset : pack.assets) {
        write_asset_fields(json.begin_object(), asset);
        json.end_object();
      }
      write_aliases(json.end_array(), pack.aliases);
      json.end_object();
    }
    return json.end_array().end_object().take();
  }

  std::string folder_;
  std::vector<CatalogPack> packs_;
  const BundleOptions& options_;
  /// From an asset to its position in `packs_`.
  std::map<Guid, std::size_t> homes_;
  Aliases aliases_;
  std::set<std::size_t> surveyed_;
  std::map<Guid, std::vector<Guid>> refs_;
  std::set<Guid> kept_;
  std::set<std::string> names_;
  /// The shared packs that are needed, each with a source that does.
  std::map<runtime::ContentId, std::string> shared_;
};

Result<BundleReport> bundle_folder(const std::string& folder, const std::string& target,
                                   const BundleOptions& options) {
  constexpr unsigned highest_level = 19;
  if (folder.empty()) return fail(Code::empty_path, "the cooked folder's path is empty");
  if (target.empty()) return fail(Code::empty_path, "the bundle's path is empty");
  if (options.level < 1 || options.level > highest_level)
    return fail(InvalidArgument{"the level", std::to_string(options.level), "from 1 to 19"});
  MESHKILN_CHECK(check_bundle_target(target));
  const platform::FolderLock lock =
      platform::lock_folder(folder, platform::LockMode::shared, options.on_wait);
  Result<std::vector<CatalogPack>> packs = read_catalog(join_paths(folder, catalog_file_name));
  if (!packs && packs.error().code == Code::file_not_found)
    packs.error().hint =
        "name the output of a cook, such as .cooked or .cooked/mobile in a project";
  if (!packs) return fail(std::move(packs.error()));
  return Bundler(folder, std::move(*packs), options).write(target);
}

}  // namespace

Result<BundleReport> write_bundle(const std::filesystem::path& cooked,
                                  const std::filesystem::path& out, const BundleOptions& options) {
  return guarded([&] { return bundle_folder(from_native(cooked), from_native(out), options); });
}

}  // namespace meshkiln
