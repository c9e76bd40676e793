#include "project/pack/asset_writer.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "core/try.hpp"
#include "core/warnings.hpp"
#include "runtime/format.hpp"

namespace meshkiln {
namespace {

using runtime::blob_alignment;
using runtime::PackHeader;

flatbuffers::Offset<flatbuffers::String> add_text(flatbuffers::FlatBufferBuilder& builder,
                                                  std::string_view text) {
  if (text.empty()) return {};
  return builder.CreateString(text.data(), text.size());
}

flatbuffers::Offset<fb::Asset> list_asset(flatbuffers::FlatBufferBuilder& builder,
                                          const EncodedAsset& asset) {
  builder.ForceVectorAlignment(asset.body.size(), 1, alignof(std::uint64_t));
  const auto body = builder.CreateVector(asset.body.data(), asset.body.size());
  std::vector<fb::Guid> guids;
  for (const Guid& ref : asset.listed.refs) guids.push_back(stored(ref));
  const auto refs = builder.CreateVectorOfStructs(guids);
  const auto key = add_text(builder, asset.listed.key);
  const auto name = add_text(builder, asset.name);
  const auto extras = add_text(builder, asset.extras);
  const fb::Guid guid = stored(asset.listed.guid);
  const fb::ContentId content(asset.content.high, asset.content.low);
  return fb::CreateAsset(builder, &guid, static_cast<fb::AssetKind>(asset.listed.kind), key, name,
                         extras, refs, body, asset.data_size, asset.checksum,
                         asset.content ? &content : nullptr, asset.shared);
}

enum class PackRole : std::uint8_t { of_source, shared };

/// The table of contents, padded so that the first blob is aligned.
Result<Bytes> write_tables(std::span<const EncodedAsset> assets, const Guid& source,
                           const Guid& default_scene, PackRole role) {
  constexpr std::size_t overhead = 184;
  std::size_t most = overhead;
  for (const EncodedAsset& asset : assets) {
    most += overhead + asset.body.size() + asset.listed.key.size() + asset.name.size() +
            asset.extras.size() + asset.listed.refs.size() * sizeof(Guid);
  }
  MESHKILN_CHECK(check_limit("pack tables", most, FLATBUFFERS_MAX_BUFFER_SIZE));

  const auto builder_memory = count_memory(most);
  flatbuffers::FlatBufferBuilder builder(most);
  TableList<fb::Asset> listed;
  for (const EncodedAsset& asset : assets) listed.push_back(list_asset(builder, asset));
  flatbuffers::Offset<fb::Asset> shared_data;
  if (role == PackRole::shared) {
    shared_data = listed.front();
    listed.clear();
  }
  const fb::Guid source_guid = stored(source);
  const fb::Guid scene_guid = stored(default_scene);
  builder.Finish(fb::CreateContentsDirect(
      builder, &source_guid, default_scene ? &scene_guid : nullptr, &listed, shared_data));
  const Bytes tables(std::as_bytes(std::span(builder.GetBufferPointer(), builder.GetSize())), {});
  return join_bytes(std::array{tables, padding_after(sizeof(PackHeader) + tables.size())});
}

/// The header and the tables.
Result<std::vector<Bytes>> write_front(std::span<const EncodedAsset> assets, const Guid& source,
                                       const Guid& default_scene, PackRole role) {
  MESHKILN_TRY(const Bytes tables, write_tables(assets, source, default_scene, role));
  PackHeader header{.tables_size = static_cast<std::uint32_t>(tables.size()),
                    .file_size = sizeof header + tables.size()};
  for (const EncodedAsset& asset : assets) header.file_size += asset.data_size;
  header.checksum = runtime::header_checksum(header, tables.span());
  return std::vector{copy_bytes(std::as_bytes(std::span(&header, 1))), tables};
}

}  // namespace

fb::Blob AssetWriter::blob(Bytes bytes) {
  const fb::Blob placed(asset_.data_size, bytes.size());
  for (Bytes& piece : std::array{std::move(bytes), padding_after(placed.size())}) {
    asset_.data_size += piece.size();
    if (!piece.empty()) asset_.data.push_back(std::move(piece));
  }
  return placed;
}

fb::Guid AssetWriter::ref(const Guid& guid) {
  if (guid) asset_.listed.refs.push_back(guid);
  return stored(guid);
}

flatbuffers::Offset<flatbuffers::String> AssetWriter::text(std::string_view value) {
  return add_text(builder_, value);
}

flatbuffers::Offset<fb::Stream> AssetWriter::stream(const Attribute& attribute,
                                                    StreamFormat format) {
  const fb::Blob data = blob(attribute.stream.packed(format).bytes);
  const auto name = text(attribute.name);
  return fb::CreateStream(builder_, static_cast<fb::Semantic>(attribute.semantic), attribute.set,
                          name, static_cast<fb::ComponentType>(format.type), format.components,
                          format.normalized, &data);
}

EncodedAsset AssetWriter::take() {
  std::vector<Guid>& refs = asset_.listed.refs;
  std::ranges::sort(refs);
  refs.erase(std::unique(refs.begin(), refs.end()), refs.end());
  asset_.body = builder_.Release();
  asset_.body_memory = count_memory(asset_.body.size());
  asset_.checksum = runtime::data_checksum(asset_.data);
  return std::move(asset_);
}

Result<WrittenPack> assemble_pack(std::span<EncodedAsset> assets, PackData& data,
                                  const Guid& source, const Guid& default_scene) {
  MESHKILN_TRY(const std::vector<Bytes> front,
               write_front(assets, source, default_scene, PackRole::of_source));
  WrittenPack pack = data.take();
  pack.pieces.insert(pack.pieces.begin(), front.begin(), front.end());
  Warnings warnings;
  std::set<ContentId> shared;
  for (EncodedAsset& asset : assets) {
    pack.assets.push_back(std::move(asset.listed));
    warnings.add(std::move(asset.warnings));
    if (asset.shared) shared.insert(asset.content);
  }
  pack.warnings = warnings.take();
  pack.shared.assign(shared.begin(), shared.end());
  return pack;
}

Result<std::vector<Bytes>> assemble_shared_pack(const EncodedAsset& data) {
  MESHKILN_TRY(std::vector<Bytes> pieces, write_front({&data, 1}, {}, {}, PackRole::shared));
  pieces.insert(pieces.end(), data.data.begin(), data.data.end());
  return pieces;
}

Bytes padding_after(std::uint64_t size) {
  static constexpr std::array<std::byte, blob_alignment> zeros{};
  return {std::span(zeros).first((blob_alignment - size % blob_alignment) % blob_alignment), {}};
}

Bytes join_bytes(std::span<const Bytes> pieces) {
  std::size_t size = 0;
  for (const Bytes& piece : pieces) size += piece.size();
  Buffer<std::byte> joined(size);
  std::byte* out = joined.data();
  for (const Bytes& piece : pieces) out = std::copy(piece.begin(), piece.end(), out);
  return std::move(joined).share();
}

}  // namespace meshkiln
