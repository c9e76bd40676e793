target_sources(meshkiln PRIVATE
  byte_masks.cpp
  census.cpp
  chunk_parser.cpp
  colors.cpp
  corner_shapes.cpp
  document.cpp
  group_count.cpp
  map_statement.cpp
  materials.cpp
  meshes.cpp
  mtl_material.cpp
  nodes.cpp
  outline.cpp
  quick_lines.cpp
  reader.cpp
  scalar_fields.cpp
  words.cpp)
