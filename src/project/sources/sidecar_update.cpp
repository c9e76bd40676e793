#include "project/sources/sidecar_update.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/budget.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "project/identity/keys.hpp"
#include "project/identity/losses.hpp"
#include "project/identity/migration.hpp"
#include "project/sources/missing_files.hpp"
#include "project/sources/open_project.hpp"
#include "project/sources/sidecar_file.hpp"

namespace meshkiln {
namespace {

/// What there is to match against. A copy keeps its settings, and nothing else.
Sidecar stored_sidecar(const Source& source) {
  if (source.has_ids()) return source.sidecar;
  return {
      .guid = new_guid(), .settings = source.sidecar.settings, .foreign = source.sidecar.foreign};
}

std::vector<Guid> remaps_of(Settings settings, const AssetIds& ids, const Scene& scene,
                            const Aliases& aliases) {
  if (settings.material_remaps.empty()) return {};
  for (const auto& [alias, id] : aliases) {
    const auto found = settings.material_remaps.find(to_string(alias));
    if (found != settings.material_remaps.end())
      settings.material_remaps.emplace(to_string(id), found->second);
  }
  std::vector<Guid> remaps;
  for (const AssetId& id : ids.of(AssetKind::material)) {
    // From the least to the most specific.
    const std::array names{scene.materials[remaps.size()].name, id.key, to_string(id.guid)};
    Guid& target = remaps.emplace_back();
    for (const std::string& name : names) {
      const auto found = settings.material_remaps.find(name);
      if (found != settings.material_remaps.end()) target = resolve_alias(aliases, found->second);
    }
  }
  return remaps;
}

std::string summary_of(const std::vector<AssetChange>& changes) {
  const std::string more =
      changes.size() > 1 ? fmt::format(", and {} more", changes.size() - 1) : "";
  return fmt::format("'{}' was {}{}", changes[0].key, name_of(changes[0].change), more);
}

/// The model's assets, with the fingerprints that its sidecar knows them by.
std::vector<SourceAsset> assets_of(const ModelLoad& load, const Sidecar& stored) {
  const auto describe_with = [&](Reading reading) {
    const Recorder recorder(load.project.files);
    const Result<LoadedSource> loaded =
        load_source(load.project, load.source, recorder, load.executor, reading);
    // If a file was saved in between, these are another version's, and the next cook must redo
    // them.
    load.recorder.check_against(recorder);
    return loaded.map(
        [](const LoadedSource& again) { return describe_model(again.model, again.assets); });
  };
  Described described = describe_model(load.loaded.model, load.loaded.assets);
  if (load.loaded.settings.load.vertex_colors != VertexColors::automatic) {
    Result<Described> usual = describe_with(Reading::for_fingerprints);
    if (usual && usual->assets.size() == described.assets.size()) described = std::move(*usual);
  }
  std::vector<Entry> entries;
  if (described.geometry_corrected || described.materials_corrected) {
    entries = stored.assets;
    entries.insert(entries.end(), stored.removed.begin(), stored.removed.end());
  }
  keep_stored_fingerprints(described, entries,
                           [&] { return describe_with(Reading::as_release_0_1); });
  return std::move(described.assets);
}

/// Gives the entries of a sidecar that was recovered without hashes those of their assets.
void restore_traits(Sidecar& stored, const std::vector<Guid>& in_order,
                    const std::vector<SourceAsset>& assets) {
  if (in_order.size() != assets.size()) return;
  std::map<Guid, const SourceAsset*> by_guid;
  for (std::size_t i = 0; i < assets.size(); ++i) by_guid[in_order[i]] = &assets[i];
  for (Entry& entry : stored.assets) {
    const SourceAsset& asset = *by_guid.at(entry.guid);
    if (asset.kind != entry.kind) continue;
    entry.name = asset.name;
    entry.traits = asset.traits;
  }
}

/// Fails where the settings do not let the reimport lose what it would. Else warns of retired IDs.
Result<std::vector<Diagnostic>> check_losses(const ModelLoad& load, const Sidecar& stored,
                                             const Reconciled& result,
                                             std::span<const SourceAsset> assets,
                                             const ReconcileOptions& options) {
  const Settings& settings = load.loaded.settings;
  if (result.changes.empty()) return std::vector<Diagnostic>();
  if (const Diagnostic* lost =
          find_lost_materials(stored, result, load.loaded.model.warnings, load.recorder.inputs())) {
    MESHKILN_CHECK(unless_allowed(*lost, settings));
  }
  const bool alters_materials = std::ranges::any_of(result.changes, [](const AssetChange& change) {
    return change.kind == AssetKind::material && change.change == Change::changed;
  });
  if (const auto replaced = find_replaced_library(stored.side_files, load.loaded.side_files);
      replaced && alters_materials) {
    MESHKILN_CHECK(unless_allowed(*replaced, settings));
  }
  std::vector<Diagnostic> retirements = retirements_of(result, assets, options);
  if (retirements.empty() || !settings.strict || settings.allows(Code::id_retired)) {
    return retirements;
  }
  return fail(refuse_retirements(retirements, options));
}

Diagnostic recovery_of(const Source& source) {
  const bool whole = std::ranges::none_of(
      source.sidecar.assets, [](const Entry& entry) { return entry.traits.content == 0; });
  Diagnostic warning = diagnose(
      Code::ids_recovered,
      Description{
          .message = whole ? "the sidecar was lost, and is recovered from the last cook"
                           : "the sidecar was lost; its IDs are recovered from the last "
                             "cook, which did not keep its settings",
          .hint =
              whole ? "" : "restore it from version control if it had settings; else commit it"},
      {.file = sidecar_path(source.path)});
  warning.severity = Severity::warning;
  return warning;
}

/// Whether the sidecar would be outdated if it stayed as it is. Its path and an image's content
/// only help to follow a move.
bool must_change(const Source& source, const Reconciled& next) {
  const bool is_image = source.sidecar.importer == image_importer;
  return source.sidecar_state != SidecarState::own || source.joined ||
         source.sidecar.side_files != next.sidecar.side_files ||
         source.sidecar.settings != next.sidecar.settings ||
         std::ranges::any_of(next.changes, [&](const AssetChange& change) {
           return !is_image || change.change != Change::changed;
         });
}

ImportOutcome outcome_of(const Source& source, const Sidecar& next) {
  if (source.sidecar_state == SidecarState::none) return ImportOutcome::created;
  if (source.sidecar_state == SidecarState::copied) return ImportOutcome::copied;
  const bool moved = !source.sidecar.path.empty() && source.sidecar.path != next.path;
  if (source.sidecar_state == SidecarState::adopted || moved) return ImportOutcome::moved;
  const bool same =
      source.sidecar_state == SidecarState::own && !source.joined && source.sidecar == next;
  return same ? ImportOutcome::unchanged : ImportOutcome::updated;
}

}  // namespace

Result<Identity> identify(const ModelLoad& load, std::span<const IdMapping> mappings) {
  const Source& source = load.source;
  const LoadedSource& loaded = load.loaded;
  Sidecar stored = stored_sidecar(source);
  const std::vector<SourceAsset> assets = assets_of(load, stored);
  restore_traits(stored, source.guids_in_order, assets);
  const ReconcileOptions options{.mappings = mappings,
                                 .strict = loaded.settings.strict,
                                 .typed_path = load.project.files.on_disk(source.path)};
  Identity identity;
  MESHKILN_TRY(identity.reconciled, reconcile(stored, assets, options));
  MESHKILN_TRY(identity.retirements,
               check_losses(load, stored, identity.reconciled, assets, options));
  Sidecar& sidecar = identity.reconciled.sidecar;
  sidecar.importer = loaded.model.format;
  sidecar.side_files = loaded.side_files;
  identity.ids = id_table(sidecar.guid, loaded.assets, assets, identity.reconciled.ids);

  // Read again, since remaps may have followed a rename.
  const Json defaults = load.project.defaults.settings_of(source.path);
  MESHKILN_TRY(Settings settings, read_settings(merge_settings(defaults, sidecar.settings), {}));
  identity.materials = std::move(settings.process.materials);
  identity.ids.standard_material = resolve_alias(sidecar.aliases, settings.standard_material);
  identity.ids.material_remaps =
      remaps_of(std::move(settings), identity.ids, loaded.model.scene, sidecar.aliases);
  return identity;
}

Result<void> check_own_sidecar(const Source& source) {
  if (source.error) return fail(*source.error);
  if (source.sidecar_state == SidecarState::own) return {};
  if (source.sidecar_state == SidecarState::copied) {
    return fail(DuplicateGuid{source.sidecar.guid, source.origin, true}, {.file = source.path});
  }
  Diagnostic error = diagnose(MetaMissing{source.path}, {.file = source.path});
  if (source.sidecar_state == SidecarState::recovered) {
    error.message = "its sidecar has been lost since the last cook";
    error.hint = "restore it from version control, or cook without --frozen, which recovers it";
  }
  return fail(std::move(error));
}

Result<ImportedSource> commit_sidecar(const Project& project, Source& source, Reconciled reconciled,
                                      ImportMode mode) {
  // IDs that were matched after memory was refused are not stored, and nothing stops this halfway.
  checkpoint();
  const Budget::Entry uncounted(nullptr);
  if (mode == ImportMode::check) {
    MESHKILN_CHECK(check_own_sidecar(source));
    const std::string outdated = reconciled.changes.empty() ? news_of(source.sidecar.side_files,
                                                                      reconciled.sidecar.side_files)
                                                            : summary_of(reconciled.changes);
    if (outdated.empty()) return ImportedSource{source.path, source.sidecar.guid};
    return fail(MetaMissing{source.path, outdated}, {.file = source.path});
  }
  Sidecar& next = reconciled.sidecar;
  if (source.sidecar_state != SidecarState::own || !is_same_place(next.path, source.path)) {
    next.path = to_utf8(source.path);
  }
  if (source.sidecar != next && !must_change(source, reconciled) &&
      !check_writable(project, source)) {
    return ImportedSource{source.path, source.sidecar.guid};
  }
  ImportedSource report{.source = source.path,
                        .guid = next.guid,
                        .outcome = outcome_of(source, next),
                        .origin = source.origin,
                        .changes = std::move(reconciled.changes)};
  if (report.outcome == ImportOutcome::moved && report.origin.empty()) {
    report.origin = source.sidecar.path;
  }
  if (mode == ImportMode::write && report.outcome != ImportOutcome::unchanged) {
    Bytes text = to_bytes(to_string(next));
    MESHKILN_CHECK(replace_sidecar(project, source, text));
    source.text = std::move(text);
  }
  if (source.sidecar_state == SidecarState::recovered)
    report.warnings.push_back(recovery_of(source));
  source.joined = false;
  source.guids_in_order.clear();
  source.sidecar_state = SidecarState::own;
  source.origin.clear();
  source.sidecar = std::move(next);
  return report;
}

std::string texture_key(TextureUse use) { return plain_key(AssetKind::texture, name_of(use)); }

Result<SharedTexture> share_texture(Project& project, const std::string& path, const Bytes& file,
                                    TextureUse use, ImportMode mode, bool imports) {
  const std::uint64_t content = image_file_content(file);
  const std::string key = texture_key(use);
  const std::scoped_lock lock(project.images_mutex);
  Source& image = project.image(path);
  if (image.error) return fail(*image.error);
  if (const auto& error = project.defaults.of(path).error) return fail(*error);
  MESHKILN_CHECK(read_settings(project.settings_of(image), sidecar_path(path)));

  Reconciled next{.sidecar = stored_sidecar(image)};
  Sidecar& sidecar = next.sidecar;
  sidecar.importer = image_importer;
  if (imports) sidecar.settings["use"] = std::string(name_of(use));
  if (sidecar.find(key) == nullptr) {
    const Guid guid = derive_guid(sidecar.guid, key);
    sidecar.assets.push_back({guid, AssetKind::texture, key, std::string(name_of(use))});
    sort_entries(sidecar.assets);
    next.changes.push_back({Change::added, guid, AssetKind::texture, key});
  }
  // The content only helps to follow a move, so a repainted image is not outdated.
  for (Entry& entry : sidecar.assets) {
    if (std::exchange(entry.traits.content, content) == content) continue;
    if (mode == ImportMode::check || image.sidecar.find(entry.guid) == nullptr) continue;
    next.changes.push_back({Change::changed, entry.guid, entry.kind, entry.key});
  }
  MESHKILN_TRY(ImportedSource report, commit_sidecar(project, image, std::move(next), mode));
  return SharedTexture{image, {image.sidecar.find(key)->guid, key}, std::move(report)};
}

}  // namespace meshkiln
