#include "subject.hpp"

#include <algorithm>
#include <set>

#include "core/paths.hpp"
#include "core/try.hpp"
#include "formats/within_scope.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/project/cook_scene.hpp"
#include "meshkiln/runtime/runtime.hpp"
#include "meshkiln/shapes.hpp"

namespace meshkiln::viewer {
namespace {

using namespace runtime;

Result<Subject> show_scene(const Registry& registry, const Guid& guid) {
  MESHKILN_TRY(Handle<SceneAsset> scene, registry.load<SceneAsset>(guid));
  MESHKILN_TRY(Instance instance, instantiate(std::move(scene)));
  return Subject{.title = {}, .instance = std::move(instance)};
}

Result<Subject> cook_and_show(Scene scene, const cli::LoadFlags& flags) {
  const ThreadExecutor executor(flags.threads);
  const ProcessOptions steps{.influences = InfluenceOptions{.max_influences = 8},
                             .tangents = {.only_where_needed = true},
                             .strict = flags.strict,
                             .executor = &executor};
  MESHKILN_TRY(const Limits limits, flags.trust.limits());
  MESHKILN_TRY(CookedScene cooked,
               cook_scene(std::move(scene), {.process = steps, .limits = limits}));
  Registry registry;
  MESHKILN_TRY(const Guid guid, registry.add_pack(cooked.pack));
  MESHKILN_TRY(Subject subject, show_scene(registry, guid));
  subject.warnings = std::move(cooked.warnings);
  return subject;
}

Result<Subject> open_file(const Source& source, const WatchedFiles& files) {
  MESHKILN_TRY(const Limits limits, source.loading.trust.limits());
  LoadScope budget(limits.memory_bytes);
  const LoadScope::Entry entry(&budget);
  MESHKILN_TRY(Model model, fit_within(limits, [&] {
                 return source.loading.load(source.path, {.file_system = &files});
               }));
  MESHKILN_TRY(Subject subject, cook_and_show(std::move(model.scene), source.loading));
  subject.title = file_name_of(source.path);
  subject.files = std::move(model.files);
  subject.warnings.insert(subject.warnings.begin(), model.warnings.begin(), model.warnings.end());
  return subject;
}

/// Assets are plain structs, so a program can put a scene of its own together.
Result<Subject> show_mesh(const Registry& registry, const Guid& guid) {
  MESHKILN_TRY(const Handle<MeshAsset> mesh, registry.load<MeshAsset>(guid));
  const auto scene = std::make_shared<SceneAsset>();
  scene->nodes.resize(2);
  SceneNode& node = scene->nodes.back();
  node.name = mesh->name;
  node.parent = root_node;
  node.mesh = mesh;
  for (const MeshMorph& morph : mesh->morphs) node.morph_weights.push_back(morph.weight);
  MESHKILN_TRY(Instance instance, instantiate(scene));
  return Subject{.title = {}, .instance = std::move(instance)};
}

Result<Subject> show_material(const Registry& registry, const Guid& guid) {
  MESHKILN_TRY(const Handle<MaterialAsset> material, registry.load<MaterialAsset>(guid));
  MESHKILN_TRY(Mesh sphere, make_sphere({.segments = 96, .rings = 48}));
  MESHKILN_TRY(Subject subject, cook_and_show(scene_of(std::move(sphere)), {}));
  subject.instance.set_material(root_node + 1, 0, material);
  return subject;
}

Result<Subject> show_entry(const Registry& registry, const CatalogEntry& entry) {
  if (entry.kind == AssetKind::scene) return show_scene(registry, entry.guid);
  if (entry.kind == AssetKind::mesh) return show_mesh(registry, entry.guid);
  if (entry.kind == AssetKind::material) return show_material(registry, entry.guid);

  const Result<Guid> scene = registry.default_scene(entry.source);
  if (!scene && scene.error().code == Code::invalid_argument) {
    return fail(WrongAssetKind{entry.guid, AssetKind::scene, entry.kind});
  }
  MESHKILN_TRY(Subject subject,
               scene.and_then([&](const Guid& guid) { return show_scene(registry, guid); }));
  for (const BoundClip& bound : subject.instance.scene()->clips) {
    if (bound.clip->guid == entry.guid) subject.instance.play(bound);
  }
  return subject;
}

/// The asset of this GUID, or the default scene of the source that has it.
Result<CatalogEntry> find_entry(const Registry& registry, const Guid& guid) {
  MESHKILN_TRY(const std::vector<CatalogEntry> entries, registry.entries());
  const auto found = std::ranges::find(entries, guid, &CatalogEntry::guid);
  if (found != entries.end()) return *found;
  // The catalog does not list the GUIDs of sources, but each pack knows its own.
  for (const CatalogEntry& entry : entries) {
    if (entry.kind != AssetKind::scene) continue;
    const Result<Handle<SceneAsset>> scene = registry.load<SceneAsset>(entry.guid);
    if (!scene) continue;
    const Pack& pack = *(*scene)->pack;
    if (pack.source() == guid && pack.default_scene() == entry.guid) return entry;
  }
  return fail(UnknownGuid{guid});
}

Result<Subject> open_asset(const Source& source, const WatchedFiles& files) {
  // A cook never rewrites a pack: it publishes new ones by replacing the catalog.
  files.watch(source.catalog);
  Result<Registry> registry = Registry::open(source.catalog);
  if (!registry) {
    if (registry.error().code == Code::file_not_found) {
      registry.error().hint = "run meshkiln cook, and name the project with --project";
    }
    return fail(std::move(registry.error()));
  }
  MESHKILN_TRY(const CatalogEntry entry, find_entry(*registry, source.guid));
  MESHKILN_TRY(Subject subject, show_entry(*registry, entry));
  subject.title = entry.key + " in " + entry.source;
  return subject;
}

void warn_of_ktx2(Subject& subject) {
  std::set<const TextureAsset*> seen;
  for (const Draw& draw : subject.instance.draws()) {
    for (const MaterialTexture& map : draw.material->textures) {
      if (map.texture->format == TextureFormat::ktx2) seen.insert(map.texture.get());
    }
  }
  if (seen.empty()) return;
  Diagnostic& warning =
      subject.warnings.emplace_back(diagnose(FeatureApproximated{"KTX2 texture", "a placeholder"}));
  warning.severity = Severity::warning;
  warning.hint = "the viewer does not transcode KTX2; the pack holds the file as it is";
  warning.count = seen.size();
}

}  // namespace

Result<Subject> open_subject(const Source& source, const WatchedFiles& files) {
  Result<Subject> subject = source.guid ? open_asset(source, files) : open_file(source, files);
  const auto locate = [&](Diagnostic& diagnostic) {
    if (diagnostic.where.file.empty()) {
      diagnostic.where.file = source.guid ? source.catalog : source.path;
    }
  };
  if (!subject) {
    locate(subject.error());
    return subject;
  }
  subject->instance.update();
  warn_of_ktx2(*subject);
  std::ranges::for_each(subject->warnings, locate);
  return subject;
}

}  // namespace meshkiln::viewer
