#include "runtime/asset_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/clip_binder.hpp"
#include "runtime/format.hpp"

namespace meshkiln::runtime {

bool AssetReader::require(bool holds, std::string_view fault) {
  if (!holds && ok()) {
    fault_ = diagnose(
        PackDamaged{.reason = fmt::format("'{}' {}", entry_.key, fault), .asset = entry_.guid},
        {.file = pack_->path()});
  }
  return holds;
}

Bytes AssetReader::blob(const fb::Blob* blob) {
  if (blob == nullptr) return {};
  const std::size_t present = holder().data.size();
  const bool fits = blob->offset() <= present && blob->size() <= present - blob->offset();
  if (!require(fits && blob->offset() % blob_alignment == 0, "has a misplaced blob")) return {};
  return {holder().data.subspan(blob->offset(), blob->size()), shared_ ? shared_ : pack_};
}

Handle<Asset> AssetReader::ref(const Guid& guid, AssetKind kind) {
  if (!guid) return nullptr;
  const auto place = std::ranges::lower_bound(entry_.refs, guid);
  if (!require(place != entry_.refs.end() && *place == guid, "names a GUID that its refs lack")) {
    return nullptr;
  }
  const Handle<Asset>& asset = refs_[static_cast<std::size_t>(place - entry_.refs.begin())];
  if (asset->kind == kind) return asset;
  if (ok()) fault_ = diagnose(WrongAssetKind{guid, kind, asset->kind}, {.file = pack_->path()});
  return nullptr;
}

std::vector<Attribute> AssetReader::streams(
    const flatbuffers::Vector<flatbuffers::Offset<fb::Stream>>* list, std::size_t count) {
  std::vector<Attribute> attributes;
  if (list == nullptr) return attributes;
  for (const fb::Stream* stream : *list) {
    const StreamFormat format{static_cast<ComponentType>(stream->type()), stream->components(),
                              stream->normalized()};
    Bytes bytes = blob(stream->data());
    require(known(stream->semantic(), stream->type()) && format.components >= 1 &&
                format.components <= 16 && bytes.size() == count * format.size(),
            "has a malformed stream");
    attributes.push_back({.semantic = static_cast<Semantic>(stream->semantic()),
                          .set = stream->set(),
                          .stream = {std::move(bytes), format, count, format.size()},
                          .name = std::string(text_of(stream->name()))});
  }
  return attributes;
}

PathStep AssetReader::step(const fb::PathStep& stored_step, std::size_t position) {
  const std::uint32_t parent = stored_step.parent();
  require(position == root_node ? parent == none : parent < position, "has a node out of order");
  return {.name = text_of(stored_step.name()), .parent = parent, .twin = stored_step.twin()};
}

std::span<const std::uint32_t> AssetReader::positions(
    const flatbuffers::Vector<std::uint32_t>* list, std::size_t end) {
  const std::span<const std::uint32_t> values = native_span<std::uint32_t>(list);
  require(std::ranges::all_of(values, [&](std::uint32_t value) { return value < end; }),
          "has a joint out of range");
  return values;
}

template <class T, class Table>
std::shared_ptr<T> AssetReader::read_as() {
  // All refs stay alive with the asset, also one that no field names. The registry counts on that
  // to load each once, and to tell what is out of date.
  struct WithRefs {
    T asset;
    std::vector<Handle<Asset>> refs;
  };
  const auto owner = std::make_shared<WithRefs>();
  owner->refs = refs_;
  std::shared_ptr<T> asset(owner, &owner->asset);
  static_cast<Asset&>(*asset) = {static_cast<const AssetInfo&>(entry_), pack_, shared_};
  const auto* table = verified_root<Table>(entry_.body.empty() ? holder().body : entry_.body);
  require(table != nullptr, "has a malformed table");
  if (table != nullptr) decode(*this, *table, *asset);
  return asset;
}

Handle<Asset> AssetReader::read_by_kind() {
  switch (entry_.kind) {
    case AssetKind::mesh:
      return read_as<MeshAsset, fb::Mesh>();
    case AssetKind::material:
      return read_as<MaterialAsset, fb::Material>();
    case AssetKind::texture:
      return read_as<TextureAsset, fb::Texture>();
    case AssetKind::skeleton:
      return read_as<SkeletonAsset, fb::Skeleton>();
    case AssetKind::skin:
      return read_as<SkinAsset, fb::Skin>();
    case AssetKind::clip:
      return read_as<ClipAsset, fb::Clip>();
    case AssetKind::scene:
      break;
  }
  const std::shared_ptr<SceneAsset> scene = read_as<SceneAsset, fb::Scene>();
  if (ok() && !scene->clips.empty()) {
    const ClipBinder binder(scene);
    for (BoundClip& bound : scene->clips) bound = binder.bind(bound.clip);
  }
  return scene;
}

Result<Handle<Asset>> AssetReader::read() {
  Handle<Asset> asset = read_by_kind();
  if (fault_) return fail(std::move(*fault_));
  return asset;
}

}  // namespace meshkiln::runtime
