# Which rows of libraries.cmake each part uses. Only the parts that are built need theirs.
include(${CMAKE_CURRENT_LIST_DIR}/use.cmake)

meshkiln_provide(expected)
meshkiln_provide(fmt)
meshkiln_use(core threads fast_float json glm)
if(APPLE)
  # On Linux, iconv is in the C library.
  meshkiln_use(core iconv)
endif()

if(MESHKILN_RUNTIME)
  meshkiln_provide(flatbuffers)
  meshkiln_use(runtime json xxhash zstd)
endif()

if(MESHKILN_LOAD)
  meshkiln_use(load glm libdeflate utf8proc)
  if(MESHKILN_COLLADA OR MESHKILN_3MF)
    meshkiln_use(load pugixml)
  endif()
  if(MESHKILN_USD)
    meshkiln_use(load lz4)
  endif()
  if(MESHKILN_GLTF)
    meshkiln_use(load json)
    meshkiln_look_for(meshkiln_has_draco MESHKILN_DRACO "Draco decompression" draco)
  endif()
  if(meshkiln_has_draco)
    meshkiln_use(load draco)
  endif()
endif()

if(MESHKILN_IMPORT)
  meshkiln_use(import
    meshoptimizer json libdeflate openexr imath qhull spng stb turbojpeg tiff webp zstd astcenc)

  # The bridge hands its result over as glTF.
  if(NOT MESHKILN_GLTF)
    set(MESHKILN_ASSIMP OFF)
  endif()
  meshkiln_look_for(meshkiln_has_assimp MESHKILN_ASSIMP "the bridge to Assimp" assimp)
  if(meshkiln_has_assimp)
    meshkiln_use(assimp assimp)
  endif()
endif()

if(MESHKILN_PROJECT)
  meshkiln_use(project json protozero xxhash zstd)

  # Only their headers are used. The libraries are loaded when a cook is given a URL.
  meshkiln_look_for(meshkiln_has_remote_cache MESHKILN_REMOTE_CACHE "the remote cache" curl openssl)
  if(meshkiln_has_remote_cache)
    meshkiln_use(project curl openssl)
  endif()
endif()

if(MESHKILN_BUILD_CLI)
  meshkiln_provide(cli11)
endif()
if(MESHKILN_BUILD_TESTS)
  meshkiln_use(tests gtest rapidcheck)
endif()

meshkiln_report_missing()
if(meshkiln_fetched)
  add_subdirectory(${CMAKE_CURRENT_LIST_DIR}/fetched fetched)
endif()

# Only fmt's headers are used. Before release 11, which brought base.h, <fmt/core.h> is light and
# needs one function, which src/core/format_library.cpp provides.
add_library(meshkiln_fmt INTERFACE)
target_link_libraries(meshkiln_fmt INTERFACE meshkiln_dep::fmt)
if(NOT fmt IN_LIST meshkiln_fetched AND EXISTS ${MESHKILN_fmt_INCLUDE}/fmt/base.h)
  # Without the second, <fmt/core.h> lacks fmt::format from release 12 on.
  target_compile_definitions(meshkiln_fmt INTERFACE FMT_HEADER_ONLY=1 FMT_DEPRECATED_HEAVY_CORE)
endif()
