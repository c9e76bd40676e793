#include "project/pack/encode_meshlets.hpp"

#include <map>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "core/try.hpp"
#include "vertex_data/meshlets.hpp"

namespace meshkiln {
namespace {

fb::MeshletRange add_part(MeshletLists& lists, const MeshletSource& source, const fb::Submesh& part,
                          const MeshletOptions& options) {
  Buffer<std::uint32_t> indices(part.index_count());
  for (std::size_t i = 0; i < indices.size(); ++i) {
    indices[i] = source.indices[part.first_index() + i] - part.first_vertex();
  }
  const std::size_t first = lists.meshlets.size();
  add_meshlets(lists, indices.span(),
               source.positions.subspan(part.first_vertex(), part.vertex_count()),
               part.first_vertex(), options);
  // Triangles that deform may come to face any way.
  if (part.skinned() || source.has_morphs) {
    for (Meshlet& meshlet : std::span(lists.meshlets).subspan(first)) {
      meshlet.cone_axis = {};
      meshlet.cone_cutoff = 1;
    }
  }
  return {static_cast<std::uint32_t>(first),
          static_cast<std::uint32_t>(lists.meshlets.size() - first)};
}

}  // namespace

Result<flatbuffers::Offset<fb::Meshlets>> write_meshlets(AssetWriter& out,
                                                         const MeshletSource& source,
                                                         const MeshletOptions& options) {
  MeshletLists lists;
  std::vector<fb::MeshletRange> ranges(source.parts.size());
  // A submesh whose levels have ended names the same indices again.
  std::map<std::uint32_t, fb::MeshletRange> by_first_index;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const fb::Submesh& part = source.parts[i];
    if (part.corners() != 3 || part.index_count() == 0) continue;
    const auto [place, is_new] = by_first_index.try_emplace(part.first_index());
    if (is_new) place->second = add_part(lists, source, part, options);
    ranges[i] = place->second;
    MESHKILN_CHECK(check_limit("elements", lists.corners.size(), UINT32_MAX));
  }
  const fb::Blob meshlets = out.blob(Array<Meshlet>(std::move(lists.meshlets)).bytes());
  const fb::Blob vertices = out.blob(Array<std::uint32_t>(std::move(lists.vertices)).bytes());
  const fb::Blob corners = out.blob(Array<std::uint8_t>(std::move(lists.corners)).bytes());
  return fb::CreateMeshletsDirect(out.builder(), &ranges, &meshlets, &vertices, &corners);
}

}  // namespace meshkiln
