#include <tiny_obj_loader.h>

#include <stdexcept>

#include "loaders.hpp"
#include "measure.hpp"
#include "peer_weld.hpp"
#include "touch.hpp"

namespace meshkiln::bench {
namespace {

/// The mesh is triangulated. Each run of faces with one material is a primitive.
void weld_mesh(const tinyobj::mesh_t& mesh, PeerWeld& weld, std::vector<std::uint32_t>& indices) {
  for (std::size_t face = 0; face < mesh.indices.size() / 3; ++face) {
    if (face == 0 || mesh.material_ids[face] != mesh.material_ids[face - 1]) weld.start_primitive();
    for (const tinyobj::index_t& corner : std::span(mesh.indices).subspan(3 * face, 3)) {
      indices.push_back(weld.add({.position = static_cast<std::uint32_t>(corner.vertex_index),
                                  .uv = static_cast<std::uint32_t>(corner.texcoord_index),
                                  .normal = static_cast<std::uint32_t>(corner.normal_index)}));
    }
  }
}

}  // namespace

double time_tinyobjloader(const std::string& path) {
  tinyobj::ObjReaderConfig config;
  config.triangulate = true;
  // Otherwise it invents a colour for each vertex.
  config.vertex_color = false;
  tinyobj::ObjReader reader;

  const Stopwatch stopwatch;
  if (!reader.ParseFromFile(path, config)) throw std::runtime_error(reader.Error());
  std::size_t corners = 0;
  for (const tinyobj::shape_t& shape : reader.GetShapes()) corners += shape.mesh.indices.size();
  const tinyobj::attrib_t& arrays = reader.GetAttrib();
  PeerWeld weld(arrays.vertices, arrays.texcoords, arrays.normals, corners);
  std::vector<std::uint32_t> indices;
  indices.reserve(corners);
  for (const tinyobj::shape_t& shape : reader.GetShapes()) weld_mesh(shape.mesh, weld, indices);
  touch(weld.vertices());
  touch(indices);
  return stopwatch.seconds();
}

}  // namespace meshkiln::bench
