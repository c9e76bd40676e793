# Every .cpp file of a folder is built. docs/architecture.md says what each folder holds.

meshkiln_add_library(core)
set(system posix)
if(WIN32)
  set(system windows)
endif()
meshkiln_add_folders(meshkiln_core core core/platform core/platform/${system} scene)
meshkiln_unite_new_files(meshkiln_core core)
target_link_libraries(meshkiln_core PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(meshkiln_core PRIVATE MESHKILN_VERSION="${meshkiln_VERSION}")
set_source_files_properties(core/format_library.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  SKIP_PRECOMPILE_HEADERS ON)

if(MESHKILN_RUNTIME)
  meshkiln_add_library(runtime core)
  add_subdirectory(runtime)
endif()

if(MESHKILN_LOAD)
  meshkiln_add_library(load core)
  meshkiln_add_folders(meshkiln_load
    mesh mesh/polygons mesh/normals mesh/space mesh/flatten image input material load)
  if(MESHKILN_COLLADA OR MESHKILN_3MF OR MESHKILN_USD)
    meshkiln_add_folders(meshkiln_load input/zip)
  endif()
  meshkiln_unite_new_files(meshkiln_load load)
  add_subdirectory(formats)
endif()

if(MESHKILN_IMPORT)
  meshkiln_add_library(import load)
  meshkiln_add_folders(meshkiln codecs vertex_data steps
    save save/gltf save/gltf/compress save/gltf/repair save/obj)
  add_subdirectory(assimp)
endif()

if(MESHKILN_PROJECT)
  meshkiln_add_library(project import runtime)
  foreach(folder IN ITEMS files settings identity pack sources output bundle cook verify)
    meshkiln_add_folders(meshkiln_project project/${folder})
  endforeach()
  target_link_libraries(meshkiln_project PRIVATE $<BUILD_INTERFACE:meshkiln_pack_schema>)
  add_subdirectory(project/cache)
endif()

if(MESHKILN_C)
  add_subdirectory(c)
endif()

if(MESHKILN_BUILD_CLI)
  add_subdirectory(cli)
endif()
