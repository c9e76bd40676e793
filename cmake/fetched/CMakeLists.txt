# Fetches and builds the libraries in meshkiln_fetched, each by its function meshkiln_build_<name>.
#
# Their own CMake files are not run. Those would add tools, options and install rules to a parent
# project, probe the compiler for minutes, and in several cases be refused by CMake 4.
enable_language(C)
include(FetchContent)

set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
set(CMAKE_UNITY_BUILD OFF)
# The C library and the Python module are shared in a static build too.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(MSVC)
  add_compile_options(/w /bigobj /utf-8)
else()
  # Fused multiply-adds would make results differ between machines.
  add_compile_options(-w -ffp-contract=off)
endif()
if(WIN32)
  add_compile_definitions(NOMINMAX)
endif()

# In a recipe, `source` is the unpacked release, and `generated` a folder for headers that it makes.

function(meshkiln_headers folder)
  add_library(${target} INTERFACE)
  target_include_directories(${target} SYSTEM INTERFACE $<BUILD_INTERFACE:${source}/${folder}>)
endfunction()

# FILES and UNITED are patterns below `source`, less what matches WITHOUT. The UNITED files compile
# as one unit. INCLUDE and DEFINE also reach the library's users.
function(meshkiln_archive)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "WITHOUT" "FILES;UNITED;INCLUDE;DEFINE;PRIVATE")
  add_library(${target} STATIC EXCLUDE_FROM_ALL)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  meshkiln_add_files("" "${arg_WITHOUT}" ${arg_FILES})
  meshkiln_add_files(${name} "${arg_WITHOUT}" ${arg_UNITED})
  foreach(folder IN LISTS arg_INCLUDE)
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY ${source} NORMALIZE)
    # Not SYSTEM for its own files, so that they come before any other copy of the same headers.
    target_include_directories(${target} PRIVATE ${folder})
    target_include_directories(${target} SYSTEM INTERFACE $<BUILD_INTERFACE:${folder}>)
  endforeach()
  target_compile_definitions(${target} PUBLIC ${arg_DEFINE} PRIVATE ${arg_PRIVATE})
endfunction()

# Adds the files that match and are not there yet, as the unit `group` if that is not empty.
function(meshkiln_add_files group without)
  foreach(pattern IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH pattern BASE_DIRECTORY ${source})
    file(GLOB files RELATIVE ${source} ${pattern})
    if(NOT files)
      message(FATAL_ERROR "${source} is not ${name} ${row_VERSION}: nothing matches ${pattern}")
    endif()
    if(without)
      list(FILTER files EXCLUDE REGEX "${without}")
    endif()
    get_target_property(earlier ${target} SOURCES)
    foreach(file IN LISTS files)
      cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY ${source} NORMALIZE)
      if(NOT file IN_LIST earlier)
        target_sources(${target} PRIVATE ${file})
        if(group)
          set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${group})
        endif()
      endif()
    endforeach()
  endforeach()
endfunction()

include(recipes.cmake)
include(image_recipes.cmake)

function(meshkiln_fetch name)
  meshkiln_read_row(${name})
  message(STATUS "meshkiln: building ${name} ${row_VERSION} from source")
  string(REPLACE @ ${row_VERSION} url ${row_URL})
  FetchContent_Declare(meshkiln_${name} URL ${url} TLS_VERIFY ON SOURCE_SUBDIR not-used)
  FetchContent_MakeAvailable(meshkiln_${name})

  set(source ${meshkiln_${name}_SOURCE_DIR})
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/${name})
  set(target meshkiln_dep_${name})
  cmake_language(CALL meshkiln_build_${name})
  add_library(meshkiln_dep::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  if(turbojpeg IN_LIST meshkiln_fetched)
    list(TRANSFORM row_NEEDS REPLACE ^jpeg$ turbojpeg)
  endif()
  foreach(needed IN LISTS row_NEEDS)
    target_link_libraries(${target} PUBLIC meshkiln_dep::${needed})
  endforeach()
  set_target_properties(${target} PROPERTIES MESHKILN_NEEDS "${row_NEEDS}" MESHKILN_SOURCE ${source})
endfunction()

foreach(name IN LISTS meshkiln_fetched)
  meshkiln_fetch(${name})
endforeach()
