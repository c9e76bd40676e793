#include "meshkiln/project/sizes.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>

#include "core/guard.hpp"
#include "core/native_path.hpp"
#include "core/paths.hpp"
#include "core/platform/files.hpp"
#include "core/try.hpp"
#include "meshkiln/runtime/details.hpp"
#include "project/output/catalog.hpp"
#include "runtime/shared_data.hpp"

namespace meshkiln {
namespace {

std::uint64_t stored_size(const runtime::PackEntry& entry) {
  return entry.body.size() + entry.data.size();
}

class SizeTally {
 public:
  explicit SizeTally(const std::string& catalog)
      : folder_(folder_of(catalog)),
        report_{.bytes = platform::stamp_of(catalog).value_or(platform::FileStamp()).size,
                .files = 1} {}

  Result<void> add(const CatalogPack& listed) {
    const std::string path = join_paths(folder_, listed.pack);
    MESHKILN_TRY(Bytes bytes, read(path, listed));
    MESHKILN_TRY(const runtime::Pack pack, runtime::Pack::open(std::move(bytes), path));
    for (const runtime::PackEntry& entry : pack.assets()) MESHKILN_CHECK(add(entry, listed));
    return {};
  }

  SizeReport finish(std::size_t most_assets) {
    report_.index_bytes = report_.bytes;
    for (const KindSize& kind : kinds_) {
      if (kind.assets != 0) report_.kinds.push_back(kind);
      report_.index_bytes -= kind.bytes;
    }
    std::ranges::stable_sort(report_.kinds, std::greater(), &KindSize::bytes);
    std::ranges::stable_sort(report_.largest, std::greater(), &AssetSize::bytes);
    report_.largest.resize(std::min(most_assets, report_.largest.size()));
    return std::move(report_);
  }

 private:
  struct Counted {
    /// The position of its first user among the assets.
    std::size_t user = 0;
    std::uint64_t bytes = 0;
  };

  Result<Bytes> read(const std::string& path, const CatalogPack& listed) {
    Result<Bytes> bytes = platform::read_file(path, true);
    if (!bytes && bytes.error().code == Code::file_not_found) {
      return fail(runtime::PackMissing{{}, listed.source}, {.file = path});
    }
    if (bytes) report_.bytes += bytes->size();
    ++report_.files;
    return bytes;
  }

  Result<void> add(const runtime::PackEntry& entry, const CatalogPack& listed) {
    KindSize& kind = kinds_[static_cast<std::size_t>(entry.kind)];
    kind = {entry.kind, kind.assets + 1, kind.bytes + stored_size(entry)};
    AssetSize asset{entry.guid, entry.kind, std::string(entry.key), listed.source,
                    stored_size(entry)};
    if (entry.shared) {
      const auto [place, is_new] =
          shared_.try_emplace(entry.content, Counted{report_.largest.size()});
      Counted& counted = place->second;
      if (!is_new) {
        ++report_.largest[counted.user].users;
        report_.saved_bytes += counted.bytes;
        return {};
      }
      const std::string path = join_paths(folder_, runtime::shared_pack_name(entry.content));
      MESHKILN_TRY(Bytes bytes, read(path, listed));
      MESHKILN_TRY(const runtime::Pack shared,
                   runtime::open_shared_pack(std::move(bytes), path, entry.content));
      counted.bytes = stored_size(*shared.shared_data());
      kind.bytes += counted.bytes;
      asset.bytes += counted.bytes;
    }
    report_.largest.push_back(std::move(asset));
    return {};
  }

  std::string folder_;
  /// Until `finish`, its `largest` holds all assets.
  SizeReport report_;
  std::array<KindSize, all_asset_kinds.size()> kinds_{};
  std::map<ContentId, Counted> shared_;
};

}  // namespace

Result<SizeReport> measure_sizes(const std::filesystem::path& catalog, const SizeOptions& options) {
  return guarded([&]() -> Result<SizeReport> {
    const std::string path = from_native(catalog);
    const platform::FolderLock lock =
        platform::lock_folder(std::string(folder_of(path)), platform::LockMode::shared, {});
    MESHKILN_TRY(const std::vector<CatalogPack> packs, read_catalog(path));
    SizeTally tally(path);
    for (const CatalogPack& pack : packs) MESHKILN_CHECK(tally.add(pack));
    return tally.finish(options.largest);
  });
}

}  // namespace meshkiln
