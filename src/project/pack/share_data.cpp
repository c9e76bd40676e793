#include "project/pack/share_data.hpp"

#include <utility>

#include "core/budget.hpp"
#include "core/try.hpp"
#include "runtime/format.hpp"

namespace meshkiln {
namespace {

/// Below this, a file of its own costs more than sharing is likely to save. Zero for a kind that is
/// never shared.
std::uint64_t smallest_shared(AssetKind kind) {
  if (kind == AssetKind::texture) return 1 << 10;
  if (kind == AssetKind::clip) return 4 << 10;
  return kind == AssetKind::mesh ? 32 << 10 : 0;
}

ContentId content_of(AssetKind kind, const Bytes& body, const std::vector<Bytes>& data) {
  // The sizes tell where one blob ends, which the padding hides.
  std::vector<std::uint64_t> shape{static_cast<std::uint64_t>(kind), body.size(), data.size()};
  for (const Bytes& piece : data) shape.push_back(piece.size());
  std::vector<Bytes> pieces{Bytes(std::as_bytes(std::span(shape)), {}), body};
  pieces.insert(pieces.end(), data.begin(), data.end());
  const Digest digest = digest_of_pieces(pieces);
  return {digest.high, digest.low};
}

/// One that is all in a shared pack.
EncodedAsset shared_as(const ContentId& content) {
  return {.checksum = runtime::data_checksum({}), .content = content, .shared = true};
}

}  // namespace

Result<void> share_data(EncodedAsset& asset, AssetKind kind, const PackJob& job) {
  const std::uint64_t smallest = smallest_shared(kind);
  if (smallest == 0 || asset.content) return {};
  // A mesh's table names its materials, which differ from model to model.
  const bool whole = kind != AssetKind::mesh;
  const Bytes body(std::as_bytes(std::span(asset.body.data(), whole ? asset.body.size() : 0)), {});
  asset.content = content_of(kind, body, asset.data);
  if (job.shared == nullptr || body.size() + asset.data_size < smallest) return {};

  EncodedAsset moved{.listed = {.kind = kind},
                     .data = std::exchange(asset.data, {}),
                     .data_size = std::exchange(asset.data_size, 0),
                     .checksum = std::exchange(asset.checksum, runtime::data_checksum({})),
                     .content = asset.content};
  if (whole) {
    std::swap(moved.body, asset.body);
    std::swap(moved.body_memory, asset.body_memory);
  }
  asset.shared = true;
  return job.shared->provide(asset.content, [&] { return assemble_shared_pack(moved); });
}

TextureKey& TextureKey::add_image(const Image& image) {
  const Digest data = digest_of(image.data.span());
  return add(image.type).add(data.high).add(data.low);
}

TextureKey& TextureKey::add_recipe(const Scene& scene, const TextureRecipe& recipe) {
  add(recipe.kind);
  for (const auto& [image, channel, scale, offset, minimum] : recipe.channels) {
    add(channel).add(scale).add(offset).add(minimum).add(static_cast<bool>(image));
    if (image) add_image(scene[image]);
  }
  return *this;
}

Result<EncodedAsset> encode_once(const TextureKey& key, const PackJob& job,
                                 const std::function<Result<EncodedAsset>()>& encode) {
  if (job.shared == nullptr) return encode();
  SharedPacks::Texture& texture = job.shared->texture(key.digest(), job.options.textures);
  const std::scoped_lock lock(texture.mutex);
  if (texture.content) return shared_as(texture.content);
  MESHKILN_TRY(EncodedAsset asset, encode());
  MESHKILN_CHECK(share_data(asset, AssetKind::texture, job));
  // Nothing is remembered that may lack something for which memory was refused.
  checkpoint();
  // A warning names its own model's image.
  if (asset.shared && asset.warnings.empty()) texture.content = asset.content;
  return asset;
}

}  // namespace meshkiln
