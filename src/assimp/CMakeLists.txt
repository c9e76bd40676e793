# The parent's side of the child process. It does not link Assimp.
target_sources(meshkiln PRIVATE child.cpp request.cpp stated_materials.cpp)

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
  target_include_directories(meshkiln_assimp_worker PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(meshkiln_assimp_worker PRIVATE meshkiln_assimp meshkiln_fmt)
endif()
