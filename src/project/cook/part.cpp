#include <algorithm>

#include "core/guard.hpp"
#include "core/native_path.hpp"
#include "core/output_file.hpp"
#include "core/parallel.hpp"
#include "core/paths.hpp"
#include "core/platform/entries.hpp"
#include "core/share_memory.hpp"
#include "core/try.hpp"
#include "input/allowed_roots.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/load.hpp"
#include "meshkiln/project/parts.hpp"
#include "project/cook/depfile.hpp"
#include "project/cook/kiln.hpp"
#include "project/cook/places.hpp"
#include "project/output/catalog.hpp"
#include "project/output/last_good.hpp"
#include "project/output/ownership.hpp"
#include "project/output/profile_record.hpp"
#include "project/output/recovery.hpp"
#include "project/output/staleness.hpp"
#include "project/sources/imported_images.hpp"
#include "project/sources/open_project.hpp"

namespace meshkiln {
namespace {

Result<ProjectOptions> locate(const std::string& model, const PartOptions& options) {
  ProjectOptions found{.limits = options.limits,
                       .allowed_roots = options.allowed_roots,
                       .assimp = options.assimp,
                       .profile = options.profile};
  if (options.project.empty()) {
    MESHKILN_TRY(Surroundings around, find_project(model));
    found.root = std::move(around.root);
  } else {
    found.root = project_of_folder(from_native(options.project)).root;
  }
  const FileKind kind = DiskFileSystem().kind(model);
  if (kind == FileKind::missing) {
    return fail(Code::file_not_found, "there is no such file", {.file = model});
  }
  // The file itself may be a link, as in a build system's sandbox.
  found.named =
      join_paths(path_within(found.root, std::string(folder_of(model))), file_name_of(model));
  const std::string given =
      options.project.empty() ? "" : path_within(found.root, from_native(options.project));
  if (kind == FileKind::file && lies_in(found.named, given)) return found;
  return fail(InvalidArgument{"the model", "'" + model + "'", "a file within the project"});
}

/// A depfile replaces only a depfile, and takes no name that a project or a part gives a meaning.
Result<void> check_depfile(const std::string& path) {
  if (path.empty()) return {};
  const std::string_view name = file_name_of(path);
  const bool reserved = is_supported(to_native(path)) || name.ends_with(sidecar_suffix) ||
                        name == project_file_name || name == catalog_file_name;
  const DiskFileSystem disk;
  const bool is_file = disk.kind(path) == FileKind::file;
  const Result<Bytes> present = is_file && !reserved ? disk.read(path) : Bytes();
  if (reserved || !present || (!present->empty() && !is_depfile(as_text(present->span())))) {
    return fail(diagnose(
        Code::overwrite_refused,
        Description{.message = is_file ? "the depfile would replace a file that is not one"
                                       : "the depfile would be taken for a file of the project",
                    .hint = "give the depfile a name of its own, such as inputs.d"},
        {.file = path}));
  }
  if (!is_read_only(path)) return {};
  return fail(Code::file_read_only, "the depfile is read-only", {.file = path});
}

class PartCook {
 public:
  PartCook(Project& project, const PartOptions& options, cache::Cache* cache)
      : project_(project),
        is_image_(is_image_path(project.options.named)),
        model_(!project.excluded.empty() ? project.excluded.front()
               : is_image_               ? project.images.begin()->second
                                         : project.models.front()),
        options_(options),
        executor_(executor_or_default(options.executor)),
        output_(from_native(options.out), executor_),
        kiln_(project, output_, true, cache) {}

  Result<CookReport> run() {
    MESHKILN_CHECK(check_folder_is_its_own());
    const Claim claim = claim_of(project_);
    if (!project_.excluded.empty()) return leave_out(claim);
    // Without IDs it fails before it writes, for a better reason.
    if (model_.has_ids()) MESHKILN_CHECK(check_claim(output_, claim));
    recover_sidecars(project_, output_, executor_);
    CookReport report{.catalog = to_native(output_.on_disk(catalog_file_name))};
    CookedSource& result = report.sources.emplace_back(CookedSource{.source = model_.path});
    std::optional<Kiln::Product> product;
    const Receipt* receipt = current_receipt(project_, output_, model_, result);
    if (receipt == nullptr) {
      const auto attempt = [&](std::size_t /*only*/) {
        const Recorder recorder(project_.files);
        product = kiln_.cook({model_, recorder, executor_, false, is_image_}, result);
      };
      MESHKILN_CHECK(share_memory(options_.limits.memory_bytes, executor_, 1, attempt));
      if (!product) return with_recovery_hint(std::move(report));
      receipt = &product->receipt;
    }
    result.pack = receipt->pack_file();
    report.outside_inputs = outside_paths(project_.files, receipt->inputs.files, receipt->routes);

    std::vector<const Receipt*> receipts{receipt};
    if (is_image_) kiln_.count_texture(receipt->name, report);
    for (const std::string& name : receipt->inputs.textures) {
      receipts.push_back(kiln_.texture(name));
      kiln_.count_texture(name, report);
    }
    MESHKILN_CHECK(record_owner(output_, claim));
    MESHKILN_CHECK(publish(receipts));
    report.warnings = find_retired(output_, receipts);
    report.pruned = output_.prune(receipts);
    platform::remove_entry(output_.on_disk(excluded_file_name));
    return report;
  }

