target_sources(meshkiln PRIVATE
  allowed_roots.cpp
  file_search.cpp
  folder_index.cpp
  material_steps.cpp
  side_file_kinds.cpp
  slots.cpp
  source_material.cpp
  texture_table.cpp)
