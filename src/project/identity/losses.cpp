#include "project/identity/losses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "core/paths.hpp"
#include "image/image_type.hpp"
#include "meshkiln/details.hpp"
#include "project/identity/conflicts.hpp"

namespace meshkiln {
namespace {

/// Whether a load has read anything but the model and images.
bool read_a_library(const std::vector<Input>& inputs) {
  return std::ranges::count_if(inputs, [](const Input& input) {
           return parse_digest(input.state) && type_claimed_by(input.path) == ImageType::unknown;
         }) > 1;
}

bool has_content(const Sidecar& sidecar, std::uint64_t content) {
  return std::ranges::any_of(sidecar.assets,
                             [&](const Entry& entry) { return entry.traits.content == content; });
}

}  // namespace

std::vector<Diagnostic> retirements_of(const Reconciled& result,
                                       std::span<const SourceAsset> assets,
                                       const ReconcileOptions& options) {
  std::set<Guid> added;
  for (const AssetChange& change : result.changes) {
    if (change.change == Change::added) added.insert(change.guid);
  }
  std::map<AssetKind, std::deque<std::size_t>> heirs;
  for (std::size_t i = 0; i < assets.size(); ++i) {
    if (added.contains(result.ids[i].guid)) heirs[assets[i].kind].push_back(i);
  }
  const std::string import = "meshkiln import " + shell_word(options.typed_path);
  std::vector<Diagnostic> warnings;
  for (const Entry& entry : result.retired) {
    IdRetired detail{entry.guid, entry.key};
    if (std::deque<std::size_t>& left = heirs[entry.kind]; !left.empty()) {
      const SourceAsset& heir = assets[left.front()];
      detail.heir = heir.key.empty() ? handle_of(heir) : heir.key;
      detail.command = import + map_flag(to_string(entry.guid), detail.heir);
      left.pop_front();
    }
    Diagnostic& warning = warnings.emplace_back(diagnose(detail));
    warning.severity = Severity::warning;
    if (!detail.heir.empty()) continue;
    warning.hint +=
        "; to give it to another, run: " + import + map_flag(to_string(entry.guid), "KEY");
  }
  return warnings;
}

Diagnostic refuse_retirements(const std::vector<Diagnostic>& retirements,
                              const ReconcileOptions& options) {
  IdRetired first = *retirements.front().detail_as<IdRetired>();
  first.command = command_so_far(options);
  for (const Diagnostic& retirement : retirements) {
    const IdRetired& each = *retirement.detail_as<IdRetired>();
    first.command += map_flag(to_string(each.guid), each.heir.empty() ? "none" : each.heir);
  }
  Diagnostic error = diagnose(first);
  const std::size_t others = retirements.size() - 1;
  error.message =
      fmt::format("'{}' is gone, and its ID {} would be retired{}", first.key,
                  to_string(first.guid), others == 0 ? "" : fmt::format(", with {} more", others));
  error.hint = "check that this is what you mean, and run: " + first.command;
  return error;
}

const Diagnostic* find_lost_materials(const Sidecar& stored, const Reconciled& result,
                                      const std::vector<Diagnostic>& warnings,
                                      const std::vector<Input>& inputs) {
  std::map<std::string_view, const Diagnostic*> undefined;
  const Diagnostic* no_library = nullptr;
  for (const Diagnostic& warning : warnings) {
    if (const auto* missing = warning.detail_as<MaterialMissing>()) {
      undefined[missing->material] = &warning;
    }
    if (warning.code == Code::material_library_missing) no_library = &warning;
  }
  // Without any library, the materials draw no warnings of their own.
  const bool none_defined = no_library != nullptr && !read_a_library(inputs);
  for (const AssetChange& change : result.changes) {
    if (change.kind != AssetKind::material) continue;
    if (change.change == Change::changed) {
      if (none_defined) return no_library;
      const auto found = undefined.find(result.sidecar.find(change.key)->name);
      if (found != undefined.end()) return no_library != nullptr ? no_library : found->second;
    } else if (change.change == Change::removed && none_defined &&
               !has_content(result.sidecar, stored.find(change.guid)->traits.content)) {
      // One that had default values already would be like those that are left.
      return no_library;
    }
  }
  return nullptr;
}

}  // namespace meshkiln
