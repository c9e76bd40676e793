#include "project/cook/last_good.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "project/orphans.hpp"

namespace meshkiln {
namespace {

/// For an asset whose model has left `orphan` behind.
Diagnostic retired_with(const Successors& successors, const Source& orphan,
                        const PackedAsset& asset) {
  const Source* heir = successors.of(orphan);
  Diagnostic retired = diagnose(IdRetired{asset.guid, asset.key, heir != nullptr ? heir->path : "",
                                          successors.command_for(orphan)});
  if (heir == nullptr)
    retired.hint = "references to it no longer load; it comes back if its source does";
  return retired;
}

bool refuses_retirement(const Project& project, const Source& orphan) {
  const Result<Settings> settings = read_settings(project.settings_of(orphan), {});
  return settings && settings->strict && !settings->allows(Code::id_retired);
}

CookedSource refusal_for(const Project& project, const Source& orphan, const Receipt& receipt) {
  const Successors successors(project);
  Diagnostic error = retired_with(successors, orphan, receipt.assets.front());
  error.message =
      fmt::format("the source is gone, and its {} IDs would be retired", receipt.assets.size());
  if (successors.of(orphan) == nullptr)
    error.hint = "restore it, or delete its sidecar to give the IDs up";
  return {.source = orphan.path,
          .outcome = CookOutcome::failed,
          .reason = "the source is gone",
          .pack = receipt.pack_file(),
          .error = project.files.located(std::move(error), orphan.path)};
}

/// The GUIDs whose absence from a catalog is no news.
std::unordered_set<Guid> accounted_for(const Project& project,
                                       std::span<const Receipt* const> receipts,
                                       std::span<const CookedSource> sources) {
  std::unordered_set<Guid> guids;
  for (const Receipt* receipt : receipts) {
    for (const PackedAsset& asset : receipt->assets) guids.insert(asset.guid);
    for (const auto& alias : receipt->aliases) guids.insert(alias.first);
  }
  for (const auto& image : project.images) {
    if (!image.second.has_ids()) continue;
    for (const Guid& guid : image.second.sidecar.all_guids()) guids.insert(guid);
  }
  for (const CookedSource& source : sources) {
    for (const Diagnostic& warning : source.warnings) {
      if (const auto* retired = warning.detail_as<IdRetired>()) guids.insert(retired->guid);
    }
  }
  return guids;
}

}  // namespace

LastGood find_last_good(const Project& project, const Surroundings& place, const Output& output) {
  std::map<Guid, const Receipt*> by_guid;
  for (const Receipt* receipt : output.published()) {
    if (receipt->inputs.texture.empty()) by_guid[receipt->inputs.guid] = receipt;
  }
  const auto take = [&](const Guid& guid) {
    const auto taken = by_guid.extract(guid);
    return taken ? taken.mapped() : nullptr;
  };
  LastGood last;
  for (const Source& model : project.models) {
    const Receipt* receipt = model.has_ids() ? take(model.sidecar.guid) : nullptr;
    last.of_models.push_back(receipt);
  }
  for (const Source& orphan : project.orphans) {
    if (!place.covers(orphan.path) || !refuses_retirement(project, orphan)) continue;
    const Receipt* receipt = take(orphan.sidecar.guid);
    if (receipt == nullptr || receipt->assets.empty()) continue;
    last.unseen.push_back(receipt);
    last.refused.push_back(refusal_for(project, orphan, *receipt));
  }
  std::map<std::string_view, const Receipt*> by_path;
  for (const auto& item : by_guid) by_path[item.second->inputs.source] = item.second;
  for (std::size_t i = 0; i < project.models.size(); ++i) {
    const auto taken = by_path.extract(project.models[i].path);
    if (taken && last.of_models[i] == nullptr) last.of_models[i] = taken.mapped();
  }
  for (const auto& [path, receipt] : by_path) {
    if (!place.covers(path) || project.hides(path)) last.unseen.push_back(receipt);
  }
  return last;
}

std::vector<Diagnostic> find_retired(const Project& project, const Output& output,
                                     std::span<const Receipt* const> receipts,
                                     std::span<const CookedSource> sources) {
  std::vector<Diagnostic> warnings;
  if (!output.catalog()) return warnings;
  const std::unordered_set<Guid> known = accounted_for(project, receipts, sources);
  const Successors successors(project);
  for (const CatalogPack& pack : *output.catalog()) {
    std::vector<PackedAsset> assets = pack.assets;
    for (const auto& [alias, id] : pack.aliases) {
      const auto asset = std::ranges::find(pack.assets, id, &PackedAsset::guid);
      assets.push_back({alias, asset->kind, asset->key});
    }
    std::erase_if(assets, [&](const PackedAsset& asset) { return known.contains(asset.guid); });
    if (assets.empty()) continue;
    const auto orphan = std::ranges::find(project.orphans, pack.source, &Source::path);
    for (const PackedAsset& asset : assets) {
      Diagnostic warning = orphan != project.orphans.end()
                               ? retired_with(successors, *orphan, asset)
                               : diagnose(IdRetired{asset.guid, asset.key});
      if (orphan == project.orphans.end()) {
        warning.hint =
            "references to it no longer load; if that was not meant, restore the source "
            "and its sidecar from version control";
      }
      warning.severity = Severity::warning;
      warnings.push_back(project.files.located(std::move(warning), pack.source));
    }
  }
  return warnings;
}

}  // namespace meshkiln