 private:
  /// A build system has a step for every model, and so this one has to succeed.
  [[nodiscard]] Result<CookReport> leave_out(const Claim& claim) const {
    MESHKILN_CHECK(check_claim(output_, claim));
    MESHKILN_CHECK(record_owner(output_, claim));
    std::string ids;
    for (const Guid& guid : model_.has_ids() ? model_.sidecar.all_guids() : std::vector<Guid>())
      ids.append(to_string(guid)).push_back('\n');
    MESHKILN_CHECK(output_.write(excluded_file_name, std::move(ids)));
    MESHKILN_CHECK(publish({}));
    return CookReport{.catalog = to_native(output_.on_disk(catalog_file_name)),
                      .pruned = output_.prune({}),
                      .excluded = {model_.path}};
  }

  /// Pruning would delete the packs of every other model.
  [[nodiscard]] Result<void> check_folder_is_its_own() const {
    for (const auto& item : output_.receipts()) {
      const CookInputs& inputs = item.second.inputs;
      const bool own = inputs.source == model_.path || inputs.guid == model_.sidecar.guid;
      if (own || (!is_image_ && !inputs.texture.empty())) continue;
      return fail(InvalidArgument{"the output folder", "one that holds " + inputs.source,
                                  "a folder for this model alone"});
    }
    return {};
  }

  /// A plain import would give new IDs to a model whose sidecar is lost.
  [[nodiscard]] CookReport with_recovery_hint(CookReport report) const {
    Diagnostic& error = *report.sources.front().error;
    const auto* missing = error.detail_as<MetaMissing>();
    if (missing == nullptr || !missing->outdated.empty()) return report;
    for (const Receipt* receipt : output_.published()) {
      if (receipt->inputs.source != missing->source) continue;
      error.hint = "restore it from version control, or recover its IDs with: meshkiln import " +
                   shell_word(project_.files.on_disk(model_.path)) + " --out " +
                   shell_word(output_.folder());
    }
    return report;
  }

  /// The catalog is written even if it is the same, since build systems go by its time.
  [[nodiscard]] Result<void> publish(const std::vector<const Receipt*>& receipts) const {
    const std::string catalog = output_.on_disk(catalog_file_name);
    std::vector<OutputFile> files{{catalog, {to_bytes(catalog_text(receipts))}}};
    if (!options_.depfile.empty()) {
      Depfile depfile(project_.files);
      // A project file that appears nearer to the model takes the place of its present one.
      std::string_view folder = model_.path;
      do {
        folder = folder_of(folder);
        depfile.add(join_paths(folder, project_file_name));
      } while (!folder.empty());
      const std::string out = path_within(project_.files.root(), output_.folder());
      for (const Receipt* receipt : receipts) depfile.add(*receipt, out);
      // An image that could not be cooked has no receipt, and yet its sidecar had a say.
      for (const auto& image : project_.images) {
        depfile.add(sidecar_path(image.first));
        depfile.add(join_paths(project_.defaults.of(image.first).folder, project_file_name));
      }
      depfile.link_odd_paths(from_native(options_.out));
      files.push_back({from_native(options_.depfile), {to_bytes(depfile.rules_for(catalog))}});
    }
    MESHKILN_CHECK(record_profile(output_, options_.profile));
    return write_files(files);
  }

  Project& project_;
  bool is_image_;
  Source& model_;
  const PartOptions& options_;
  const Executor& executor_;
  Output output_;
  Kiln kiln_;
};

Result<CookReport> cook_alone(const std::string& model, const PartOptions& options) {
  if (model.empty()) return fail(Code::empty_path, "the model's path is empty");
  if (options.out.empty()) {
    return fail(InvalidArgument{"the output folder", "left out", "named when one model is cooked"});
  }
  MESHKILN_CHECK(check_depfile(from_native(options.depfile)));
  MESHKILN_TRY(const auto cache, cache::Cache::open(options.cache, options.limits));
  MESHKILN_TRY(const ProjectOptions place, locate(model, options));
  MESHKILN_TRY(const CookPlaces places,
               places_of(to_native(place.root.empty() ? "." : place.root), options.out));
  MESHKILN_TRY(const std::unique_ptr<Project> project, open_one_model(place));
  MESHKILN_TRY(const platform::FolderLock lock, claim_output(places.out, {}));
  MESHKILN_TRY(CookReport report, PartCook(*project, options, cache.get()).run());
  if (cache) cache->add_warning(report.warnings);
  return report;
}

}  // namespace

Result<CookReport> cook_part(const std::filesystem::path& model, const PartOptions& options) {
  return guarded([&] { return cook_alone(from_native(model), options); });
}

}  // namespace meshkiln
