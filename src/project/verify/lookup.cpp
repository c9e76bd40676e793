#include "meshkiln/project/lookup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/guard.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"
#include "meshkiln/runtime/details.hpp"
#include "project/sources/imported_images.hpp"
#include "project/sources/references.hpp"
#include "project/sources/sidecar_update.hpp"
#include "project/verify/evidence.hpp"
#include "project/verify/in_bundle.hpp"

namespace meshkiln {
namespace {

constexpr std::size_t no_pack = SIZE_MAX;

class Inquiry {
 public:
  Inquiry(Evidence evidence, const Executor& executor)
      : evidence_(std::move(evidence)), executor_(executor), verdicts_(evidence_.packs().size()) {
    for (std::size_t i = 0; i < verdicts_.size(); ++i) add_pack(i);
    if (const Project* project = evidence_.project()) {
      for (const Source& model : project->models) add_sidecar(model);
      for (const auto& image : project->images) add_sidecar(image.second);
    }
  }

  Result<Lookup> lookup(const Guid& asked) {
    const Guid guid = resolve_alias(aliases_, asked);
    const auto leads_to_it = [&](const Guid& ref) { return resolve_alias(aliases_, ref) == guid; };
    MESHKILN_CHECK(require(guid));
    Lookup result{.asset = status_of(guid), .problems = take_problems()};
    for (std::size_t i = 0; i < verdicts_.size(); ++i) {
      const CatalogPack& pack = evidence_.packs()[i];
      for (const PackedAsset& asset : assets_with_refs(i)) {
        if (std::ranges::none_of(asset.refs, leads_to_it)) continue;
        result.referrers.push_back({asset.guid, asset.kind, asset.key, pack.source});
      }
    }
    return result;
  }

  Result<Verification> verify(const Guid& asked) {
    const Guid guid = resolve_alias(aliases_, asked);
    MESHKILN_CHECK(require(guid));
    Verification result;
    std::set<Guid> seen{guid};
    for (std::vector<Guid> queue{guid}; result.assets.size() < queue.size();) {
      result.assets.push_back(status_of(queue[result.assets.size()]));
      for (const Guid& named : result.assets.back().refs) {
        const Guid ref = resolve_alias(aliases_, named);
        if (is_cooked(ref) && seen.insert(ref).second) queue.push_back(ref);
      }
    }
    return finish(std::move(result));
  }

  Result<Verification> verify_all() {
    parallel_for(executor_, verdicts_.size(),
                 [&](std::size_t i) { verdicts_[i] = evidence_.examine(evidence_.packs()[i]); });
    Verification result;
    for (std::size_t i = 0; i < verdicts_.size(); ++i) {
      static_cast<void>(reported_verdict(i));
      for (const PackedAsset& asset : evidence_.packs()[i].assets) {
        result.assets.push_back(status_of(asset.guid));
      }
    }
    if (const Project* project = evidence_.project()) {
      for (const UnlistedFolder& folder : project->unlisted) {
        if (evidence_.place().overlaps(folder.path)) problems_.push_back(folder.error);
      }
      for (const Source& model : project->models) {
        if (evidence_.place().covers(model.path)) add_uncooked(*project, model, result);
      }
      for (const auto& image : project->images) add_uncooked_image(*project, image.second, result);
    }
    return finish(std::move(result));
  }

 private:
  struct Known {
    AssetName name{};
    std::size_t pack = no_pack;
  };

  void add_pack(std::size_t i) {
    const CatalogPack& pack = evidence_.packs()[i];
    for (const PackedAsset& asset : pack.assets) {
      known_[asset.guid] = {{asset.guid, asset.kind, asset.key, pack.source}, i};
    }
    aliases_.insert(pack.aliases.begin(), pack.aliases.end());
    if (const Receipt* receipt = evidence_.receipt_of(pack)) {
      known_[receipt->inputs.guid] = {{.guid = receipt->inputs.guid, .source = pack.source}, i};
    }
  }

  /// A sidecar is newer than the catalog, so its key and source stand.
  void add_sidecar(const Source& source) {
    if (!source.has_ids()) return;
    // Until the next cook, the catalog may still list an alias as an asset.
    for (const auto& alias : source.sidecar.aliases) {
      if (!is_cooked(alias.first)) aliases_.insert(alias);
    }
    known_[source.sidecar.guid].name = {.guid = source.sidecar.guid, .source = source.path};
    for (const Entry& entry : source.sidecar.assets) {
      known_[entry.guid].name = {entry.guid, entry.kind, entry.key, source.path};
    }
  }

