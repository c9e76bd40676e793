target_sources(meshkiln_core PRIVATE
  animation.cpp
  decompose.cpp
  deform.cpp
  faults.cpp
  framing.cpp
  graphics_numbers.cpp
  hazards.cpp
  hierarchy.cpp
  material.cpp
  material_table.cpp
  mesh.cpp
  pose.cpp
  resample.cpp
  samples.cpp
  stream.cpp
  validate.cpp
  vertex_layout.cpp)
