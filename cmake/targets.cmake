# The settings that every target of the project shares.
function(meshkiln_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    COMPILE_WARNING_AS_ERROR ${MESHKILN_WERROR})
  if(MSVC)
    # Sources and messages are UTF-8. From Visual Studio 2022 on, /fp:precise fuses no multiply-adds.
    target_compile_options(${target} PRIVATE /utf-8 /bigobj /permissive- /fp:precise
      $<IF:$<CXX_COMPILER_ID:MSVC>,/Zc:preprocessor,/clang:-ffp-contract=off>)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  elseif(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
      -Wno-missing-field-initializers
      # Fused multiply-adds would make results differ between machines.
      -ffp-contract=off -fno-math-errno)
    if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
      # So would the sign of char, which Linux leaves out on ARM.
      target_compile_options(${target} PRIVATE -fsigned-char)
    endif()
  endif()
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC spills AVX registers as if it had aligned the stack for them, which on Windows it has not.
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj,-muse-unaligned-vector-move
      -fno-keep-inline-dllexport)
  endif()
  if(WIN32)
    target_compile_definitions(${target} PRIVATE NOMINMAX)
  endif()
  set_property(GLOBAL APPEND PROPERTY MESHKILN_TARGETS ${target})
endfunction()

# Adds the .cpp files of these folders, and not those below them.
function(meshkiln_add_folders target)
  foreach(folder IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    target_sources(${target} PRIVATE ${sources})
  endforeach()
endfunction()

# Makes one translation unit of the files that `target` has gained since the last call. The readers
# use it, since every user compiles them.
function(meshkiln_unite_new_files target group)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    get_source_file_property(earlier ${source} TARGET_DIRECTORY ${target} UNITY_GROUP)
    if(NOT earlier)
      set_source_files_properties(${source} TARGET_DIRECTORY ${target}
        PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# Makes one translation unit of each other folder of each target, once all have their files. Most of a
# file's compile time goes to the headers and templates that it shares with its neighbours.
function(meshkiln_unite_folders)
  get_property(targets GLOBAL PROPERTY MESHKILN_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(sources ${target} SOURCES)
    get_target_property(home ${target} SOURCE_DIR)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${home} NORMALIZE)
      get_source_file_property(group ${source} TARGET_DIRECTORY ${target} UNITY_GROUP)
      cmake_path(IS_PREFIX home ${source} is_own)
      if(is_own AND NOT group)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
        string(MAKE_C_IDENTIFIER ${folder} group)
        set_source_files_properties(${source} TARGET_DIRECTORY ${target}
          PROPERTIES UNITY_GROUP ${group})
      endif()
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    # GCC takes every included file for a header, which must not use an unnamed namespace.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endforeach()
endfunction()

# Parses the headers that nearly every file of `target` needs once, with any given after it.
function(meshkiln_precompile_headers target)
  if(MESHKILN_PRECOMPILE)
    target_precompile_headers(${target} PRIVATE
      <algorithm> <filesystem> <map> <set> <fmt/core.h> <meshkiln/format.hpp> ${ARGN})
  endif()
endfunction()

# The archive that holds a part: "import" is the library meshkiln, and "core" is meshkiln_core.
function(meshkiln_archive_of result part)
  string(REPLACE _import "" archive meshkiln_${part})
  set(${result} ${archive} PARENT_SCOPE)
endfunction()

# The library of a part, which builds on the parts named after it. Its folders add their files to
# the archive, and the project's own programs link that, since they also call private functions.
# Users link meshkiln::<name>, which is the archive too, or else a shared library made of it.
function(meshkiln_add_library part)
  meshkiln_archive_of(archive ${part})
  add_library(${archive} STATIC)
  meshkiln_configure_target(${archive})
  meshkiln_precompile_headers(${archive})
  target_link_libraries(${archive} PRIVATE $<BUILD_INTERFACE:meshkiln_fmt> ${meshkiln_${part}_links})
  # The C library and the Python module hold it. Nothing may replace its functions, so they inline.
  set_target_properties(${archive} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    target_compile_options(${archive} PRIVATE -fno-semantic-interposition)
  endif()

  set(public ${archive})
  if(meshkiln_is_shared)
    set(public ${archive}_shared)
    meshkiln_add_shared_library(${public} ${archive})
  endif()
  string(REPLACE meshkiln_ "" name ${archive})
  add_library(meshkiln::${name} ALIAS ${public})
  set_target_properties(${public} PROPERTIES EXPORT_NAME ${name} MESHKILN_BUILDS_ON "${ARGN}")
  set_property(GLOBAL APPEND PROPERTY MESHKILN_PARTS ${part})

  foreach(target IN ITEMS ${archive} ${public})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${target} PUBLIC meshkiln_dep::expected)
    # In a parent project, only the parts that it links are compiled.
    if(NOT PROJECT_IS_TOP_LEVEL AND NOT MESHKILN_INSTALL)
      set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
  endforeach()
  target_include_directories(${archive} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  foreach(lower IN LISTS ARGN)
    meshkiln_archive_of(lower ${lower})
    target_link_libraries(${archive} PUBLIC ${lower})
    if(meshkiln_is_shared)
      target_link_libraries(${public} INTERFACE ${lower}_shared)
    endif()
  endforeach()
endfunction()

set(meshkiln_is_shared ${BUILD_SHARED_LIBS})
if(meshkiln_is_shared AND NOT WIN32 AND NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  message(NOTICE "meshkiln: the libraries are static, since shared ones need Windows or an ELF system")
  set(meshkiln_is_shared OFF)
endif()

# It exports the public API of its own archive. What it calls in the parts below, public or not, it
# holds as a hidden copy, so that the state of a call, such as its memory budget, is in one place.
function(meshkiln_add_shared_library target archive)
  set_target_properties(${archive} PROPERTIES
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
  add_library(${target} SHARED $<TARGET_OBJECTS:${archive}>)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_link_libraries(${target} PRIVATE ${archive})
  if(WIN32)
    # The mark is in the object files, so a DLL also exports the public part of those copies.
    target_compile_definitions(${archive} PRIVATE MESHKILN_BUILDING_DLL)
    # With MSVC, the DLL's import library would have the archive's name.
    set_target_properties(${archive} PROPERTIES OUTPUT_NAME ${archive}_static)
  else()
    set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
    target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL LINKER:--version-script=${exports})
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
  endif()
  # Before 1.0, a minor release may change the ABI.
  string(REGEX MATCH "^0\\.[0-9]+|^[0-9]+" abi ${meshkiln_VERSION})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${archive}
    VERSION ${meshkiln_VERSION}
    SOVERSION ${abi})
endfunction()

# Hides each symbol of a shared library that `pattern` does not match. A DLL exports only what is
# marked.
function(meshkiln_export_only target pattern)
  if(APPLE)
    target_link_options(${target} PRIVATE LINKER:-exported_symbol,_${pattern})
  elseif(NOT WIN32)
    set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
    file(CONFIGURE OUTPUT ${script} CONTENT "{ global: ${pattern}; local: *; };\n")
    target_link_options(${target} PRIVATE LINKER:--version-script=${script},--gc-sections,--as-needed)
  endif()
endfunction()

# A program that lies in the build folder, beside the others, under the name `file`.
function(meshkiln_add_program target file)
  add_executable(${target} ${ARGN})
  meshkiln_configure_target(${target})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${file}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()
