#include "project/cook/kiln.hpp"

#include <algorithm>

#include "core/budget.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "project/pack/alpha_cutoffs.hpp"
#include "project/sources/imported_images.hpp"
#include "project/sources/material_settings.hpp"

namespace meshkiln {

Kiln::Kiln(Project& project, const Output& output, bool frozen, cache::Cache* cache)
    : project_(project),
      output_(output),
      mode_(frozen ? ImportMode::check : ImportMode::write),
      cache_(cache),
      real_root_(DiskFileSystem().resolve(project.files.on_disk("."))),
      shared_packs_(output.folder(), project.files.stamps()) {
  if (!real_root_.ends_with('/')) real_root_ += '/';
}

std::optional<Kiln::Product> Kiln::cook(const Job& job, CookedSource& result) {
  // An attempt that was short of memory may have come before, and changed a sidecar.
  const std::vector<Diagnostic> earlier_news = std::exchange(result.warnings, {});
  result.error.reset();
  Result<Product> product = within_budget(project_.options.limits, [&]() -> Result<Product> {
    if (job.is_image) return cook_image(job, result.warnings);
    if (std::optional<Product> recalled = recall(job.source)) return std::move(*recalled);
    MESHKILN_TRY(Built built, build(job, result.warnings));
    built.receipt.searches = job.recorder.searches();
    built.receipt.routes = routes_of(project_, built.receipt.inputs.files);
    MESHKILN_TRY(Product stored, store(std::move(built), job.source.sidecar));
    // Even a pack that came from the cache, so that it is the latest there.
    share(stored.receipt);
    return stored;
  });
  if (product) {
    const std::vector<Diagnostic>& standing = product->receipt.warnings;
    result.warnings.insert(result.warnings.begin(), standing.begin(), standing.end());
  }
  for (Diagnostic& warning : result.warnings) {
    warning = project_.files.located(std::move(warning), job.source.path);
  }
  result.warnings.insert(result.warnings.end(), earlier_news.begin(), earlier_news.end());
  result.outcome = product ? product->outcome : CookOutcome::failed;
  if (product) return std::move(*product);
  result.error = project_.files.located(std::move(product.error()), job.source.path);
  return std::nullopt;
}

Result<Kiln::Built> Kiln::build(const Job& job, std::vector<Diagnostic>& news) {
  Source& source = job.source;
  if (mode_ == ImportMode::check) MESHKILN_CHECK(check_own_sidecar(source));
  MESHKILN_TRY(LoadedSource loaded, load_source(project_, source, job.recorder, job.executor));
  std::vector<Diagnostic>& found = loaded.model.warnings;
  const auto check = [&] { return check_warnings(loaded, Stage::cook); };

  // A broken export leaves stored IDs alone. A new source gets its sidecar in any case, since that
  // is where its settings can allow the fault.
  const bool commits_last = source.sidecar_state == SidecarState::own && mode_ == ImportMode::write;
  if (source.sidecar_state == SidecarState::own && !replaces_materials(loaded.settings))
    MESHKILN_CHECK(check());
  MESHKILN_TRY(Identity identity,
               identify({project_, source, loaded, job.recorder, job.executor}, {}));
  MESHKILN_CHECK(apply_material_settings(project_, source, job.recorder, loaded, identity));
  if (job.moved) identity.reconciled.sidecar.path = to_utf8(source.path);
  const auto commit = [&] {
    return commit_sidecar(project_, source, std::move(identity.reconciled), mode_)
        .map([&](const ImportedSource& report) {
          news.insert(news.end(), report.warnings.begin(), report.warnings.end());
          news.insert(news.end(), identity.retirements.begin(), identity.retirements.end());
        });
  };
  if (!commits_last) MESHKILN_CHECK(commit());
  MESHKILN_CHECK(check());

  const Source next{.path = source.path,
                    .sidecar = commits_last ? identity.reconciled.sidecar : source.sidecar};
  CookInputs inputs = inputs_of(project_, next);
  MESHKILN_TRY(inputs.textures, cook_textures(job, loaded, identity.ids, news));
  inputs.files = job.recorder.inputs();
  inputs.refused = static_cast<std::uint32_t>(
      std::ranges::count(found, Code::side_file_refused, &Diagnostic::code));
  if (std::optional<Built> cached = fetch(inputs, next.sidecar)) {
    if (commits_last) MESHKILN_CHECK(commit());
    return std::move(*cached);
  }

  MESHKILN_CHECK(finish_processing(loaded, project_.options.limits, job.executor));
  MESHKILN_TRY(WrittenPack pack,
               write_pack(loaded.model.scene, loaded.assets, identity.ids, *loaded.processed,
                          {loaded.settings.pack, project_.options.limits, job.executor,
                           pack_path(inputs), loaded.settings.process.space.up, &shared_packs_,
                           loaded.settings.process.space.unit})
                   .map_error([&](Diagnostic error) { return relocated(std::move(error)); }));
  found.insert(found.end(), pack.warnings.begin(), pack.warnings.end());
  MESHKILN_CHECK(check());
  if (commits_last) MESHKILN_CHECK(commit());
  return Built{{.inputs = std::move(inputs), .warnings = std::move(found)}, std::move(pack)};
}

Result<Kiln::Product> Kiln::cook_image(const Job& job, std::vector<Diagnostic>& news) {
  MESHKILN_TRY(const ImportedImage imported, import_image(project_, job.source.path, mode_));
  const std::vector<Diagnostic>& warnings = imported.shared.report.warnings;
  news.insert(news.end(), warnings.begin(), warnings.end());
  MESHKILN_TRY(const std::string name,
               cook_texture(imported.shared, imported.image, {imported.use}, job.executor));
  TextureTask& task = task_for(name);
  const std::scoped_lock lock(task.mutex);
  return task.product ? *task.product : Product{*output_.find(name)};
}

Result<std::vector<std::string>> Kiln::cook_textures(const Job& job, LoadedSource& loaded,
                                                     AssetIds& ids, std::vector<Diagnostic>& news) {
  const Scene& scene = loaded.model.scene;
  const std::vector<std::uint8_t> cutoffs = alpha_cutoffs(scene, loaded.assets);
  std::vector<std::string> names;
  for (std::size_t i = 0; i < loaded.image_paths.size(); ++i) {
    const TextureAsset& texture = loaded.assets.textures[i];
    if (loaded.image_paths[i].empty()) continue;
    const Image& image = scene[scene[texture.texture].image];
    MESHKILN_TRY(const SharedTexture shared,
                 share_texture(project_, loaded.image_paths[i], image.data, texture.use, mode_));
    news.insert(news.end(), shared.report.warnings.begin(), shared.report.warnings.end());
    Result<std::string> name = cook_texture(shared, image, {texture.use, cutoffs[i]}, job.executor);
    if (name) {
      ids.of(AssetKind::texture)[i].guid = shared.id.guid;
      names.push_back(std::move(*name));
    } else if (fails_a_cook(name.error().code)) {
      name.error().severity = Severity::warning;
      if (!texture.replaced) loaded.model.warnings.push_back(std::move(name.error()));
    } else {
      return fail(std::move(name.error()));
    }
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

Result<std::string> Kiln::cook_texture(const SharedTexture& shared, const Image& image,
                                       TextureRole role, const Executor& executor) {
  const Source& file = shared.image;
  CookInputs inputs = inputs_of(project_, file, shared.id.key);
  inputs.files = {{file.path, to_string(digest_of(image.data.span()))}};
  inputs.cutoff = role.cutoff;
  std::string name = inputs.output_name();
  const auto make = [&]() -> Result<Product> {
    if (auto cached = fetch(inputs, file.sidecar)) return store(std::move(*cached), file.sidecar);
    MESHKILN_TRY(const Settings settings, read_settings(project_.settings_of(file), {}));
    // Nothing else of the model that happened to ask first may get into the pack.
    const Image bare{.path = file.path, .type = image.type, .data = image.data};
    const PackJob job{.options = settings.pack,
                      .limits = project_.options.limits,
                      .executor = executor,
                      .shared = &shared_packs_};
    Result<WrittenPack> pack = write_texture_pack(bare, role, file.sidecar.guid, shared.id, job);
    if (!pack) return fail(relocated(std::move(pack.error())));
    MESHKILN_TRY(Product stored,
                 store({{.inputs = std::move(inputs)}, std::move(*pack)}, file.sidecar));
    share(stored.receipt);
    return stored;
  };

  TextureTask& task = task_for(name);
  const std::scoped_lock lock(task.mutex);
  if (!task.product) {
    const Receipt* known = output_.find(name);
    if (known != nullptr && output_.is_intact(*known, project_.files.stamps())) {
      // Without it, the model's entry would save nobody a load.
      if (cache_ != nullptr && !task.offered) {
        cache_->offer(*known, output_.on_disk(known->pack_file()));
        task.offered = true;
      }
      return name;
    }
    Result<Product> made = make();
    // A want of memory is not the texture's fault, and the next to ask may have enough.
    checkpoint();
    task.product = std::move(made);
  }
  if (!*task.product) return fail(task.product->error());
  return name;
}

Result<Kiln::Product> Kiln::store(Built built, const Sidecar& sidecar) {
  built.receipt.aliases = sidecar.aliases;
  std::erase_if(built.receipt.aliases, [&](const auto& alias) {
    return alias.second != sidecar.guid &&
           std::ranges::count(built.pack.assets, alias.second, &PackedAsset::guid) == 0;
  });
  Result<Receipt> receipt =
      output_.store(std::move(built.receipt), std::move(built.pack), project_.files.stamps());
  if (receipt) return Product{std::move(*receipt), built.outcome};
  return fail(relocated(std::move(receipt.error())));
}

Diagnostic Kiln::relocated(Diagnostic error) const {
  if (error.code == Code::write_failed) {
    error.where.file = path_within(project_.files.root(), error.where.file);
  }
  return error;
}

std::string Kiln::pack_path(const CookInputs& inputs) const {
  return output_.on_disk(inputs.output_name().append(pack_suffix));
}

void Kiln::share(const Receipt& receipt) {
  if (cache_ != nullptr) cache_->share(receipt, output_.on_disk(receipt.pack_file()));
}

Kiln::TextureTask& Kiln::task_for(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  return textures_[name];
}

const Kiln::Product* Kiln::new_texture(const std::string& name) const {
  const auto found = textures_.find(name);
  if (found == textures_.end()) return nullptr;
  const std::optional<Result<Product>>& product = found->second.product;
  return product && *product ? &**product : nullptr;
}

const Receipt* Kiln::texture(const std::string& name) const {
  const Product* product = new_texture(name);
  return product != nullptr ? &product->receipt : output_.find(name);
}

void Kiln::count_texture(const std::string& name, CookReport& report) const {
  const Product* product = new_texture(name);
  if (product == nullptr) {
    ++report.textures_current;
  } else {
    ++(product->outcome == CookOutcome::cached ? report.textures_cached : report.textures_cooked);
  }
}

}  // namespace meshkiln
