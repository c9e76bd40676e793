# Finds the system's copy of a row of libraries.cmake. Both files are installed, since the users of
# a static meshkiln link the same libraries.

function(meshkiln_library name)
  set_property(GLOBAL PROPERTY meshkiln_row_${name} ${ARGN})
endfunction()

block()
  include(${CMAKE_CURRENT_LIST_DIR}/libraries.cmake)
endblock()

# Sets row_<COLUMN> for each column.
macro(meshkiln_read_row name)
  get_property(row GLOBAL PROPERTY meshkiln_row_${name})
  if(NOT row)
    message(FATAL_ERROR "${name} has no row in libraries.cmake")
  endif()
  cmake_parse_arguments(row "" "HEADER;IN;HAS;PROGRAM;PACKAGE;VERSION;URL;STAND_IN"
    "LIBRARY;FLAGS;TARGETS;NEEDS;DEB" ${row})
endmacro()

# Sets `links` to the first of the row's TARGETS that exists.
macro(meshkiln_first_target)
  foreach(target IN LISTS row_TARGETS)
    if(TARGET ${target} AND NOT links)
      set(links ${target})
    endif()
  endforeach()
endmacro()

# Sets `folder` and `files` to what is there of the row's HEADER and LIBRARY, and `is_whole`.
macro(meshkiln_find_files name)
  find_path(MESHKILN_${name}_INCLUDE ${row_HEADER} PATH_SUFFIXES ${row_IN})
  mark_as_advanced(MESHKILN_${name}_INCLUDE)
  set(folder ${MESHKILN_${name}_INCLUDE})
  foreach(library IN LISTS row_LIBRARY)
    find_library(MESHKILN_${library}_LIBRARY ${library})
    mark_as_advanced(MESHKILN_${library}_LIBRARY)
    list(APPEND files ${MESHKILN_${library}_LIBRARY})
  endforeach()
  if(NOT "${folder};${files}" MATCHES "-NOTFOUND")
    set(is_whole ON)
  endif()
endmacro()

# Defines meshkiln_dep::<name> if the library is there: as a parent project's target, as plain
# files, or as a CMake package.
function(meshkiln_find_library name)
  meshkiln_read_row(${name})
  if(TARGET meshkiln_dep::${name} OR CMAKE_DISABLE_FIND_PACKAGE_${name})
    return()
  endif()
  foreach(variable IN ITEMS links folder files is_whole)
    set(${variable} "")
  endforeach()
  if(row_PROGRAM)
    string(TOUPPER MESHKILN_${row_PROGRAM} program)
    find_program(${program} ${row_PROGRAM} PATH_SUFFIXES ${name})
    if(NOT ${program})
      return()
    endif()
  endif()

  meshkiln_first_target()
  if(NOT links AND row_HEADER)
    meshkiln_find_files(${name})
    if(folder AND row_HAS)
      file(STRINGS ${folder}/${row_HEADER} lines REGEX ${row_HAS} LIMIT_COUNT 1)
      if(lines STREQUAL "")
        return()
      endif()
    endif()
  endif()

  # Only a package knows what an archive needs, and its debug variant. Otherwise the files come
  # first, since distributions split libraries in ways that make find_package abort.
  if(NOT links AND row_PACKAGE AND (NOT row_HEADER OR (folder AND NOT is_whole)
      OR (is_whole AND files MATCHES "\\.(a|lib)(;|$)")))
    find_package(${row_PACKAGE} QUIET)
    meshkiln_first_target()
  endif()

  if(links)
    add_library(meshkiln_dep::${name} INTERFACE IMPORTED GLOBAL)
    target_link_libraries(meshkiln_dep::${name} INTERFACE ${links})
  elseif(is_whole)
    add_library(meshkiln_dep::${name} INTERFACE IMPORTED GLOBAL)
    target_include_directories(meshkiln_dep::${name} INTERFACE ${folder})
    target_link_libraries(meshkiln_dep::${name} INTERFACE ${files})
    if(files MATCHES "\\.(so|dylib)(;|$)")
      target_compile_options(meshkiln_dep::${name} INTERFACE ${row_FLAGS})
    endif()
  endif()
endfunction()
