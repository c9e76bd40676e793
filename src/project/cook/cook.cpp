#include "meshkiln/project/cook.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "core/guard.hpp"
#include "core/native_path.hpp"
#include "core/parallel.hpp"
#include "core/paths.hpp"
#include "core/share_memory.hpp"
#include "core/try.hpp"
#include "project/cook/kiln.hpp"
#include "project/cook/places.hpp"
#include "project/output/catalog.hpp"
#include "project/output/last_good.hpp"
#include "project/output/ownership.hpp"
#include "project/output/profile_record.hpp"
#include "project/output/recovery.hpp"
#include "project/output/staleness.hpp"
#include "project/sources/bridged.hpp"
#include "project/sources/imported_images.hpp"
#include "project/sources/open_project.hpp"
#include "project/sources/orphans.hpp"
#include "project/sources/sidecar_update.hpp"

namespace meshkiln {
namespace {

constexpr std::size_t checks_per_task = 16;

/// One model's or imported image's way through a cook.
struct Work {
  Source* model = nullptr;
  /// Other threads may then change its sidecar, under the project's lock for images.
  bool is_image = false;
  /// What the catalog will name for it.
  const Receipt* receipt = nullptr;
  std::unique_ptr<Receipt> cooked{};
  std::vector<std::string> outside_inputs{};
};

/// Leaves out a receipt whose IDs another has taken over as aliases.
void drop_superseded(std::vector<const Receipt*>& receipts) {
  std::set<Guid> aliases;
  for (const Receipt* receipt : receipts) {
    for (const auto& alias : receipt->aliases) aliases.insert(alias.first);
  }
  std::erase_if(receipts, [&](const Receipt* r) { return aliases.contains(r->inputs.guid); });
}

class Cook {
 public:
  Cook(Project& project, const CookPlaces& places, const CookOptions& options, cache::Cache* cache)
      : project_(project),
        place_(places.project),
        options_(options),
        executor_(executor_or_default(options.executor)),
        output_(places.out, executor_),
        kiln_(project, output_, options.frozen, cache) {
    admit_published_strays(project, output_);
    for (Source& model : project.models) {
      if (place_.covers(model.path)) work_.push_back({&model});
    }
  }

  Result<CookReport> run() {
    output_.load_stamps(project_.files.stamps());
    const Claim claim = make_claim();
    MESHKILN_CHECK(check_claim(output_, claim));
    MESHKILN_CHECK(record_owner(output_, claim));
    recover_sidecars(project_, output_, executor_);
    for (Source* image : imported_images(project_, place_)) work_.push_back({image, true});
    report_.catalog = to_native(output_.on_disk(catalog_file_name));
    report_.sources.resize(work_.size());
    parallel_ranges(executor_, work_.size(), checks_per_task, [&](std::size_t i, std::size_t end) {
      for (; i < end; ++i) check(i);
    });
    MESHKILN_CHECK(cook_stale());

    LastGood last_good = find_last_good(project_, place_, output_);
    const std::vector<const Receipt*> receipts = gather_receipts(last_good);
    MESHKILN_CHECK(output_.write(catalog_file_name, catalog_text(receipts)));
    MESHKILN_CHECK(record_profile(output_, options_.profile));
    report_.pruned = output_.prune(receipts);
    output_.save_stamps(project_.files.stamps());
    MESHKILN_CHECK(keep_sidecars(project_, output_));
    finish_sources(std::move(last_good.refused));
    report_.excluded = excluded_in(project_, place_);
    add_warnings(receipts);
    return std::move(report_);
  }

 private:
  [[nodiscard]] Claim make_claim() const {
    Claim claim = claim_of(project_);
    // Packs in a folder that cannot be listed are kept, and that is the fault to report.
    if (work_.empty() && project_.unlisted.empty() && excluded_in(project_, place_).empty() &&
        imported_images(project_, place_).empty()) {
      const std::string folder = project_.files.on_disk(place_.within);
      claim.empty = "there is no model in " + (folder.empty() ? "this folder" : folder);
      claim.empty_hint = "check the path, and that its drive is mounted";
    }
    return claim;
  }

  /// Finds the model a receipt that stands, or the reason why none does.
  void check(std::size_t i) {
    Source& source = *work_[i].model;
    CookedSource& result = report_.sources[i];
    result.source = source.path;
    const Receipt* receipt = current_receipt(project_, output_, source, result);
    if (receipt == nullptr) return;
    work_[i].receipt = receipt;
    work_[i].outside_inputs = outside_paths(project_.files, receipt->inputs.files, receipt->routes);
    if (!work_[i].is_image) record_place(source);
  }

  [[nodiscard]] bool has_moved(const Source& source) const {
    if (!source.has_ids()) return false;
    const std::vector<const Receipt*> receipts = output_.receipts_of(source.sidecar.guid);
    return !receipts.empty() && receipts.back()->inputs.source != source.path;
  }

