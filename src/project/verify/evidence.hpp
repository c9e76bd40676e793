#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "meshkiln/project/lookup.hpp"
#include "project/output/catalog.hpp"
#include "project/output/output.hpp"

namespace meshkiln {

/// What was found of one pack of the catalog.
struct PackVerdict {
  CookState cook = CookState::unknown;
  CheckState package = CheckState::failed;
  /// Its table of contents, if it opens and its checksums hold, as do those of its shared packs.
  std::optional<std::map<Guid, PackedAsset>> contents{};
  std::vector<Diagnostic> problems{};
};

/// Sidecars, receipts and catalog, held still against a cook for as long as it lives.
class Evidence {
 public:
  [[nodiscard]] static Result<Evidence> gather(const LookupOptions& options);

  /// Null if no sources are at hand.
  [[nodiscard]] Project* project() const { return project_.get(); }
  /// The folder of the project that was asked about.
  [[nodiscard]] const Surroundings& place() const { return place_; }
  [[nodiscard]] const std::vector<CatalogPack>& packs() const { return packs_; }
  /// Null if it is missing or damaged.
  [[nodiscard]] const Receipt* receipt_of(const CatalogPack& pack) const;
  /// A source's path as the user would type it.
  [[nodiscard]] Location location_of(const std::string& source) const;

  /// Reads and hashes the pack and its inputs. Any thread may call.
  [[nodiscard]] PackVerdict examine(const CatalogPack& pack) const;

 private:
  void judge_cook(const CatalogPack& pack, PackVerdict& verdict) const;
  void judge_pack(const CatalogPack& pack, PackVerdict& verdict) const;
  [[nodiscard]] bool judge_shared(const runtime::Pack& opened, const CatalogPack& pack,
                                  PackVerdict& verdict) const;
  [[nodiscard]] std::optional<Source> source_of(const Receipt& receipt) const;

  platform::FolderLock lock_;
  Surroundings place_;
  std::unique_ptr<Project> project_;
  std::unique_ptr<Output> output_;
  /// Of the shared packs that have passed, so that each is read once.
  std::unique_ptr<Stamps> passed_ = std::make_unique<Stamps>();
  std::vector<CatalogPack> packs_;
  std::map<Guid, const Source*> models_;
};

}  // namespace meshkiln
