#include <fmt/core.h>

#include <algorithm>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "core/try.hpp"
#include "meshkiln/interleave.hpp"
#include "project/pack/encode.hpp"
#include "project/pack/encode_meshlets.hpp"
#include "project/pack/quantize_mesh.hpp"

namespace meshkiln {
namespace {

bool holds(const VertexLayout& layout, const Attribute& attribute) {
  return std::ranges::any_of(layout.attributes, [&](const VertexAttribute& held) {
    return held.semantic == attribute.semantic &&
           (held.semantic == Semantic::custom ? held.name == attribute.name
                                              : held.set == attribute.set);
  });
}

/// A pack's options have no `clamp`.
Diagnostic with_hint_for_packs(Diagnostic error) {
  if (error.code == Code::value_does_not_fit) {
    error.hint = "give the attribute a wider encoding in vertexLayout, such as float32";
  }
  return error;
}

class MeshEncoder {
 public:
  MeshEncoder(const PackInput& input, std::size_t index)
      : input_(input), index_(index), mesh_(input.scene.meshes[index]) {
    if (index < input.processed.lods.size()) chains_ = input.processed.lods[index];
  }

  Result<EncodedAsset> encode() {
    if (!mesh_.primitives.empty()) MESHKILN_CHECK(make_buffers());
    const std::vector<fb::Submesh> submeshes = list_submeshes();
    all_parts_ = submeshes;
    MESHKILN_TRY(const TableList<fb::Lod> lods, write_lods(submeshes));
    const fb::Blob vertices = out_.blob(data_.vertices);
    const Bytes all_indices =
        index_pieces_.size() == 1 ? index_pieces_.front() : join_bytes(index_pieces_);
    const fb::Blob indices = out_.blob(all_indices);
    MESHKILN_TRY(const auto meshlets, write_any_meshlets(all_indices));
    const TableList<fb::VertexAttribute> attributes = write_attributes();
    const TableList<fb::Morph> morphs = write_morphs();
    const TableList<fb::Variant> variants = write_variants();
    std::vector<fb::Guid> slots;
    for (const MaterialIndex slot : merged_.materials) slots.push_back(out_.ref(input_.guid(slot)));
    const fb::Bounds box = stored(bounds());
    std::vector<fb::Quantization> quantization;
    for (const runtime::Quantization& each : quantization_) {
      quantization.emplace_back(static_cast<fb::Mapping>(each.mapping), stored(each.offset),
                                stored(each.scale), each.error);
    }
    return out_.finish(fb::CreateMeshDirect(
        out_.builder(), &attributes, data_.layout.stride,
        static_cast<std::uint32_t>(data_.vertex_count), &vertices,
        static_cast<fb::ComponentType>(data_.indices.format.type), &indices, &submeshes, &slots,
        &lods, &morphs, &variants, &box, quantization.empty() ? nullptr : &quantization, meshlets));
  }

 private:
  Result<void> make_buffers() {
    MESHKILN_TRY(merged_, merge(mesh_, input_.job.limits));
    const std::vector<VertexAttribute>& wanted = input_.job.options.vertex_layout;
    MESHKILN_TRY(const VertexLayout layout, wanted.empty()
                                                ? layout_for(merged_.attributes)
                                                : layout_for(merged_.attributes, wanted));
    MESHKILN_CHECK(write_vertices(layout).map_error(with_hint_for_packs));
    index_pieces_.push_back(data_.indices.bytes);
    index_count_ = data_.indices.count;
    for (const Attribute& attribute : merged_.attributes) {
      if (!wanted.empty() || holds(layout, attribute)) continue;
      out_.warn(diagnose(FeatureDropped{
          fmt::format("attribute '{}', which has more than four components", attribute.name)}));
    }
    return {};
  }

  Result<void> write_vertices(const VertexLayout& layout) {
    if (!input_.job.options.quantize) {
      MESHKILN_TRY(data_, interleave(merged_, layout, {.executor = &input_.job.executor}));
      return {};
    }
    MESHKILN_TRY(QuantizedVertices quantized, quantize_mesh(input_, index_, merged_, layout));
    data_ = std::move(quantized.data);
    quantization_ = std::move(quantized.quantization);
    return {};
  }

  /// What bounds have to hold: the source's, unless they were rounded for the GPU.
  [[nodiscard]] Array<Vec3> stored_positions() const {
    const Attribute* source = find(merged_.attributes, Semantic::position);
    const VertexAttribute* stored_as = data_.layout.find(Semantic::position);
    if (source == nullptr) return {};
    if (stored_as == nullptr || stored_as->format.encoding == Encoding::float32) {
      return source->stream.to_array<Vec3>();
    }
    runtime::MeshAsset view;
    view.layout = data_.layout;
    view.vertices = data_.vertices;
    view.quantization = quantization_;
    Buffer<Vec3> positions(data_.vertex_count);
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const Vec4 position = view.read(*stored_as, i);
      positions[i] = {position.x, position.y, position.z};
    }
    return std::move(positions).share();
  }

  Result<flatbuffers::Offset<fb::Meshlets>> write_any_meshlets(const Bytes& indices) {
    if (!input_.job.options.meshlets) return flatbuffers::Offset<fb::Meshlets>();
    const Array<Vec3> positions = stored_positions();
    const StreamFormat format = data_.indices.format;
    return write_meshlets(out_,
                          {.parts = all_parts_,
                           .indices = {indices.data(), format, index_count_, format.size()},
                           .positions = positions.span(),
                           .has_morphs = !mesh_.morphs.empty()},
                          *input_.job.options.meshlets);
  }