  /// After a frozen cook of a moved model, its sidecar still names the old path, and a copy made
  /// there would pass for the original. If this fails, the next cook tries again.
  void record_place(Source& source) const {
    const std::string& recorded = source.sidecar.path;
    if (options_.frozen || recorded.empty() || is_same_place(recorded, source.path)) return;
    static_cast<void>(
        commit_sidecar(project_, source, {.sidecar = source.sidecar}, ImportMode::write));
  }

  Result<void> cook_stale() {
    // The largest first, so that none is left to finish alone.
    std::vector<std::pair<std::uint64_t, std::size_t>> stale;
    for (std::size_t i = 0; i < work_.size(); ++i) {
      if (work_[i].receipt != nullptr) continue;
      const auto stamp = platform::stamp_of(project_.files.on_disk(work_[i].model->path));
      stale.emplace_back(stamp ? ~stamp->size : 0, i);
    }
    std::ranges::sort(stale);
    std::mutex mutex;
    std::size_t done = 0;
    const auto attempt = [&](std::size_t n) {
      cook_one(stale[n].second, stale.size() == 1 ? executor_ : serial_executor());
    };
    const auto finish = [&](std::size_t n) -> Result<void> {
      const std::size_t i = stale[n].second;
      const std::scoped_lock lock(mutex);
      if (!options_.progress || options_.progress(report_.sources[i], ++done, stale.size()))
        return {};
      return fail(Code::cancelled, "the cook was cancelled");
    };
    return share_memory(options_.limits.memory_bytes, executor_, stale.size(), attempt, finish);
  }

  void cook_one(std::size_t i, const Executor& executor) {
    CookedSource& result = report_.sources[i];
    Work& work = work_[i];
    Source& source = *work.model;
    const Recorder recorder(project_.files);
    auto product = kiln_.cook(
        {source, recorder, executor, !work.is_image && has_moved(source), work.is_image}, result);
    const std::vector<Input> inputs = product ? product->receipt.inputs.files : recorder.inputs();
    work.outside_inputs = outside_paths(project_.files, inputs, routes_of(project_, inputs));
    if (!product) return;
    if (product->outcome == CookOutcome::cached && !work.is_image) record_place(source);
    work.cooked = std::make_unique<Receipt>(std::move(product->receipt));
    work.receipt = work.cooked.get();
    result.pack = receipt_pack(work);
  }

  static std::string receipt_pack(const Work& work) {
    return work.receipt != nullptr ? work.receipt->pack_file() : "";
  }

  /// The models' receipts, and one for each texture that they use. A model that has failed or is
  /// not being cooked keeps its last one, whose version of a texture gives way to a newer one.
  std::vector<const Receipt*> gather_receipts(const LastGood& last_good) {
    std::vector<const Receipt*> receipts = last_good.unseen;
    std::vector<const Receipt*> fresh;
    auto work = work_.begin();
    for (std::size_t i = 0; i < project_.models.size(); ++i) {
      const bool covered = work != work_.end() && work->model == &project_.models[i];
      const Receipt* last = last_good.of_models[i];
      if (covered && work->receipt != nullptr) {
        fresh.push_back(work->receipt);
      } else if (last != nullptr) {
        receipts.push_back(last);
        if (covered) work->receipt = last;
      }
      if (covered) ++work;
    }
    receipts.insert(receipts.end(), fresh.begin(), fresh.end());
    drop_superseded(receipts);
    for (const auto& item : gather_textures(receipts)) {
      for (const Receipt* texture : item.second) {
        receipts.push_back(texture);
        kiln_.count_texture(texture->name, report_);
      }
    }
    return receipts;
  }

  /// Those of the models and of imported images, by GUID, with one for each cutoff. A later
  /// version replaces an earlier one.
  std::map<Guid, std::vector<const Receipt*>> gather_textures(
      const std::vector<const Receipt*>& models) {
    std::map<Guid, std::vector<const Receipt*>> textures;
    const auto add = [&](const Receipt* texture) {
      if (texture == nullptr || texture->assets.empty()) return;
      std::vector<const Receipt*>& known = textures[texture->assets[0].guid];
      std::erase_if(known, [&](const Receipt* other) {
        return !differ_only_in_cutoff(other->inputs, texture->inputs);
      });
      known.push_back(texture);
    };
    std::set<std::string> cooked;
    for (const Work& work : work_) {
      if (work.is_image && work.receipt != nullptr) cooked.insert(work.model->path);
    }
    const std::vector<const Receipt*> kept = last_good_images(project_, output_, cooked);
    std::ranges::for_each(kept, add);
    for (const Receipt* model : models) {
      for (const std::string& name : model->inputs.textures) add(kiln_.texture(name));
    }
    for (Work& work : work_) {
      if (!work.is_image) continue;
      add(work.receipt);
      if (work.receipt != nullptr) continue;
      const auto last = std::ranges::find_if(
          kept, [&](const Receipt* receipt) { return receipt->inputs.source == work.model->path; });
      if (last != kept.end()) work.receipt = *last;
    }
    return textures;
  }

