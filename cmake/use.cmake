# How a part uses a library: the system's if it is there, and otherwise the pinned release. Either
# way its target is meshkiln_dep::<name>.
include(${CMAKE_CURRENT_LIST_DIR}/find.cmake)

set(meshkiln_fetched "")
set(meshkiln_missing "")

# Appends `name` to meshkiln_fetched, after what it needs, or to meshkiln_missing, unless the system
# has it.
function(meshkiln_provide name)
  meshkiln_read_row(${name})
  if(MESHKILN_SYSTEM_LIBRARIES OR NOT row_URL)
    meshkiln_find_library(${name})
  endif()
  if(TARGET meshkiln_dep::${name} OR name IN_LIST meshkiln_fetched OR name IN_LIST meshkiln_missing)
    return()
  endif()

  string(TOUPPER FETCHCONTENT_SOURCE_DIR_MESHKILN_${name} source)
  # Most systems have stb only as headers, and those are all of its source.
  if(name STREQUAL "stb" AND MESHKILN_stb_INCLUDE AND NOT ${source})
    set(${source} ${MESHKILN_stb_INCLUDE} CACHE PATH "The folder of stb's headers" FORCE)
  endif()
  if(row_URL AND (MESHKILN_DOWNLOAD OR ${source}))
    if(turbojpeg IN_LIST meshkiln_fetched)
      list(REMOVE_ITEM row_NEEDS jpeg)
    endif()
    foreach(needed IN LISTS row_NEEDS)
      meshkiln_provide(${needed})
    endforeach()
    list(APPEND meshkiln_fetched ${name})
  else()
    list(APPEND meshkiln_missing ${name})
  endif()
  return(PROPAGATE meshkiln_fetched meshkiln_missing)
endfunction()

# Notes the targets that `part` links in meshkiln_<part>_links, and in meshkiln_<part>_libraries the
# rows that the users of its archive link too.
function(meshkiln_use part)
  foreach(name IN LISTS ARGN)
    meshkiln_provide(${name})
    meshkiln_read_row(${name})
    if(row_LIBRARY OR NOT row_HEADER)
      list(APPEND meshkiln_${part}_links meshkiln_dep::${name})
      list(APPEND meshkiln_${part}_libraries ${name})
    else()
      list(APPEND meshkiln_${part}_links $<BUILD_INTERFACE:meshkiln_dep::${name}>)
    endif()
  endforeach()
  return(PROPAGATE meshkiln_fetched meshkiln_missing
    meshkiln_${part}_links meshkiln_${part}_libraries)
endfunction()

function(meshkiln_leave_out feature missing option)
  list(JOIN missing ", " missing)
  message(NOTICE "meshkiln: ${feature} is left out, for lack of ${missing} (${option})")
endfunction()

# Sets `result` if `option` is on and the named libraries can be had. If one cannot, it says so.
function(meshkiln_look_for result option feature)
  set(${result} OFF PARENT_SCOPE)
  if(NOT ${option})
    return()
  endif()
  set(meshkiln_missing "")
  foreach(name IN LISTS ARGN)
    meshkiln_provide(${name})
  endforeach()
  if(meshkiln_missing)
    meshkiln_leave_out("${feature}" "${meshkiln_missing}" ${option})
  else()
    set(${result} ON PARENT_SCOPE)
  endif()
endfunction()

# Stops with all that is missing, in one message.
function(meshkiln_report_missing)
  set(lines "")
  set(reason "")
  foreach(name IN LISTS meshkiln_missing)
    meshkiln_read_row(${name})
    list(JOIN row_DEB " " debs)
    string(STRIP "${name} ${row_VERSION}" title)
    string(APPEND lines "  ${title} (on Debian: ${debs})\n")
    if(row_URL)
      set(reason ", and MESHKILN_DOWNLOAD is off")
    endif()
  endforeach()
  if(lines)
    message(FATAL_ERROR "meshkiln needs libraries that were not found${reason}:\n${lines}"
      "Install them, name their prefix in CMAKE_PREFIX_PATH, or name the sources of each in "
      "FETCHCONTENT_SOURCE_DIR_MESHKILN_<NAME>.")
  endif()
endfunction()
