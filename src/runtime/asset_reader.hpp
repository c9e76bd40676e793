#pragma once

// From a pack's tables to assets. Every size and position is checked here, so that nothing later
// can read outside the pack; the contents of blobs are not.

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "meshkiln/runtime/details.hpp"
#include "runtime/schema.hpp"

namespace meshkiln::runtime {

/// Reads one asset. It remembers the first fault and gives empty results for what is faulty, so a
/// decoder asks `ok()` only before it relies on a value.
class AssetReader {
 public:
  /// `refs` are the assets of `entry.refs`, in that order. `shared` is what `SharedData::of` gives.
  AssetReader(std::shared_ptr<const Pack> pack, const PackEntry& entry,
              std::vector<Handle<Asset>> refs, std::shared_ptr<const Pack> shared)
      : pack_(std::move(pack)), shared_(std::move(shared)), entry_(entry), refs_(std::move(refs)) {}

  [[nodiscard]] Result<Handle<Asset>> read();

  [[nodiscard]] bool ok() const { return !fault_; }
  /// Returns `holds`. `fault` completes a sentence that starts with the asset.
  bool require(bool holds, std::string_view fault);

  [[nodiscard]] Bytes blob(const fb::Blob* blob);

  /// A blob that is a whole number of `T`.
  template <class T>
  [[nodiscard]] Array<T> array(const fb::Blob* range) {
    const Bytes bytes = blob(range);
    require(bytes.size() % sizeof(T) == 0, "has a blob of the wrong size");
    return {{reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)}, bytes.owner()};
  }

  /// Null if the field is absent or nil.
  template <class T>
  [[nodiscard]] Handle<T> ref(const fb::Guid* guid) {
    return std::static_pointer_cast<const T>(ref(native<Guid>(guid), T::asset_kind));
  }

  /// Streams of `count` elements each.
  [[nodiscard]] std::vector<Attribute> streams(
      const flatbuffers::Vector<flatbuffers::Offset<fb::Stream>>* list, std::size_t count);
  /// The step at `position` of its list.
  [[nodiscard]] PathStep step(const fb::PathStep& stored_step, std::size_t position);
  /// Positions that are all below `end`.
  [[nodiscard]] std::span<const std::uint32_t> positions(
      const flatbuffers::Vector<std::uint32_t>* list, std::size_t end);

 private:
  [[nodiscard]] Handle<Asset> ref(const Guid& guid, AssetKind kind);
  template <class T, class Table>
  [[nodiscard]] std::shared_ptr<T> read_as();
  [[nodiscard]] Handle<Asset> read_by_kind();

  /// The entry that has the blobs.
  [[nodiscard]] const PackEntry& holder() const {
    return shared_ ? *shared_->shared_data() : entry_;
  }

  std::shared_ptr<const Pack> pack_;
  std::shared_ptr<const Pack> shared_;
  const PackEntry& entry_;
  std::vector<Handle<Asset>> refs_;
  std::optional<Diagnostic> fault_;
};

void decode(AssetReader& in, const fb::Mesh& table, MeshAsset& mesh);
void decode(AssetReader& in, const fb::Material& table, MaterialAsset& material);
void decode(AssetReader& in, const fb::Texture& table, TextureAsset& texture);
/// Leaves the clips unbound.
void decode(AssetReader& in, const fb::Scene& table, SceneAsset& scene);
void decode(AssetReader& in, const fb::Skeleton& table, SkeletonAsset& skeleton);
void decode(AssetReader& in, const fb::Skin& table, SkinAsset& skin);
void decode(AssetReader& in, const fb::Clip& table, ClipAsset& clip);

}  // namespace meshkiln::runtime
