target_sources(meshkiln PRIVATE
  bake_images.cpp
  files_read.cpp
  flat.cpp
  load.cpp
  private_copy.cpp
  read_context.cpp
  save.cpp
  side_file_list.cpp
  side_file_users.cpp
  side_files.cpp
  source_file.cpp
  summary.cpp
  table.cpp
  vertex_colors.cpp
  write_log.cpp)

add_subdirectory(collada)
add_subdirectory(fbx)
add_subdirectory(gltf)
add_subdirectory(obj)
add_subdirectory(ply)
add_subdirectory(stl)
