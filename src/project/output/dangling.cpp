#include <set>
#include <unordered_map>

#include "meshkiln/project/details.hpp"
#include "project/output/catalog.hpp"
#include "project/sources/references.hpp"

namespace meshkiln {

std::vector<Diagnostic> find_dangling(std::span<const Receipt* const> receipts) {
  std::unordered_map<Guid, AssetKind> kinds;
  for (const Receipt* receipt : receipts) {
    for (const PackedAsset& asset : receipt->assets) kinds[asset.guid] = asset.kind;
    for (const auto& [alias, id] : receipt->aliases) {
      if (const auto kind = kinds.find(id); kind != kinds.end()) kinds.emplace(alias, kind->second);
    }
  }
  std::vector<Diagnostic> warnings;
  std::set<Guid> reported;
  const auto check_ref = [&](const Receipt& receipt, const PackedAsset& asset, const Guid& ref) {
    const auto target = kinds.find(ref);
    std::optional<Diagnostic> problem =
        target == kinds.end() ? diagnose(DanglingReference{asset.key, ref})
                              : misdirected(asset.kind, asset.key, ref, target->second);
    if (!problem || !reported.insert(ref).second) return;
    problem->severity = Severity::warning;
    problem->where.file = receipt.inputs.source;
    warnings.push_back(std::move(*problem));
  };
  for (const Receipt* receipt : receipts) {
    for (const PackedAsset& asset : receipt->assets) {
      for (const Guid& ref : asset.refs) check_ref(*receipt, asset, ref);
    }
  }
  return warnings;
}

}  // namespace meshkiln