  void add_uncooked(const Project& project, const Source& model, Verification& result) {
    if (const Result<void> sound = check_own_sidecar(model); !sound) {
      problems_.push_back(project.files.located(sound.error(), model.path));
    }
    if (!model.has_ids()) return;
    for (const Entry& entry : model.sidecar.assets) {
      if (!is_cooked(entry.guid)) result.assets.push_back(status_of(entry.guid));
    }
  }

  void add_uncooked_image(const Project& project, const Source& image, Verification& result) {
    if (!evidence_.place().covers(image.path) || !is_imported(project, image)) return;
    const Result<TextureUse> use =
        check_own_sidecar(image).and_then([&] { return use_of_image(project, image); });
    if (!use) return problems_.push_back(project.files.located(use.error(), image.path));
    const Entry* entry = image.sidecar.find(texture_key(*use));
    if (entry == nullptr) {
      problems_.push_back(diagnose(Code::not_cooked, "it has not been cooked for its use",
                                   evidence_.location_of(image.path)));
    } else if (!is_cooked(entry->guid)) {
      result.assets.push_back(status_of(entry->guid));
    }
  }

  [[nodiscard]] bool is_cooked(const Guid& guid) const {
    const auto found = known_.find(guid);
    return found != known_.end() && found->second.pack != no_pack;
  }

  [[nodiscard]] Result<void> require(const Guid& guid) const {
    if (known_.contains(guid)) return {};
    Diagnostic error = diagnose(runtime::UnknownGuid{guid});
    const Project* project = evidence_.project();
    if (project == nullptr) return fail(std::move(error));
    for (const Source& model : project->models) {
      const auto entry = std::ranges::find(model.sidecar.removed, guid, &Entry::guid);
      if (entry == model.sidecar.removed.end()) continue;
      error.message += fmt::format(": it was '{}', which has been removed", entry->key);
      error.where = evidence_.location_of(model.path);
    }
    for (const Source& model : project->excluded) {
      if (!model.has_ids() || std::ranges::count(model.sidecar.all_guids(), guid) == 0) continue;
      error.message += ": its source is excluded";
      error.where = evidence_.location_of(model.path);
      error.hint = R"(take it out of the setting "exclude", and cook the project)";
    }
    for (const Source& orphan : project->orphans) {
      const Entry* entry = orphan.sidecar.find(guid);
      if (entry == nullptr) continue;
      error.message += fmt::format(": it was '{}', whose source is gone", entry->key);
      error.where = evidence_.location_of(orphan.path);
    }
    return fail(std::move(error));
  }

  /// From the receipt, or from the pack where only that was shipped.
  std::vector<PackedAsset> assets_with_refs(std::size_t pack) const {
    if (const Receipt* receipt = evidence_.receipt_of(evidence_.packs()[pack]))
      return receipt->assets;
    std::vector<PackedAsset> assets;
    const PackVerdict verdict = evidence_.examine(evidence_.packs()[pack]);
    if (!verdict.contents) return assets;
    for (const auto& item : *verdict.contents) assets.push_back(item.second);
    return assets;
  }

  const PackVerdict& reported_verdict(std::size_t pack) {
    std::optional<PackVerdict>& verdict = verdicts_[pack];
    if (!verdict) verdict = evidence_.examine(evidence_.packs()[pack]);
    for (Diagnostic& problem : std::exchange(verdict->problems, {})) {
      problems_.push_back(std::move(problem));
    }
    return *verdict;
  }

