cmake_minimum_required(VERSION 3.25)
project(meshkiln LANGUAGES CXX)

# Given to project(), these would also become those of a parent project that states none.
set(meshkiln_VERSION 0.1.0)
set(meshkiln_DESCRIPTION "Imports 3D models into one correct scene, fast")

include(CMakeDependentOption)
option(MESHKILN_IMPORT "Build meshkiln::meshkiln, which reads, processes and writes models" ON)
option(MESHKILN_LOAD "Build meshkiln::load, which only reads models" ${MESHKILN_IMPORT})
if(MESHKILN_IMPORT)
  set(MESHKILN_LOAD ON)
endif()
option(MESHKILN_RUNTIME "Build meshkiln::runtime, which loads packs" ON)
cmake_dependent_option(MESHKILN_PROJECT "Build meshkiln::project, which cooks packs" ON
  "MESHKILN_IMPORT;MESHKILN_RUNTIME" OFF)
cmake_dependent_option(MESHKILN_BUILD_CLI "Build the meshkiln command" ${PROJECT_IS_TOP_LEVEL}
  MESHKILN_PROJECT OFF)
cmake_dependent_option(MESHKILN_C "Build the C API's shared libraries" ON MESHKILN_RUNTIME OFF)
cmake_dependent_option(MESHKILN_PYTHON "Build the Python module, for pyproject.toml" OFF
  MESHKILN_BUILD_CLI OFF)

set(meshkiln_formats 3mf collada fbx gltf obj ply stl usd)
foreach(format IN LISTS meshkiln_formats)
  string(TOUPPER ${format} name)
  option(MESHKILN_${name} "Read ${name} files" ON)
endforeach()

option(MESHKILN_ASSIMP "Build the bridge to Assimp for other formats, if Assimp is found" ON)
option(MESHKILN_DRACO "Read Draco-compressed glTF, if Draco is found or fetched" ON)
option(MESHKILN_REMOTE_CACHE "Share cooked files over HTTP, if libcurl and OpenSSL are found" ON)
option(MESHKILN_VIEWER "Build meshkiln-view with the command, if its libraries are found" ON)

option(MESHKILN_SYSTEM_LIBRARIES "Use the system's libraries where it has them" ON)
option(MESHKILN_DOWNLOAD "Download and build the libraries that are missing" ON)
# Read here, or CMake calls it unused where no library is missing.
message(VERBOSE "Downloading missing libraries: ${MESHKILN_DOWNLOAD}")

option(MESHKILN_BUILD_TESTS "Build the tests" OFF)
option(MESHKILN_BUILD_BENCH "Build meshkiln-bench, which needs Assimp, tinyobjloader and tinygltf" OFF)
option(MESHKILN_FUZZ "Build meshkiln-fuzz with the tests, which needs Clang" OFF)
option(MESHKILN_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(MESHKILN_PRECOMPILE "Precompile common headers, which ccache cannot cache" OFF)
option(MESHKILN_UNITY "Compile the files of each folder as one unit" ON)
option(MESHKILN_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()
if((MESHKILN_BUILD_TESTS OR MESHKILN_BUILD_BENCH) AND NOT MESHKILN_BUILD_CLI)
  message(FATAL_ERROR "The tests and the benchmark need every library and the command.")
endif()

include(cmake/targets.cmake)
include(cmake/dependencies.cmake)
include(cmake/meshkiln_add_assets.cmake)

add_subdirectory(src)

if(MESHKILN_PYTHON)
  add_subdirectory(python)
endif()

if(MESHKILN_BUILD_BENCH)
  add_subdirectory(bench)
endif()

if(MESHKILN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(fuzz)
  add_subdirectory(tests)
endif()

if(MESHKILN_UNITY)
  meshkiln_unite_folders()
endif()

if(MESHKILN_INSTALL)
  include(cmake/install/install.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/install/cpack.cmake)
  endif()
endif()
