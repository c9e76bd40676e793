# What each part needs. All of it comes from the system, and only for the parts that are built.
include(${CMAKE_CURRENT_LIST_DIR}/find.cmake)

find_package(tl-expected REQUIRED)
meshkiln_use_package(core Threads Threads::Threads -pthread "")
list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE loader_flags)
list(APPEND meshkiln_core_flags ${loader_flags})

# Only fmt's headers are used. Before release 11, <fmt/core.h> is light and needs one function,
# which src/core/format_library.cpp provides.
find_package(fmt REQUIRED)
add_library(meshkiln_fmt INTERFACE)
if(fmt_VERSION VERSION_LESS 11)
  target_include_directories(meshkiln_fmt SYSTEM INTERFACE
    $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
else()
  target_link_libraries(meshkiln_fmt INTERFACE fmt::fmt-header-only)
  # Without this, <fmt/core.h> lacks fmt::format from release 12 on.
  target_compile_definitions(meshkiln_fmt INTERFACE FMT_DEPRECATED_HEAVY_CORE)
endif()
if(APPLE)
  # On Linux, iconv is in the C library.
  meshkiln_use_package(core Iconv Iconv::Iconv -liconv "")
endif()
meshkiln_use_headers(core FastFloat FastFloat::fast_float)
meshkiln_use_headers(core nlohmann_json nlohmann_json::nlohmann_json)

# From release 1.0 on, glm::glm is a compiled library.
find_package(glm REQUIRED)
set(glm_headers $<IF:$<TARGET_EXISTS:glm::glm-header-only>,glm::glm-header-only,glm::glm>)
meshkiln_use_headers(core glm ${glm_headers})

if(MESHKILN_LOAD OR MESHKILN_RUNTIME)
  find_package(PkgConfig REQUIRED)
endif()

if(MESHKILN_RUNTIME)
  find_path(MESHKILN_FLATBUFFERS_INCLUDE flatbuffers/flatbuffers.h REQUIRED)
  find_program(MESHKILN_FLATC flatc REQUIRED)
  meshkiln_use_headers(runtime nlohmann_json nlohmann_json::nlohmann_json)
  meshkiln_use_module(runtime xxhash libxxhash libxxhash-dev)
endif()

if(MESHKILN_LOAD)
  meshkiln_use_headers(load glm ${glm_headers})
  meshkiln_use_module(load libdeflate libdeflate libdeflate-dev)
  meshkiln_use_module(load utf8proc libutf8proc libutf8proc-dev)
  if(MESHKILN_COLLADA)
    meshkiln_use_package(load pugixml pugixml::pugixml -lpugixml libpugixml-dev)
    meshkiln_use_module(load minizip minizip libminizip-dev)
    # minizip's own folder has headers with common names, such as crypt.h.
    list(TRANSFORM meshkiln_minizip_INCLUDE_DIRS REPLACE "/minizip$" "")
    set_property(TARGET PkgConfig::meshkiln_minizip
      PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${meshkiln_minizip_INCLUDE_DIRS})
  endif()
  if(MESHKILN_GLTF)
    meshkiln_use_headers(load nlohmann_json nlohmann_json::nlohmann_json)
    meshkiln_look_for(meshkiln_has_draco MESHKILN_DRACO "Draco decompression" PACKAGES draco)
  endif()
  if(meshkiln_has_draco)
    meshkiln_use_package(load draco draco::draco -ldraco libdraco-dev)
  endif()
endif()

if(MESHKILN_IMPORT)
  meshkiln_use_package(import meshoptimizer meshoptimizer::meshoptimizer -lmeshoptimizer
    libmeshoptimizer-dev)
  meshkiln_use_headers(import nlohmann_json nlohmann_json::nlohmann_json)
  meshkiln_use_module(import libdeflate libdeflate libdeflate-dev)
  meshkiln_use_module(import openexr OpenEXR "libopenexr-dev;libimath-dev")
  meshkiln_use_module(import qhull qhull_r libqhull-dev)
  meshkiln_use_module(import spng spng libspng-dev)
  meshkiln_use_module(import stb stb libstb-dev)
  meshkiln_use_module(import tiff libtiff-4 libtiff-dev)
  meshkiln_use_module(import turbojpeg libturbojpeg libturbojpeg0-dev)
  meshkiln_use_module(import webp libwebp libwebp-dev)
  meshkiln_use_module(import zstd libzstd libzstd-dev)

  # The bridge hands its result over as glTF.
  if(NOT MESHKILN_GLTF)
    set(MESHKILN_ASSIMP OFF)
  endif()
  meshkiln_look_for(meshkiln_has_assimp MESHKILN_ASSIMP "the bridge to Assimp" MODULES assimp>=5.2)
  if(meshkiln_has_assimp)
    meshkiln_use_module(assimp libassimp assimp libassimp-dev)
  endif()
endif()

if(MESHKILN_PROJECT)
  meshkiln_use_headers(project nlohmann_json nlohmann_json::nlohmann_json)
  meshkiln_use_module(project xxhash libxxhash libxxhash-dev)
  find_path(MESHKILN_PROTOZERO_INCLUDE protozero/pbf_reader.hpp REQUIRED)

  meshkiln_look_for(meshkiln_has_remote_cache MESHKILN_REMOTE_CACHE "the remote cache"
    MODULES libcurl libcrypto>=3)
  if(meshkiln_has_remote_cache)
    # Only their headers are used. The libraries are loaded when a cook is given a URL.
    pkg_check_modules(meshkiln_curl REQUIRED IMPORTED_TARGET libcurl)
    pkg_check_modules(meshkiln_crypto REQUIRED IMPORTED_TARGET libcrypto)
  endif()
endif()
