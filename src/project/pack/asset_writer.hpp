#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "project/pack/pack_data.hpp"
#include "project/pack/pack_writer.hpp"
#include "runtime/schema.hpp"

namespace meshkiln {

using runtime::stored;

template <class Table>
using TableList = std::vector<flatbuffers::Offset<Table>>;

/// One asset, ready to be placed in a pack.
struct EncodedAsset {
  PackedAsset listed{};
  std::string_view name{};
  std::string_view extras{};
  flatbuffers::DetachedBuffer body{};
  /// Counts `body` against the memory limit.
  std::shared_ptr<void> body_memory{};
  /// Its blobs and their padding.
  std::vector<Bytes> data{};
  std::uint64_t data_size = 0;
  std::uint64_t checksum = 0;
  std::vector<Diagnostic> warnings{};
  ContentId content{};
  /// Whether its data has gone to a shared pack.
  bool shared = false;
};

/// Collects one asset's table, blobs and refs. Each asset has its own, so they are made in
/// parallel.
///
/// What is added lands in the pack in the order of the calls. The order in which arguments are
/// evaluated differs between compilers, so make each call a statement of its own.
class AssetWriter {
 public:
  [[nodiscard]] flatbuffers::FlatBufferBuilder& builder() { return builder_; }

  /// Shares the bytes.
  [[nodiscard]] fb::Blob blob(Bytes bytes);
  /// Lists the GUID among the refs, unless it is nil.
  [[nodiscard]] fb::Guid ref(const Guid& guid);
  /// Null for an empty text.
  [[nodiscard]] flatbuffers::Offset<flatbuffers::String> text(std::string_view value);
  /// The attribute's values without gaps, as `format`.
  [[nodiscard]] flatbuffers::Offset<fb::Stream> stream(const Attribute& attribute,
                                                       StreamFormat format);
  void warn(Diagnostic warning) { asset_.warnings.push_back(std::move(warning)); }

  template <class Table>
  [[nodiscard]] EncodedAsset finish(flatbuffers::Offset<Table> root) {
    builder_.Finish(root);
    return take();
  }

 private:
  [[nodiscard]] EncodedAsset take();

  flatbuffers::FlatBufferBuilder builder_{256};
  EncodedAsset asset_;
};

/// Puts the header and the table of contents before `data`, which has taken that of all assets.
/// `default_scene` may be nil.
[[nodiscard]] Result<WrittenPack> assemble_pack(std::span<EncodedAsset> assets, PackData& data,
                                                const Guid& source, const Guid& default_scene);

/// The pieces of the shared pack that holds `data`.
[[nodiscard]] Result<std::vector<Bytes>> assemble_shared_pack(const EncodedAsset& data);

/// The pieces as one.
[[nodiscard]] Bytes join_bytes(std::span<const Bytes> pieces);

/// The zeros that follow `size` bytes up to the next blob.
[[nodiscard]] Bytes padding_after(std::uint64_t size);

}  // namespace meshkiln
