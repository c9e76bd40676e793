foreach(format IN LISTS meshkiln_formats)
  string(TOUPPER MESHKILN_${format} option)
  set_property(SOURCE ../input/format_table.cpp TARGET_DIRECTORY meshkiln_load
    APPEND PROPERTY COMPILE_DEFINITIONS ${option}=$<BOOL:${${option}}>)
  if(${option})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${format}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "/draco(_off)?\\.cpp$")
    target_sources(meshkiln_load PRIVATE ${sources})
  endif()
endforeach()

if(NOT MESHKILN_GLTF)
  # The writer needs it too.
  target_sources(meshkiln_load PRIVATE gltf/schema.cpp)
elseif(meshkiln_has_draco)
  target_sources(meshkiln_load PRIVATE gltf/read/draco.cpp)
else()
  target_sources(meshkiln_load PRIVATE gltf/read/draco_off.cpp)
endif()

set_source_files_properties(collada/archive.cpp TARGET_DIRECTORY meshkiln_load
  PROPERTIES INCLUDE_DIRECTORIES "${meshkiln_minizip_INCLUDE_DIRS}")
