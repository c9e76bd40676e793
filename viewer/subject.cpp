#include "subject.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iostream>
#include <set>

#include "added_clips.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/runtime/runtime.hpp"
#include "meshkiln/shapes.hpp"

namespace meshkiln::viewer {
namespace {

using namespace runtime;

/// The disk, with each file that a load asks about given to a watcher.
class WatchedDisk final : public FileSystem {
 public:
  WatchedDisk(ReadMode mode, FileWatcher& watcher) : disk_(mode), watcher_(watcher) {}

  [[nodiscard]] Result<Bytes> read(const std::string& path) const override {
    watcher_.watch(path);
    return disk_.read(path);
  }
  [[nodiscard]] FileKind kind(const std::string& path) const override {
    watcher_.watch(path);
    return disk_.kind(path);
  }
  [[nodiscard]] std::optional<std::uint64_t> size(const std::string& path) const override {
    watcher_.watch(path);
    return disk_.size(path);
  }
  [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override {
    return disk_.list(folder);
  }
  [[nodiscard]] std::string resolve(const std::string& path) const override {
    return disk_.resolve(path);
  }

 private:
  DiskFileSystem disk_;
  FileWatcher& watcher_;
};

Result<Subject> show_instance_of(Handle<SceneAsset> scene) {
  return instantiate(std::move(scene)).map([](Instance instance) {
    return Subject{.title = {}, .instance = std::move(instance)};
  });
}

Result<Subject> show_scene(const Registry& registry, const Guid& guid) {
  return registry.load<SceneAsset>(guid).and_then(show_instance_of);
}

Result<Subject> open_file(const Source& source, const Host& host, FileWatcher& watcher) {
  Result<Subject> subject = host.open_model(source.path, WatchedDisk(host.read_mode, watcher));
  if (subject) subject->title = std::filesystem::path(source.path).filename().string();
  return subject;
}

/// Assets are plain structs, so a program can put a scene of its own together.
Result<Subject> show_mesh(const Handle<MeshAsset>& mesh) {
  const auto scene = std::make_shared<SceneAsset>();
  scene->nodes.resize(2);
  SceneNode& node = scene->nodes.back();
  node.name = mesh->name;
  node.parent = root_node;
  node.mesh = mesh;
  for (const MeshMorph& morph : mesh->morphs) node.morph_weights.push_back(morph.weight);
  return show_instance_of(scene);
}

Result<Subject> show_on_sphere(const Handle<MaterialAsset>& material) {
  Result<Mesh> sphere = make_sphere({.segments = 96, .rings = 48});
  if (!sphere) return fail(sphere.error());
  Result<Subject> subject = cook_model({.scene = scene_of(std::move(*sphere))});
  if (subject) subject->instance.set_material(root_node + 1, 0, material);
  return subject;
}

Result<Subject> show_entry(const Registry& registry, const CatalogEntry& entry) {
  if (entry.kind == AssetKind::scene) return show_scene(registry, entry.guid);
  if (entry.kind == AssetKind::mesh)
    return registry.load<MeshAsset>(entry.guid).and_then(show_mesh);
  if (entry.kind == AssetKind::material) {
    return registry.load<MaterialAsset>(entry.guid).and_then(show_on_sphere);
  }

  const Result<Guid> scene = registry.default_scene(entry.source);
  if (!scene && scene.error().code == Code::invalid_argument) {
    return fail(WrongAssetKind{entry.guid, AssetKind::scene, entry.kind});
  }
  if (!scene) return fail(scene.error());
  Result<Subject> subject = show_scene(registry, *scene);
  if (!subject) return subject;
  for (const BoundClip& bound : subject->instance.scene()->clips) {
    if (bound.clip->guid == entry.guid) subject->instance.play(bound);
  }
  return subject;
}

/// The asset of this GUID, or the default scene of the source that has it.
Result<CatalogEntry> find_entry(const Registry& registry, const Guid& guid) {
  const Result<std::vector<CatalogEntry>> entries = registry.entries();
  if (!entries) return fail(entries.error());
  const auto found = std::ranges::find(*entries, guid, &CatalogEntry::guid);
  if (found != entries->end()) return *found;
  // The catalog does not list the GUIDs of sources, but each pack knows its own.
  for (const CatalogEntry& entry : *entries) {
    if (entry.kind != AssetKind::scene) continue;
    const Result<Handle<SceneAsset>> scene = registry.load<SceneAsset>(entry.guid);
    if (!scene) continue;
    const Pack& pack = *(*scene)->pack;
    if (pack.source() == guid && pack.default_scene() == entry.guid) return entry;
  }
  return fail(UnknownGuid{guid});
}

Result<Subject> open_asset(const Source& source, FileWatcher& watcher) {
  // A cook never rewrites a pack: it publishes new ones by replacing the catalog.
  watcher.watch(source.catalog);
  Result<Registry> registry = Registry::open(source.catalog);
  if (!registry) {
    if (registry.error().code == Code::file_not_found) {
      registry.error().hint =
          "run meshkiln cook, and name the project with --project and any profile with --profile";
    }
    return fail(std::move(registry.error()));
  }
  const Result<CatalogEntry> entry = find_entry(*registry, source.guid);
  if (!entry) return fail(entry.error());
  Result<Subject> subject = show_entry(*registry, *entry);
  if (subject) subject->title = entry->key + " in " + entry->source;
  return subject;
}

Result<void> open_added_clips(Subject& subject, const Source& source, const Host& host,
                              FileWatcher& watcher) {
  std::vector<AddedClips> added;
  for (const std::string& origin : source.add_clips) {
    const Source other{origin, parse_guid(origin).value_or(Guid()), source.catalog};
    const Result<Subject> opened =
        other.guid ? open_asset(other, watcher) : open_file(other, host, watcher);
    if (!opened) return fail(opened.error());
    std::ranges::copy(opened->files, std::back_inserter(subject.files));
    added.push_back({origin, {}});
    // A clip's own GUID has started it.
    const Handle<ClipAsset> chosen = opened->instance.playing();
    for (const BoundClip& bound : opened->instance.scene()->clips) {
      if (!chosen || bound.clip == chosen) added.back().clips.push_back(bound.clip);
    }
  }
  return added.empty() ? Result<void>() : bind_added_clips(subject, added, source.bind);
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
  warning.hint =
      "the viewer does not transcode this kind of KTX2; the pack holds the file as it is";
  warning.count = seen.size();
}

/// Far out, floats would make a georeferenced model shake and its parts drift apart. Its large
/// translations are at the top, so one on the root cancels them exactly.
void bring_near_zero(Instance& instance) {
  constexpr float far_out = 16384;
  // Coarse, so that the model stays before the camera when an edit is reloaded.
  constexpr float step = 256;
  Bounds places;
  for (const Draw& draw : instance.draws()) {
    const Mat4& world = draw.palette.empty() ? draw.world : draw.palette.front();
    places.add(transform_point(world, draw.mesh->bounds.center()));
  }
  const Vec3 center = places.center();
  if (!is_finite(center) || length(center) < std::max(far_out, length(places.size()))) return;
  const auto back = [&](float value) { return -std::round(value / step) * step; };
  instance.root().translation = {back(center.x), back(center.y), back(center.z)};
  instance.update();
}

}  // namespace

Result<Subject> cook_model(Model model, CookSceneOptions options) {
  options.process.influences = InfluenceOptions{.max_influences = 8};
  options.process.tangents = TangentOptions{.only_where_needed = true};
  const Result<CookedScene> cooked = cook_scene(std::move(model.scene), options);
  if (!cooked) return fail(cooked.error());
  Registry registry;
  const Result<Guid> scene = registry.add_pack(cooked->pack);
  if (!scene) return fail(scene.error());
  Result<Subject> subject = show_scene(registry, *scene);
  if (!subject) return subject;
  subject->files = std::move(model.files);
  subject->warnings = std::move(model.warnings);
  std::ranges::copy(cooked->warnings, std::back_inserter(subject->warnings));
  return subject;
}

Result<Subject> load_and_cook(const std::string& path, const FileSystem& files) {
  return load(path, {.file_system = &files}).and_then([](Model model) {
    return cook_model(std::move(model));
  });
}

void print_to_stderr(const Diagnostic& diagnostic) { std::cerr << diagnostic << '\n'; }

Result<Subject> open_subject(const Source& source, const Host& host, FileWatcher& watcher) {
  Result<Subject> subject =
      source.guid ? open_asset(source, watcher) : open_file(source, host, watcher);
  const auto locate = [&](Diagnostic& diagnostic) {
    if (diagnostic.where.file.empty()) {
      diagnostic.where.file = source.guid ? source.catalog : source.path;
    }
  };
  if (subject) {
    const Result<void> added = open_added_clips(*subject, source, host, watcher);
    if (!added) subject = fail(added.error());
  }
  if (!subject) {
    locate(subject.error());
    return subject;
  }
  subject->instance.update();
  bring_near_zero(subject->instance);
  warn_of_ktx2(*subject);
  std::ranges::for_each(subject->warnings, locate);
  std::ranges::for_each(subject->warnings, host.report);
  return subject;
}

}  // namespace meshkiln::viewer