  void finish_sources(std::vector<CookedSource> refused) {
    std::set<std::string> outside;
    for (std::size_t i = 0; i < work_.size(); ++i) {
      report_.sources[i].pack = receipt_pack(work_[i]);
      outside.insert(work_[i].outside_inputs.begin(), work_[i].outside_inputs.end());
    }
    report_.outside_inputs.assign(outside.begin(), outside.end());
    for (const UnlistedFolder& folder : project_.unlisted) {
      if (!place_.overlaps(folder.path)) continue;
      refused.push_back({.source = folder.path,
                         .outcome = CookOutcome::failed,
                         .reason = "it cannot be listed; its models keep their last packs",
                         .error = folder.error});
    }
    report_.sources.insert(report_.sources.end(), refused.begin(), refused.end());
    std::ranges::stable_sort(report_.sources, {}, &CookedSource::source);
  }

  void add_warnings(const std::vector<const Receipt*>& receipts) {
    report_.warnings = find_retired(project_, output_, receipts, report_.sources);
    warn_of_orphans(project_, place_, report_.warnings);
    explain_strays(project_, place_, report_.warnings);
    for (Diagnostic& warning : find_dangling(receipts)) {
      report_.warnings.push_back(project_.files.located(std::move(warning), {}));
    }
    const std::string stray = join_paths(place_.within, default_output_name);
    if (options_.out.empty() && !place_.within.empty() &&
        project_.files.kind(stray) == FileKind::folder) {
      Diagnostic warning = diagnose(
          Code::not_cooked,
          Description{
              .message = "this output is not updated, since its folder is part of a project",
              .hint = "delete it, and load " + from_native(report_.catalog)},
          {.file = project_.files.on_disk(stray)});
      warning.severity = Severity::warning;
      report_.warnings.push_back(std::move(warning));
    }
  }

  Project& project_;
  const Surroundings& place_;
  const CookOptions& options_;
  const Executor& executor_;
  Output output_;
  Kiln kiln_;
  std::vector<Work> work_;
  CookReport report_;
};

Result<CookReport> cook_project(const std::filesystem::path& folder, const CookOptions& options) {
  using platform::LockMode;
  MESHKILN_TRY(const CookPlaces places, places_of(folder, options.out, options.profile));
  MESHKILN_TRY(const auto cache, cache::Cache::open(options.cache, options.limits));
  const platform::FolderLock project_lock = platform::lock_folder(
      places.project.root, options.frozen ? LockMode::shared : LockMode::exclusive,
      options.on_wait);
  MESHKILN_TRY(const std::unique_ptr<Project> project,
               open_project({.root = places.project.root,
                             .scan = places.scan,
                             .limits = options.limits,
                             .allowed_roots = options.allowed_roots,
                             .assimp = options.assimp,
                             .profile = options.profile},
                            executor_or_default(options.executor)));
  if (!options.frozen && project_lock) remove_temporaries(*project);
  if (options.out.empty())
    recover_from_other_profile(*project, places.out, executor_or_default(options.executor));

  MESHKILN_TRY(const platform::FolderLock output_lock, claim_output(places.out, options.on_wait));
  MESHKILN_TRY(CookReport report, Cook(*project, places, options, cache.get()).run());
  if (cache) cache->add_warning(report.warnings);
  return report;
}

}  // namespace

std::string_view name_of(CookOutcome outcome) {
  constexpr std::array<std::string_view, 4> names{"current", "cooked", "cached", "failed"};
  return names[static_cast<std::size_t>(outcome)];
}

std::size_t CookReport::count(CookOutcome outcome) const {
  return static_cast<std::size_t>(std::ranges::count(sources, outcome, &CookedSource::outcome));
}

const Diagnostic* CookReport::first_error() const {
  const auto failed = std::ranges::find(sources, CookOutcome::failed, &CookedSource::outcome);
  return failed != sources.end() ? &*failed->error : nullptr;
}

std::map<Code, std::size_t> CookReport::standing_warnings() const {
  std::map<Code, std::size_t> counts;
  const auto count_all = [&](const std::vector<Diagnostic>& list) {
    for (const Diagnostic& warning : list) ++counts[warning.code];
  };
  for (const CookedSource& source : sources) count_all(source.warnings);
  count_all(warnings);
  for (const Code once : {Code::id_retired, Code::ids_recovered, Code::cache_unavailable})
    counts.erase(once);
  return counts;
}

Result<CookReport> cook(const std::filesystem::path& project, const CookOptions& options) {
  return guarded([&] { return cook_project(project, options); });
}

}  // namespace meshkiln
