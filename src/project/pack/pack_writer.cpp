#include "project/pack/pack_writer.hpp"

#include <fmt/core.h>

#include "core/guard.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"
#include "project/pack/alpha_cutoffs.hpp"
#include "project/pack/encode.hpp"
#include "project/pack/share_data.hpp"
#include "scene/count_tables.hpp"

namespace meshkiln {
namespace {

struct Task {
  AssetKind kind;
  std::size_t index;
};

template <class Object>
Result<EncodedAsset> named(Result<EncodedAsset> asset, const Object& object) {
  if (asset) {
    asset->name = object.name;
    asset->extras = object.metadata.extras;
  }
  return asset;
}

Result<EncodedAsset> encode(const PackInput& input, Task task) {
  const Scene& scene = input.scene;
  const std::size_t i = task.index;
  switch (task.kind) {
    case AssetKind::mesh:
      return named(encode_mesh(input, i), scene.meshes[i]);
    case AssetKind::material:
      return named(encode_material(input, i), scene.materials[i]);
    case AssetKind::texture:
      return named(encode_texture(input, i), scene[input.assets.textures[i].texture]);
    case AssetKind::scene:
      return named(encode_scene(input, i), scene.root_lists[i]);
    case AssetKind::skin:
      return named(encode_skin(input, i), scene.skins[i]);
    case AssetKind::clip:
      return named(encode_clip(input, i), scene.clips[i]);
    case AssetKind::skeleton:
      break;
  }
  return encode_skeleton(input, i);
}

std::vector<Task> list_tasks(const AssetList& assets, const AssetIds& ids) {
  std::vector<Task> tasks;
  for (const AssetKind kind : all_asset_kinds) {
    for (std::size_t i = 0; i < ids.of(kind).size(); ++i) {
      if (kind != AssetKind::texture || !assets.textures[i].shared) tasks.push_back({kind, i});
    }
  }
  return tasks;
}

void identify(EncodedAsset& asset, AssetKind kind, const AssetId& id) {
  asset.listed.guid = id.guid;
  asset.listed.kind = kind;
  asset.listed.key = id.key;
}

}  // namespace

Result<WrittenPack> write_pack(const Scene& scene, const AssetList& assets, const AssetIds& ids,
                               const Processed& processed, const PackJob& job) {
  return guarded([&]() -> Result<WrittenPack> {
    const auto tables = count_tables(scene);
    const NodeTree tree(scene);
    MESHKILN_TRY(const NodeShapes authored, authored_collision(scene, &job.executor));
    const std::vector<std::uint8_t> cutoffs = alpha_cutoffs(scene, assets);
    const SceneReach reach = reach_of(scene, tree, job.options, job.unit);
    const PackInput input{scene, assets,          ids,   processed, job,
                          tree,  authored.shapes, reach, cutoffs};
    const std::vector<Task> tasks = list_tasks(assets, ids);
    std::vector<EncodedAsset> encoded(tasks.size());
    PackData data(tasks.size(), job);
    const auto run = [&](std::size_t i) -> Result<void> {
      const AssetId& id = ids.of(tasks[i].kind)[tasks[i].index];
      Result<EncodedAsset> asset = encode(input, tasks[i]);
      if (!asset) {
        asset.error().message = fmt::format("{}: {}", id.key, asset.error().message);
        return fail(std::move(asset.error()));
      }
      encoded[i] = std::move(*asset);
      identify(encoded[i], tasks[i].kind, id);
      MESHKILN_CHECK(share_data(encoded[i], tasks[i].kind, job));
      return data.add(i, std::move(encoded[i].data));
    };
    MESHKILN_CHECK(parallel_try(job.executor, tasks.size(), run));
    MESHKILN_TRY(WrittenPack pack,
                 assemble_pack(encoded, data, ids.source,
                               input.guid(AssetKind::scene, scene.default_roots.value)));
    pack.warnings.insert(pack.warnings.end(), authored.warnings.begin(), authored.warnings.end());
    return pack;
  });
}

Result<WrittenPack> write_texture_pack(const Image& image, TextureRole role, const Guid& source,
                                       const AssetId& id, const PackJob& job) {
  return guarded([&]() -> Result<WrittenPack> {
    MESHKILN_TRY(EncodedAsset asset, encode_image(image, role, job));
    identify(asset, AssetKind::texture, id);
    MESHKILN_CHECK(share_data(asset, AssetKind::texture, job));
    PackData data(1, job);
    MESHKILN_CHECK(data.add(0, std::move(asset.data)));
    return assemble_pack({&asset, 1}, data, source, {});
  });
}

}  // namespace meshkiln
