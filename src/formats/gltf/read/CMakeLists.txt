target_sources(meshkiln PRIVATE
  accessors.cpp
  brackets.cpp
  buffers.cpp
  clips.cpp
  container.cpp
  data_uri.cpp
  draco_jobs.cpp
  forecast.cpp
  hierarchy.cpp
  images.cpp
  instances.cpp
  json_reader.cpp
  json_values.cpp
  long_lists.cpp
  meshes.cpp
  meshopt.cpp
  node_copies.cpp
  outline.cpp
  parse_data.cpp
  parse_materials.cpp
  parse_meshes.cpp
  parse_nodes.cpp
  parse_root.cpp
  parser.cpp
  plain_primitives.cpp
  prescan.cpp
  primitive.cpp
  reader.cpp
  references.cpp
  scan.cpp
  skins.cpp
  specular_glossiness.cpp
  stream_repairs.cpp
  topology.cpp)

if(meshkiln_has_draco)
  target_sources(meshkiln PRIVATE draco.cpp)
else()
  target_sources(meshkiln PRIVATE draco_off.cpp)
endif()
