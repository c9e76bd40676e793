#include "fuzz/checks.hpp"
#include "meshkiln/runtime/posed.hpp"
#include "meshkiln/runtime/registry.hpp"

namespace meshkiln::fuzz {
namespace {

using namespace runtime;

void pose(const Handle<SceneAsset>& scene) {
  Result<Instance> instance = instantiate(scene);
  require_success(instance, "instantiating");
  for (const BoundClip& clip : scene->clips) {
    require(instance->play(clip, {.fade = 1}), "a scene plays its own clips");
    instance->update(0.4f);
    instance->update(0.4f);
  }
  for (std::uint32_t node = 0; node < scene->nodes.size(); ++node) {
    static_cast<void>(instance->set_material(node, 0, default_material()));
    const MeshAsset* mesh = scene->nodes[node].mesh.get();
    if (mesh != nullptr && !mesh->variants.empty()) instance->set_variant(mesh->variants[0].name);
  }
  instance->update();
  for (const Draw& draw : instance->draws()) {
    require(draw.material != nullptr, "a draw has a material");
    accepted(posed_vertices(draw));
  }
  accepted(posed_bounds(*instance));
}

void use(const Handle<Asset>& asset) {
  if (asset->kind == AssetKind::scene) pose(std::static_pointer_cast<const SceneAsset>(asset));
  if (asset->kind == AssetKind::mesh) {
    const auto& mesh = static_cast<const MeshAsset&>(*asset);
    for (std::uint32_t i = 0; i < mesh.submeshes.size(); ++i) {
      accepted(to_primitive(mesh, i));
      accepted(meshlet_indices(mesh, mesh.meshlets_of(i, mesh.lods.size())));
    }
  } else if (asset->kind == AssetKind::clip) {
    for (const PackedChannel& packed : static_cast<const ClipAsset&>(*asset).packed_channels) {
      std::vector<float> value(packed.width());
      sample(packed, 0.4f, value);
      require(unpack(packed).width() == value.size(), "an unpacked channel keeps its width");
    }
  } else if (asset->kind == AssetKind::skin) {
    const auto& skin = static_cast<const SkinAsset&>(*asset);
    for (std::size_t i = 0; i < skin.joints.size(); ++i) static_cast<void>(skin.joint_path(i));
  }
}

/// Returns the assets that load.
std::vector<Handle<Asset>> use_all(const Registry& registry) {
  const Result<std::vector<CatalogEntry>> entries = registry.entries();
  require_success(entries, "listing the assets");
  std::vector<Handle<Asset>> assets;
  for (const CatalogEntry& entry : *entries) {
    const Result<Handle<Asset>> asset = registry.load(entry.guid, entry.kind);
    if (!accepted(asset)) continue;
    require((*asset)->guid == entry.guid && (*asset)->kind == entry.kind,
            "the asset that loads is the one that was asked for");
    use(assets.emplace_back(*asset));
  }
  if (!entries->empty()) accepted(registry.default_scene(entries->front().source));
  return assets;
}

bool check_registry(const FileSystem& files, const std::string& path) {
  const Limits limits{.decoded_bytes = 1 << 20};
  Result<Registry> registry =
      Registry::open(path, {.files = &files, .verify = true, .limits = limits});
  if (!accepted(registry)) return false;
  const std::vector<Handle<Asset>> in_use = use_all(*registry);
  require_success(registry->reload(), "reading the same catalog again");
  return true;
}

}  // namespace

bool check_catalog(std::string_view input) {
  const std::string path = "cooked/catalog.json";
  return check_registry(files_of(split_bundle(input), path), path);
}

bool check_cooked_bundle(std::string_view input) {
  MemoryFileSystem files;
  files.add("game.bundle", exact_copy(input));
  return check_registry(files, "game.bundle");
}

bool check_pack(std::string_view input) {
  const Result<Pack> pack = Pack::open(exact_copy(input));
  if (!accepted(pack)) return false;
  accepted(pack->verify());
  Registry registry;
  require_success(registry.add_pack(pack->bytes()), "adding a pack that opens");
  use_all(registry);
  return true;
}

}  // namespace meshkiln::fuzz
