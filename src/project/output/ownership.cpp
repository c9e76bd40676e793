#include "project/output/ownership.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/paths.hpp"

namespace meshkiln {
namespace {

Failure refuse_output(const std::string& file, std::string message, std::string hint) {
  return fail(diagnose(Code::overwrite_refused,
                       Description{.message = std::move(message), .hint = std::move(hint)},
                       {.file = file}));
}

/// One that is damaged counts where a cook has been at work, unless it is another program's JSON.
bool has_own_catalog(const Output& output) {
  const Result<std::vector<CatalogPack>>& catalog = output.catalog();
  if (!catalog && catalog.error().code == Code::file_not_found) return true;
  if (catalog && !catalog->empty()) {
    return std::ranges::all_of(
        *catalog, [](const CatalogPack& pack) { return is_output_file(pack.pack, pack_suffix); });
  }
  const Result<Bytes> bytes = DiskFileSystem().read(output.on_disk(catalog_file_name));
  if (!bytes) return false;
  if (catalog_text({}).starts_with(as_text(bytes->span()))) return true;
  return !output.receipts().empty() && !parse_json(*bytes, {});
}

/// For each model in the folder, whether the claim has it. Shipped packs lack their receipts.
std::map<std::string, bool> models_in(const Output& output, const Claim& claim) {
  std::map<std::string, bool> models;
  const auto is_claimed = [&](const PackedAsset& asset) {
    return claim.guids.contains(asset.guid);
  };
  for (const auto& item : output.receipts()) {
    const CookInputs& inputs = item.second.inputs;
    if (inputs.texture.empty()) models[inputs.source] |= claim.guids.contains(inputs.guid);
  }
  if (!output.catalog()) return models;
  for (const CatalogPack& pack : *output.catalog()) {
    if (!pack.is_image()) models[pack.source] |= std::ranges::any_of(pack.assets, is_claimed);
  }
  if (!models.empty()) return models;
  // Without a model, every image is an imported one.
  for (const CatalogPack& pack : *output.catalog()) {
    models[pack.source] |= std::ranges::any_of(pack.assets, is_claimed);
  }
  // One that has lost its sidecar is not yet known as a source.
  for (const Receipt* receipt : output.published()) {
    if (claim.has_source && claim.has_source(*receipt)) models.erase(receipt->inputs.source);
  }
  return models;
}

Result<void> check_packs(const Output& output, const Claim& claim) {
  const std::string& folder = output.folder();
  const std::map<std::string, bool> models = models_in(output, claim);
  std::vector<std::string> lost;
  for (const auto& [source, claimed] : models) {
    if (!claimed) lost.push_back(source);
  }
  if (lost.empty()) return {};
  if (!claim.empty.empty()) {
    return refuse_output(folder, claim.empty + ", so every pack here would be deleted",
                         claim.empty_hint + "; to clear the output, delete this folder");
  }
  const auto foreign = [&](const std::string& whose, const std::string& source) {
    return refuse_output(
        folder, fmt::format("it holds the packs of {}, such as that of {}", whose, source),
        "name another folder with --out, or delete this one if its packs are no longer wanted");
  };
  const std::string owner = owner_of(folder);
  if (!owner.empty() && owner == claim.root) return {};
  for (const std::string& source : lost) {
    if (owner.empty() || DiskFileSystem().kind(join_paths(owner, source)) != FileKind::file)
      continue;
    return foreign("the project " + owner, source);
  }
  // A project that has moved is known by any of its models. Without a record, it takes them all.
  if (!owner.empty() && lost.size() < models.size()) return {};
  for (const Receipt* receipt : output.published()) {
    if (claim.has_source && claim.has_source(*receipt)) std::erase(lost, receipt->inputs.source);
  }
  if (lost.empty()) return {};
  return foreign("another project", lost.front());
}

}  // namespace

Claim claim_of(Project& project) {
  Claim claim{.root = DiskFileSystem().resolve(project.files.root())};
  for (const Source* source : project.all_sources()) {
    if (source->sidecar_state == SidecarState::none) continue;
    for (const Guid& guid : source->sidecar.all_guids()) claim.guids.insert(guid);
  }
  claim.has_source = [&project](const Receipt& receipt) {
    return is_unchanged(project.files, receipt.inputs);
  };
  return claim;
}

std::string owner_of(const std::string& folder) {
  const DiskFileSystem disk;
  const Result<Bytes> record = disk.read(join_paths(folder, owner_file_name));
  const std::string real = disk.resolve(folder);
  if (record && !record->empty()) return disk.resolve(join_paths(real, as_text(record->span())));
  return file_name_of(real) == default_output_name ? std::string(folder_of(real)) : "";
}

Result<void> check_claim(const Output& output, const Claim& claim) {
  if (!has_own_catalog(output)) {
    const bool newer = !output.catalog() && output.catalog().error().code == Code::pack_too_new;
    return refuse_output(output.on_disk(catalog_file_name),
                         newer ? "it is the catalog of a later release, or of another program"
                               : "it is not a catalog that meshkiln wrote",
                         "name another folder with --out, or move this file away");
  }
  return check_packs(output, claim);
}

Result<void> record_owner(const Output& output, const Claim& claim) {
  if (claim.root.empty()) return {};
  // Relative, so that it still holds once both have been moved or copied.
  return output.write(owner_file_name, "./" + path_within(output.folder(), claim.root));
}

}  // namespace meshkiln
