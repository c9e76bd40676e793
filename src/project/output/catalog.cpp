#include "project/output/catalog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "core/paths.hpp"
#include "core/try.hpp"
#include "runtime/catalog.hpp"

namespace meshkiln {
namespace {

constexpr std::uint32_t catalog_version = 1;

}  // namespace

std::string catalog_text(std::vector<const Receipt*> receipts) {
  std::ranges::sort(receipts, {}, [](const Receipt* receipt) {
    const CookInputs& inputs = receipt->inputs;
    return std::tie(inputs.source, inputs.texture, inputs.cutoff, receipt->name);
  });
  std::vector<std::string> rows;
  const Receipt* previous = nullptr;
  for (const Receipt* receipt : receipts) {
    // Of a texture's packs, the last has the highest cutoff.
    if (previous != nullptr && differ_only_in_cutoff(previous->inputs, receipt->inputs)) {
      rows.pop_back();
    }
    previous = receipt;
    JsonWriter json;
    json.begin_object()
        .field("source", receipt->inputs.source)
        .field("pack", receipt->pack_file())
        .field("receipt", receipt->receipt_file())
        .field("digest", to_string(receipt->digest));
    write_shared_field(json, *receipt);
    json.key("assets").begin_array();
    for (const PackedAsset& asset : receipt->assets) {
      write_asset_fields(json.begin_object(), asset);
      json.end_object();
    }
    write_aliases(json.end_array(), receipt->aliases);
    rows.push_back(json.end_object().take());
  }
  return fmt::format("{{\n  \"version\": {},\n  \"packs\": {}\n}}\n", catalog_version,
                     one_a_line(rows));
}

Result<std::vector<CatalogPack>> read_catalog(const std::string& file) {
  MESHKILN_TRY(runtime::Catalog catalog,
               runtime::read_catalog(DiskFileSystem(ReadMode::copy), file));
  std::vector<CatalogPack> packs;
  for (runtime::Catalog::PackLine& line : catalog.packs) {
    packs.push_back({.source = std::move(line.source),
                     .pack = std::string(file_name_of(line.path)),
                     .receipt = std::move(line.receipt),
                     .digest = parse_digest(line.digest).value_or(Digest{})});
  }
  for (const auto& [alias, id] : catalog.aliases) {
    if (const runtime::Catalog::AssetLine* line = catalog.find(id))
      packs[line->pack].aliases[alias] = id;
  }
  // Last, since `find` needs them in the order of their GUIDs.
  std::ranges::sort(catalog.assets, {}, &runtime::Catalog::AssetLine::key);
  for (const runtime::Catalog::AssetLine& line : catalog.assets) {
    packs[line.pack].assets.push_back({line.guid, line.kind, std::move(catalog.keys[line.key])});
  }
  return packs;
}

}  // namespace meshkiln
