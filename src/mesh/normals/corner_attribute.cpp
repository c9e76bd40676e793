#include "mesh/normals/fill_normals.hpp"
#include "mesh/polygons/corner_weld.hpp"
#include "mesh/vertex_remap.hpp"

namespace meshkiln {

void set_by_corner(Primitive& primitive, const PolygonChannel& channel, const Executor& executor) {
  const Array<Vec3> positions = primitive.find(Semantic::position)->stream.to_array<Vec3>();
  const Array<std::uint32_t> indices = primitive.index_stream.to_array<std::uint32_t>();
  WeldedCorners welded = weld_corners(
      {.positions = positions.span(), .corners = indices.span(), .channels = {channel}}, executor);

  const std::size_t count = welded.first_corners.size();
  Buffer<std::uint32_t> sources(count);
  Buffer<std::uint32_t> value_of_vertex(count);
  bool same_vertices = count == positions.size();
  for (std::size_t i = 0; i < count; ++i) {
    sources[i] = indices[welded.first_corners[i]];
    value_of_vertex[i] = channel.indices[welded.first_corners[i]];
    same_vertices = same_vertices && sources[i] == i;
  }
  if (!same_vertices) {
    gather_vertices(primitive, sources.span());
    primitive.index_stream = make_index_stream(std::move(welded.vertices), count);
  }

  const StreamFormat format{ComponentType::f32, channel.components};
  const Stream values{Bytes(std::as_bytes(channel.values), nullptr), format,
                      channel.values.size() / channel.components, format.size()};
  primitive.set({.semantic = channel.semantic,
                 .set = channel.set,
                 .stream = gather(values, value_of_vertex.span()),
                 .origin = channel.origin});
}

}  // namespace meshkiln
