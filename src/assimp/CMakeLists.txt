# The parent's side of the child process. It does not link Assimp.
add_library(meshkiln_assimp_child STATIC EXCLUDE_FROM_ALL child.cpp request.cpp)
meshkiln_configure_target(meshkiln_assimp_child)
target_include_directories(meshkiln_assimp_child PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(meshkiln_assimp_child PUBLIC meshkiln meshkiln_fmt)

if(NOT meshkiln_has_assimp)
  return()
endif()

meshkiln_add_library(assimp import)
target_sources(meshkiln_assimp PRIVATE
  materials.cpp
  meshes.cpp
  nodes.cpp
  reader.cpp
  space.cpp)

if(MESHKILN_BUILD_CLI)
  meshkiln_add_program(meshkiln_assimp_worker meshkiln-assimp worker.cpp)
  target_link_libraries(meshkiln_assimp_worker PRIVATE meshkiln_assimp meshkiln_assimp_child)
endif()