  /// A source's refs are its assets.
  void judge_artifact(const PackVerdict& verdict, const CatalogPack& pack, AssetStatus& status) {
    status.artifact = CheckState::failed;
    if (!verdict.contents) return;
    const Location where = evidence_.location_of(status.source);
    const auto packed = verdict.contents->find(status.guid);
    if (!status.kind) {
      for (const PackedAsset& asset : pack.assets) status.refs.push_back(asset.guid);
    } else if (packed != verdict.contents->end() && packed->second.kind == *status.kind) {
      status.refs = packed->second.refs;
    } else {
      return problems_.push_back(diagnose(
          runtime::PackDamaged{fmt::format("it lacks '{}'", status.key), status.guid}, where));
    }
    status.artifact = CheckState::passed;
    for (const Guid& ref : status.refs) {
      std::optional<Diagnostic> problem = judge_ref(status, resolve_alias(aliases_, ref));
      if (!problem) continue;
      status.artifact = CheckState::failed;
      problem->where = where;
      problems_.push_back(std::move(*problem));
    }
  }

  [[nodiscard]] std::optional<Diagnostic> judge_ref(const AssetName& from, const Guid& ref) const {
    if (!from.kind) return std::nullopt;
    const std::optional<AssetKind> to = is_cooked(ref) ? known_.at(ref).name.kind : std::nullopt;
    if (!to) return diagnose(DanglingReference{from.key, ref});
    return misdirected(*from.kind, from.key, ref, *to);
  }

  AssetStatus status_of(const Guid& guid) {
    const Known& known = known_.at(guid);
    AssetStatus status{known.name};
    if (known.pack == no_pack) {
      if (uncooked_sources_.insert(status.source).second) {
        const std::string example = status.kind ? ": the catalog lacks '" + status.key + "'" : "";
        problems_.push_back(diagnose(Code::not_cooked, "it has not been cooked" + example,
                                     evidence_.location_of(status.source)));
      }
      return status;
    }
    const CatalogPack& pack = evidence_.packs()[known.pack];
    const PackVerdict& verdict = reported_verdict(known.pack);
    status.pack = pack.pack;
    status.cook = verdict.cook;
    status.package = verdict.package;
    judge_artifact(verdict, pack, status);
    return status;
  }

  /// A plain cook would leave the output of a profile as it is, so hints name that.
  std::vector<Diagnostic> take_problems() {
    const Project* project = evidence_.project();
    if (project == nullptr || project->options.profile.empty()) return std::move(problems_);
    for (Diagnostic& problem : problems_) {
      if (problem.hint.ends_with("meshkiln cook"))
        problem.hint.append(" --profile ").append(project->options.profile);
    }
    return std::move(problems_);
  }

  Verification finish(Verification result) {
    result.packs = static_cast<std::size_t>(
        std::ranges::count_if(verdicts_, [](const auto& verdict) { return verdict.has_value(); }));
    result.problems = take_problems();
    return result;
  }

  Evidence evidence_;
  const Executor& executor_;
  std::vector<std::optional<PackVerdict>> verdicts_;
  std::map<Guid, Known> known_;
  Aliases aliases_;
  std::set<std::string> uncooked_sources_;
  std::vector<Diagnostic> problems_;
};

template <class Ask>
auto inquire(const LookupOptions& options, const Ask& ask) {
  return guarded([&]() -> decltype(ask(std::declval<Inquiry&>())) {
    MESHKILN_TRY(Evidence evidence, Evidence::gather(options));
    Inquiry inquiry(std::move(evidence), executor_or_default(options.executor));
    return ask(inquiry);
  });
}

}  // namespace

std::string_view name_of(CookState state) {
  constexpr std::array<std::string_view, 4> names{"notCooked", "ready/current", "ready/stale",
                                                  "unknown"};
  return names[static_cast<std::size_t>(state)];
}

std::string_view name_of(CheckState state) {
  constexpr std::array<std::string_view, 3> names{"notChecked", "passed", "failed"};
  return names[static_cast<std::size_t>(state)];
}

Result<Lookup> lookup(const Guid& guid, const LookupOptions& options) {
  if (names_bundle(options)) return look_in_bundle(options, guid);
  return inquire(options, [&](Inquiry& inquiry) { return inquiry.lookup(guid); });
}

Result<Verification> verify(const LookupOptions& options) {
  if (names_bundle(options)) return verify_bundle(options, std::nullopt);
  return inquire(options, [](Inquiry& inquiry) { return inquiry.verify_all(); });
}

Result<Verification> verify(const Guid& guid, const LookupOptions& options) {
  if (names_bundle(options)) return verify_bundle(options, guid);
  return inquire(options, [&](Inquiry& inquiry) { return inquiry.verify(guid); });
}

}  // namespace meshkiln