  [[nodiscard]] std::vector<fb::Submesh> list_submeshes() const {
    const bool skinned = data_.layout.find(Semantic::joints) != nullptr &&
                         data_.layout.find(Semantic::weights) != nullptr;
    std::vector<fb::Submesh> submeshes;
    for (const Submesh& part : merged_.submeshes) {
      submeshes.emplace_back(part.first_index, part.index_count, part.first_vertex,
                             part.vertex_count, part.slot, static_cast<std::uint8_t>(part.topology),
                             skinned && part.skinned);
    }
    return submeshes;
  }

  /// A submesh whose chain has ended stays at its last level.
  Result<TableList<fb::Lod>> write_lods(std::vector<fb::Submesh> submeshes) {
    TableList<fb::Lod> lods;
    float error = 0;
    for (std::size_t level = 0;; ++level) {
      const std::size_t before = index_count_;
      for (std::size_t i = 0; i < chains_.size(); ++i) {
        // Where merging split vertices to fill normals in, the chain no longer fits them.
        const bool fits = submeshes[i].vertex_count() == mesh_.primitives[i].vertex_count();
        if (level >= chains_[i].size() || !fits) continue;
        error = std::max(error, chains_[i][level].error);
        MESHKILN_TRY(submeshes[i], append_indices(submeshes[i], chains_[i][level]));
      }
      if (index_count_ == before) return lods;
      lods.push_back(fb::CreateLodDirect(out_.builder(), error, &submeshes));
      all_parts_.insert(all_parts_.end(), submeshes.begin(), submeshes.end());
    }
  }

  Result<fb::Submesh> append_indices(const fb::Submesh& part, const Lod& lod) {
    Buffer<std::uint32_t> indices(lod.indices.size());
    for (std::size_t i = 0; i < indices.size(); ++i)
      indices[i] = lod.indices[i] + part.first_vertex();
    const auto first = static_cast<std::uint32_t>(index_count_);
    index_count_ += indices.size();
    MESHKILN_CHECK(check_limit("elements", index_count_, UINT32_MAX));
    index_pieces_.push_back(
        Stream::of(std::move(indices).share()).packed(data_.indices.format).bytes);
    return fb::Submesh(first, static_cast<std::uint32_t>(lod.indices.size()), part.first_vertex(),
                       part.vertex_count(), part.slot(), part.corners(), part.skinned());
  }

  TableList<fb::VertexAttribute> write_attributes() {
    TableList<fb::VertexAttribute> attributes;
    for (const VertexAttribute& attribute : data_.layout.attributes) {
      const auto name = out_.text(attribute.name);
      attributes.push_back(fb::CreateVertexAttribute(
          out_.builder(), static_cast<fb::Semantic>(attribute.semantic), attribute.set, name,
          static_cast<fb::Encoding>(attribute.format.encoding), attribute.format.components,
          attribute.offset));
    }
    return attributes;
  }

  TableList<fb::Morph> write_morphs() {
    merged_.targets.resize(mesh_.morphs.size());
    TableList<fb::Morph> morphs;
    for (std::size_t i = 0; i < mesh_.morphs.size(); ++i) {
      TableList<fb::Stream> streams;
      for (const Attribute& attribute : merged_.targets[i].attributes) {
        if (!holds(data_.layout, attribute)) continue;
        streams.push_back(
            out_.stream(attribute, {ComponentType::f32, attribute.stream.format.components}));
      }
      const auto offsets = out_.builder().CreateVector(streams);
      const auto name = out_.text(mesh_.morphs[i].name);
      morphs.push_back(fb::CreateMorph(out_.builder(), name, mesh_.morphs[i].weight, offsets));
    }
    return morphs;
  }

  TableList<fb::Variant> write_variants() {
    TableList<fb::Variant> variants;
    for (std::uint32_t i = 0; i < mesh_.primitives.size(); ++i) {
      for (const VariantMaterial& entry : mesh_.primitives[i].variants) {
        const fb::Guid material = out_.ref(input_.guid(entry.material));
        const auto name = out_.text(input_.scene[entry.variant].name);
        variants.push_back(fb::CreateVariant(out_.builder(), name, i, &material));
      }
    }
    return variants;
  }

  [[nodiscard]] Bounds bounds() const {
    Bounds box;
    if (!quantization_.empty()) {
      for (const Vec3 position : stored_positions()) box.add(position);
    } else if (const Attribute* positions = find(merged_.attributes, Semantic::position)) {
      for (const Vec3 position : positions->stream.to_array<Vec3>()) box.add(position);
    }
    return box;
  }

  const PackInput& input_;
  std::size_t index_;
  const Mesh& mesh_;
  std::span<const LodChain> chains_;
  AssetWriter out_;
  MergedMesh merged_;
  VertexData data_{.indices = {.format = format_of<std::uint16_t>}};
  std::vector<runtime::Quantization> quantization_;
  /// The full mesh's submeshes, then those of each level.
  std::vector<fb::Submesh> all_parts_;
  /// The full mesh's indices, then those of each level.
  std::vector<Bytes> index_pieces_;
  std::size_t index_count_ = 0;
};

}  // namespace

Result<EncodedAsset> encode_mesh(const PackInput& input, std::size_t index) {
  return MeshEncoder(input, index).encode();
}

}  // namespace meshkiln
