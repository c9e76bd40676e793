#pragma once

// Which data of an asset is shared, and under which ID.

#include <functional>

#include "project/pack/asset_writer.hpp"

namespace meshkiln {

/// Gives a mesh, texture or clip its content ID, unless it has one, and moves its data to the job's
/// shared packs if it is large enough. Fails with `write_failed`.
[[nodiscard]] Result<void> share_data(EncodedAsset& asset, AssetKind kind, const PackJob& job);

/// Tells apart what textures are encoded from. With `TextureOptions`, it must cover all that their
/// bytes depend on.
class TextureKey {
 public:
  /// A number or an enumerator.
  template <class T>
  TextureKey& add(T value) {
    text_ += as_text(std::as_bytes(std::span(&value, 1)));
    return *this;
  }
  TextureKey& add_image(const Image& image);
  TextureKey& add_recipe(const Scene& scene, const TextureRecipe& recipe);

  [[nodiscard]] Digest digest() const { return digest_of(text_); }

 private:
  std::string text_;
};

/// What `encode` gives, but it is not called for a texture that the cook has shared already.
[[nodiscard]] Result<EncodedAsset> encode_once(const TextureKey& key, const PackJob& job,
                                               const std::function<Result<EncodedAsset>()>& encode);

}  // namespace meshkiln
