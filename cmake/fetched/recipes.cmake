# What to compile of each pinned release. image_recipes.cmake has the image codecs.

foreach(name IN ITEMS cli11 expected fast_float fmt json protozero)
  function(meshkiln_build_${name})
    meshkiln_headers(include)
  endfunction()
endforeach()

function(meshkiln_build_glm)
  meshkiln_headers("")
endfunction()

# meshkiln_flatc is a program for the machine that builds.
function(meshkiln_build_flatbuffers)
  meshkiln_headers(include)
  if(NOT CMAKE_CROSSCOMPILING)
    set(FLATBUFFERS ${source})
    add_subdirectory(flatc EXCLUDE_FROM_ALL)
    return()
  endif()
  include(ExternalProject)
  set(program ${generated}/meshkiln_flatc)
  if(CMAKE_HOST_WIN32)
    string(APPEND program .exe)
  endif()
  ExternalProject_Add(meshkiln_host_tools
    SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/flatc
    BINARY_DIR ${generated}
    # The environment may name the tools of the other machine.
    CONFIGURE_COMMAND ${CMAKE_COMMAND} -E env --unset=CXX --unset=CXXFLAGS --unset=LDFLAGS
      --unset=CMAKE_TOOLCHAIN_FILE --unset=SDKROOT
      ${CMAKE_COMMAND} -S <SOURCE_DIR> -B <BINARY_DIR> -G ${CMAKE_GENERATOR}
      -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM} -DFLATBUFFERS=${source}
      -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
    BUILD_COMMAND ${CMAKE_COMMAND} --build <BINARY_DIR>
    BUILD_BYPRODUCTS ${program}
    INSTALL_COMMAND ""
    EXCLUDE_FROM_ALL ON)
  add_executable(meshkiln_flatc IMPORTED GLOBAL)
  set_target_properties(meshkiln_flatc PROPERTIES IMPORTED_LOCATION ${program})
  add_dependencies(meshkiln_flatc meshkiln_host_tools)
endfunction()

function(meshkiln_build_xxhash)
  meshkiln_archive(FILES xxhash.c INCLUDE .)
endfunction()

function(meshkiln_build_utf8proc)
  meshkiln_archive(FILES utf8proc.c INCLUDE . DEFINE UTF8PROC_STATIC)
endfunction()

function(meshkiln_build_pugixml)
  meshkiln_archive(FILES src/pugixml.cpp INCLUDE src DEFINE PUGIXML_NO_XPATH)
endfunction()

function(meshkiln_build_libdeflate)
  meshkiln_archive(FILES lib/*.c lib/arm/*.c lib/x86/*.c INCLUDE .)
  if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # GCC spills AVX registers to a stack that is not aligned for them on Windows.
    target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
  endif()
endfunction()

function(meshkiln_build_lz4)
  meshkiln_archive(FILES lib/lz4.c)
  # Its folder also holds an old xxhash.h.
  file(COPY ${source}/lib/lz4.h DESTINATION ${generated})
  target_include_directories(${target} SYSTEM INTERFACE $<BUILD_INTERFACE:${generated}>)
endfunction()

function(meshkiln_build_zstd)
  # With forced inlining, its match finders alone take a minute to compile.
  meshkiln_archive(FILES lib/common/*.c lib/compress/*.c lib/decompress/*.c INCLUDE lib
    PRIVATE ZSTD_DISABLE_ASM ZSTD_TRACE=0 XXH_NAMESPACE=ZSTD_)
  set_source_files_properties(${source}/lib/compress/zstd_lazy.c
    PROPERTIES COMPILE_DEFINITIONS ZSTD_NO_INLINE)
endfunction()

function(meshkiln_build_zlib)
  meshkiln_archive(FILES *.c WITHOUT "^(gz|infback)" INCLUDE .)
endfunction()

function(meshkiln_build_meshoptimizer)
  meshkiln_archive(FILES src/*.cpp INCLUDE src)
endfunction()

function(meshkiln_build_qhull)
  meshkiln_archive(FILES src/libqhull_r/*.c WITHOUT rbox INCLUDE src)
endfunction()

function(meshkiln_build_draco)
  set(features "")
  foreach(feature IN ITEMS MESH_COMPRESSION POINT_CLOUD_COMPRESSION NORMAL_ENCODING
      STANDARD_EDGEBREAKER PREDICTIVE_EDGEBREAKER BACKWARDS_COMPATIBILITY
      ATTRIBUTE_INDICES_DEDUPLICATION ATTRIBUTE_VALUES_DEDUPLICATION)
    string(APPEND features "#define DRACO_${feature}_SUPPORTED\n")
  endforeach()
  file(CONFIGURE OUTPUT ${generated}/draco/draco_features.h CONTENT "${features}")

  set(files attributes/*.cc core/*.cc mesh/*.cc metadata/*.cc point_cloud/*.cc compression/*.cc
    compression/*/*.cc compression/*/*/*.cc)
  list(TRANSFORM files PREPEND src/draco/)
  set(unused "_test|/integer_points|timer|cleanup|equivalent|splitter|stripifier")
  set(encoder "encode|encoding|builder|shannon")
  meshkiln_archive(UNITED ${files} WITHOUT "${unused}|${encoder}" INCLUDE src ${generated})

  # Only the tests encode.
  if(MESHKILN_BUILD_TESTS)
    list(TRANSFORM files PREPEND ${source}/)
    file(GLOB files RELATIVE ${source} ${files})
    list(FILTER files INCLUDE REGEX ${encoder})
    set(name draco_encoder)
    set(target meshkiln_dep_${name})
    meshkiln_archive(UNITED ${files} WITHOUT ${unused})
    target_link_libraries(${target} PUBLIC meshkiln_dep_draco)
    meshkiln_unoptimised(${name})
  endif()
endfunction()

# For a unit that only the tests run.
function(meshkiln_unoptimised group)
  if(NOT MSVC)
    set_source_files_properties(
      ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_${group}_cxx.cxx
      PROPERTIES COMPILE_OPTIONS -O0)
  endif()
endfunction()

function(meshkiln_build_gtest)
  meshkiln_archive(UNITED googletest/src/gtest-all.cc googlemock/src/gmock-all.cc
    FILES googlemock/src/gmock_main.cc INCLUDE googletest/include googlemock/include)
  target_include_directories(${target} PRIVATE ${source}/googletest ${source}/googlemock)
  target_link_libraries(${target} PUBLIC meshkiln_dep::threads)
  meshkiln_unoptimised(gtest)
endfunction()

function(meshkiln_build_rapidcheck)
  meshkiln_archive(UNITED src/*.cpp src/*/*.cpp src/*/*/*.cpp INCLUDE include)
  meshkiln_unoptimised(rapidcheck)
endfunction()
