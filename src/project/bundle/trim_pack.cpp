#include "project/bundle/trim_pack.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "project/pack/asset_writer.hpp"
#include "runtime/format.hpp"
#include "runtime/schema.hpp"

namespace meshkiln {
namespace {

using runtime::PackEntry;

flatbuffers::Offset<fb::Asset> list_again(flatbuffers::FlatBufferBuilder& builder,
                                          const PackEntry& asset) {
  builder.ForceVectorAlignment(asset.body.size(), 1, alignof(std::uint64_t));
  const auto body = builder.CreateVector(reinterpret_cast<const std::uint8_t*>(asset.body.data()),
                                         asset.body.size());
  std::vector<fb::Guid> guids;
  for (const Guid& ref : asset.refs) guids.push_back(runtime::stored(ref));
  const auto refs = builder.CreateVectorOfStructs(guids);
  const auto key = builder.CreateString(std::string(asset.key));
  const auto name = builder.CreateString(std::string(asset.name));
  const auto extras = builder.CreateString(std::string(asset.extras));
  const fb::Guid guid = runtime::stored(asset.guid);
  const fb::ContentId content(asset.content.high, asset.content.low);
  return fb::CreateAsset(builder, &guid, static_cast<fb::AssetKind>(asset.kind), key, name, extras,
                         refs, body, asset.data.size(), asset.checksum,
                         asset.content ? &content : nullptr, asset.shared);
}

std::vector<PackEntry> entries_to_keep(const runtime::Pack& pack, const std::set<Guid>& kept) {
  const bool has_clip = std::ranges::any_of(pack.assets(), [&](const PackEntry& asset) {
    return asset.kind == AssetKind::clip && kept.contains(asset.guid);
  });
  std::vector<PackEntry> entries;
  for (const PackEntry& asset : pack.assets()) {
    if (kept.contains(asset.guid)) {
      entries.push_back(asset);
    } else if (has_clip && asset.kind == AssetKind::scene) {
      entries.push_back(
          {{asset.guid, asset.kind, asset.key}, asset.body, {}, runtime::data_checksum({})});
    }
  }
  return entries;
}

}  // namespace

std::vector<Bytes> trim_pack(const runtime::Pack& pack, const std::set<Guid>& kept) {
  runtime::PackHeader header;
  std::memcpy(&header, pack.bytes().data(), sizeof header);
  header.file_size = sizeof header;

  flatbuffers::FlatBufferBuilder builder;
  std::vector<flatbuffers::Offset<fb::Asset>> listed;
  // The header and the tables come first.
  std::vector<Bytes> pieces(2);
  for (const PackEntry& asset : entries_to_keep(pack, kept)) {
    listed.push_back(list_again(builder, asset));
    pieces.emplace_back(asset.data, pack.bytes().owner());
    header.file_size += asset.data.size();
  }
  const fb::Guid source = runtime::stored(pack.source());
  const fb::Guid scene = runtime::stored(pack.default_scene());
  builder.Finish(fb::CreateContentsDirect(
      builder, &source, kept.contains(pack.default_scene()) ? &scene : nullptr, &listed));

  const Bytes tables(std::as_bytes(std::span(builder.GetBufferPointer(), builder.GetSize())), {});
  pieces[1] = join_bytes(std::array{tables, padding_after(sizeof header + tables.size())});
  header.tables_size = static_cast<std::uint32_t>(pieces[1].size());
  header.file_size += header.tables_size;
  header.checksum = runtime::header_checksum(header, pieces[1].span());
  pieces[0] = copy_bytes(std::as_bytes(std::span(&header, 1)));
  return pieces;
}

}  // namespace meshkiln
