#include "project/output/last_good.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "project/identity/reconcile.hpp"
#include "project/sources/imported_images.hpp"
#include "project/sources/orphans.hpp"

namespace meshkiln {
namespace {

/// For an asset whose model has left `orphan` behind.
Diagnostic retired_with(const Successors& successors, const Source& orphan,
                        const PackedAsset& asset, const std::string& flags = {}) {
  const Source* heir = successors.of(orphan);
  Diagnostic retired =
      diagnose(IdRetired{asset.guid, asset.key, heir != nullptr ? heir->path : "",
                         heir != nullptr ? successors.command_for(orphan) + flags : ""});
  if (heir == nullptr)
    retired.hint = "references to it no longer load; it comes back if its source does";
  return retired;
}

bool refuses_retirement(const Project& project, const Source& orphan) {
  const Result<Settings> settings = read_settings(project.settings_of(orphan), {});
  return settings && settings->strict && !settings->allows(Code::id_retired) &&
         !project.defaults.exclude(orphan.path);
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

/// The assets and aliases of the last catalog that `receipts` lack, each with its pack.
std::vector<std::pair<const CatalogPack*, PackedAsset>> dropped_assets(
    const Output& output, std::span<const Receipt* const> receipts) {
  std::vector<std::pair<const CatalogPack*, PackedAsset>> dropped;
  if (!output.catalog()) return dropped;
  std::unordered_set<Guid> kept;
  for (const Receipt* receipt : receipts) {
    for (const PackedAsset& asset : receipt->assets) kept.insert(asset.guid);
    for (const auto& alias : receipt->aliases) kept.insert(alias.first);
  }
  for (const CatalogPack& pack : *output.catalog()) {
    for (const PackedAsset& asset : pack.assets) {
      if (!kept.contains(asset.guid)) dropped.emplace_back(&pack, asset);
    }
    for (const auto& [alias, id] : pack.aliases) {
      const auto asset = std::ranges::find(pack.assets, id, &PackedAsset::guid);
      if (!kept.contains(alias))
        dropped.emplace_back(&pack, PackedAsset{alias, asset->kind, asset->key});
    }
  }
  return dropped;
}

Diagnostic retired_from(const CatalogPack& pack, const PackedAsset& asset) {
  Diagnostic warning = diagnose(IdRetired{asset.guid, asset.key}, {.file = pack.source});
  warning.severity = Severity::warning;
  warning.hint =
      "references to it no longer load; if that was not meant, restore the source and "
      "its sidecar from version control";
  return warning;
}

const Source* gone_source(const Project& project, const std::string& path) {
  for (const auto* list : {&project.orphans, &project.deleted}) {
    const auto found = std::ranges::find(*list, path, &Source::path);
    if (found != list->end()) return &*found;
  }
  return nullptr;
}

bool is_out_of_sight(const Project& project, const Surroundings& place, const Receipt& receipt) {
  const std::string& path = receipt.inputs.source;
  // Release 0.1.0 gave the models of a folder paths within that folder.
  const bool elsewhere = !place.covers(path) && receipt.inputs.cooker == cooker_name();
  return !project.defaults.exclude(path) && (elsewhere || project.hides(path));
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
    if (is_out_of_sight(project, place, *receipt)) last.unseen.push_back(receipt);
  }
  return last;
}

std::vector<const Receipt*> last_good_images(const Project& project, const Output& output,
                                             const std::set<std::string>& cooked) {
  std::set<std::string_view> paths;
  std::set<Guid> guids;
  for (const auto& [path, image] : project.images) {
    if (cooked.contains(path)) continue;
    // A project file that is in error may be what gives the image its use.
    if (!is_imported(project, image) && !project.defaults.of(path).error) continue;
    paths.insert(path);
    if (image.has_ids()) guids.insert(image.sidecar.guid);
  }
  std::vector<const Receipt*> receipts = output.published();
  std::erase_if(receipts, [&](const Receipt* receipt) {
    const CookInputs& inputs = receipt->inputs;
    return !inputs.is_texture() || !(paths.contains(inputs.source) || guids.contains(inputs.guid) ||
                                     project.hides(inputs.source));
  });
  return receipts;
}

std::vector<Diagnostic> find_retired(const Project& project, const Output& output,
                                     std::span<const Receipt* const> receipts,
                                     std::span<const CookedSource> sources) {
  std::unordered_set<Guid> no_news;
  for (const auto& image : project.images) {
    if (!image.second.has_ids()) continue;
    for (const Guid& guid : image.second.sidecar.all_guids()) no_news.insert(guid);
  }
  for (const Source& model : project.excluded) {
    if (!model.has_ids()) continue;
    for (const Guid& guid : model.sidecar.all_guids()) no_news.insert(guid);
  }
  for (const CookedSource& source : sources) {
    for (const Diagnostic& warning : source.warnings) {
      if (const auto* retired = warning.detail_as<IdRetired>()) no_news.insert(retired->guid);
    }
  }
  const Successors successors(project);
  std::vector<Diagnostic> warnings;
  for (const auto& [pack, asset] : dropped_assets(output, receipts)) {
    if (no_news.contains(asset.guid) || project.defaults.exclude(pack->source)) continue;
    Diagnostic warning = retired_from(*pack, asset);
    if (const Source* gone = gone_source(project, pack->source)) {
      const bool on_disk = gone->sidecar_state == SidecarState::own;
      warning = retired_with(successors, *gone, asset,
                             on_disk ? "" : " --out " + shell_word(output.folder()));
      warning.severity = Severity::warning;
    }
    warnings.push_back(project.files.located(std::move(warning), pack->source));
  }
  return warnings;
}

std::vector<Diagnostic> find_retired(const Output& output, std::span<const Receipt* const> receipts,
                                     const std::unordered_set<Guid>& excluded) {
  std::vector<Diagnostic> warnings;
  for (const auto& [pack, asset] : dropped_assets(output, receipts)) {
    if (!pack->is_image() && !excluded.contains(asset.guid))
      warnings.push_back(retired_from(*pack, asset));
  }
  return warnings;
}

}  // namespace meshkiln
