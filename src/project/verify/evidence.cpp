#include "project/verify/evidence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/native_path.hpp"
#include "core/parallel.hpp"
#include "core/paths.hpp"
#include "core/platform/files.hpp"
#include "core/platform/mapping.hpp"
#include "core/try.hpp"
#include "meshkiln/runtime/details.hpp"
#include "meshkiln/runtime/pack.hpp"
#include "project/output/profile_record.hpp"
#include "project/output/staleness.hpp"
#include "project/sources/imported_images.hpp"
#include "project/sources/open_project.hpp"

namespace meshkiln {
namespace {

/// Empty if only a catalog was named.
Result<std::optional<Surroundings>> place_of(const LookupOptions& options) {
  if (!options.project.empty()) return project_of_folder(from_native(options.project));
  if (!options.catalog.empty()) return std::nullopt;
  MESHKILN_TRY(Surroundings around, find_project("."));
  if (around.marked) return Surroundings{.root = around.root, .is_folder = true};
  return fail(
      diagnose(Code::file_not_found,
               Description{.message = "the current folder is in no cooked project",
                           .hint = "name one with --project, or its catalog with --catalog"},
               {}));
}

/// The project's output. If only profiles have been cooked and none is named, the latest of those.
std::string output_in(const std::string& root, const std::string& profile) {
  const std::string named = default_output(root, profile);
  if (!profile.empty() || platform::stamp_of(join_paths(named, catalog_file_name))) return named;
  const std::string latest = latest_default_output(root);
  return latest.empty() ? named : latest;
}

Result<std::map<Guid, PackedAsset>> read_contents(const runtime::Pack& pack) {
  constexpr std::size_t most_resident = std::size_t{16} << 20;
  std::size_t unreleased = 0;
  std::map<Guid, PackedAsset> contents;
  for (const runtime::PackEntry& entry : pack.assets()) {
    MESHKILN_CHECK(pack.verify(entry));
    // Reading maps pages around the asset too, so it is the whole pack that is released.
    if ((unreleased += entry.data.size()) > most_resident) {
      platform::release_pages(pack.bytes());
      unreleased = 0;
    }
    contents[entry.guid] = {
        entry.guid, entry.kind, std::string(entry.key), {entry.refs.begin(), entry.refs.end()}};
  }
  return contents;
}

}  // namespace

Result<Evidence> Evidence::gather(const LookupOptions& options) {
  const Executor& executor = executor_or_default(options.executor);
  MESHKILN_TRY(const std::optional<Surroundings> place, place_of(options));
  const std::string catalog =
      options.catalog.empty()
          ? join_paths(output_in(place->root, options.profile), catalog_file_name)
          : from_native(options.catalog);
  const std::string folder(folder_of(catalog));

  Evidence evidence;
  evidence.lock_ = platform::lock_folder(folder, platform::LockMode::shared, options.on_wait);
  if (place) {
    evidence.place_ = *place;
    MESHKILN_TRY(
        evidence.project_,
        open_project({.root = place->root,
                      .scan = {.skip = path_within(place->root, folder)},
                      .knows_roots = false,
                      .profile = options.profile.empty() ? profile_of(folder) : options.profile},
                     executor));
    const Project& project = *evidence.project_;
    for (const Source& model : project.models) {
      if (model.has_ids()) evidence.models_[model.sidecar.guid] = &model;
    }
    // A folder that holds only cooked output says nothing of the sources.
    const bool has_images = std::ranges::any_of(
        project.images, [&](const auto& image) { return is_imported(project, image.second); });
    if (project.models.empty() && !has_images && project.orphans.empty() &&
        project.unlisted.empty() && project.excluded.empty())
      evidence.project_.reset();
  }
  Result<std::vector<CatalogPack>> packs = read_catalog(catalog);
  const bool never_cooked =
      !packs && packs.error().code == Code::file_not_found && evidence.project_;
  if (!packs && !never_cooked) {
    packs.error().hint = DiskFileSystem().kind(catalog) == FileKind::folder
                             ? "name a bundle or a catalog.json, or a project with --project"
                             : "run meshkiln cook, or name the catalog with --catalog";
    return fail(std::move(packs.error()));
  }
  if (packs) evidence.packs_ = std::move(*packs);
  evidence.output_ = std::make_unique<Output>(folder, executor);
  return evidence;
}

const Receipt* Evidence::receipt_of(const CatalogPack& pack) const {
  if (!pack.receipt.ends_with(receipt_suffix)) return nullptr;
  return output_->find(pack.receipt.substr(0, pack.receipt.size() - receipt_suffix.size()));
}

Location Evidence::location_of(const std::string& source) const {
  return {.file = project_ ? project_->files.on_disk(source) : source};
}

std::optional<Source> Evidence::source_of(const Receipt& receipt) const {
  const CookInputs& inputs = receipt.inputs;
  if (!inputs.texture.empty()) return project_->copy_of_image(inputs.source);
  if (const auto found = models_.find(inputs.guid); found != models_.end()) return *found->second;
  const auto found = std::ranges::lower_bound(project_->models, inputs.source, {}, &Source::path);
  if (found != project_->models.end() && found->path == inputs.source) return *found;
  return std::nullopt;
}

void Evidence::judge_cook(const CatalogPack& pack, PackVerdict& verdict) const {
  const auto object = [&](CookState state, std::string message, std::string hint = {}) {
    verdict.cook = state;
    verdict.problems.push_back(diagnose(
        Code::not_cooked, Description{.message = std::move(message), .hint = std::move(hint)},
        location_of(pack.source)));
  };
  if (!project_) {
    return object(CookState::unknown, "without the sources, nothing shows that it is current",
                  "name the project with --project");
  }
  const Receipt* receipt = receipt_of(pack);
  if (receipt == nullptr) return object(CookState::unknown, "its receipt is missing or damaged");
  if (project_->hides(pack.source))
    return object(CookState::unknown, "its folder cannot be listed",
                  "check the folder's permissions");
  const std::optional<Source> source = source_of(*receipt);
  if (!source && project_->defaults.exclude(pack.source))
    return object(CookState::stale, "its pack is stale: the source is excluded");
  const std::string reason = source
                                 ? why_stale(*project_, *output_, *source, *receipt, PackCheck::no)
                                 : "the source is gone";
  if (!reason.empty()) return object(CookState::stale, "its pack is stale: " + reason);
  verdict.cook = CookState::current;
}

void Evidence::judge_pack(const CatalogPack& pack, PackVerdict& verdict) const {
  const Location where{.file = output_->on_disk(pack.pack)};
  const Result<Bytes> bytes = platform::read_file(where.file, true);
  if (!bytes) {
    const bool missing = bytes.error().code == Code::file_not_found;
    const Guid first = pack.assets.empty() ? Guid{} : pack.assets[0].guid;
    verdict.problems.push_back(missing ? diagnose(runtime::PackMissing{first, pack.source}, where)
                                       : bytes.error());
    return;
  }
  const Receipt* receipt = receipt_of(pack);
  const Digest digest = digest_of_pieces({&*bytes, 1});
  const bool agrees = digest == pack.digest && (receipt == nullptr || digest == receipt->digest);
  if (agrees) verdict.package = CheckState::passed;

  const Result<runtime::Pack> opened = runtime::Pack::open(*bytes, where.file);
  auto contents = opened.and_then(read_contents);
  if (!contents) return verdict.problems.push_back(std::move(contents.error()));
  if (!agrees) {
    verdict.problems.push_back(
        diagnose(runtime::PackDamaged{"its digest is not the recorded one"}, where));
  }
  if (judge_shared(*opened, pack, verdict)) verdict.contents = std::move(*contents);
}

bool Evidence::judge_shared(const runtime::Pack& opened, const CatalogPack& pack,
                            PackVerdict& verdict) const {
  bool sound = true;
  std::set<ContentId> seen;
  for (const runtime::PackEntry& entry : opened.assets()) {
    if (!entry.shared || !seen.insert(entry.content).second) continue;
    Result<void> checked = check_shared_pack(output_->folder(), entry.content, *passed_);
    if (checked) continue;
    Diagnostic& problem = checked.error();
    if (problem.code == Code::file_not_found) {
      problem = diagnose(runtime::PackMissing{entry.guid, pack.source}, problem.where);
      problem.message = "the shared pack is not there";
    }
    problem.message += fmt::format(", and {} needs it for '{}'", pack.source, entry.key);
    verdict.problems.push_back(std::move(problem));
    verdict.package = CheckState::failed;
    sound = false;
  }
  return sound;
}

PackVerdict Evidence::examine(const CatalogPack& pack) const {
  PackVerdict verdict;
  judge_pack(pack, verdict);
  // A cook trusts a pack whose size and times are as it left them.
  for (Diagnostic& problem : verdict.problems) {
    if (problem.code == Code::pack_damaged) problem.hint = "delete it, and cook the project again";
  }
  judge_cook(pack, verdict);
  return verdict;
}

}  // namespace meshkiln
