# The C API. Each library is shared, and holds a hidden copy of the C++ that it calls.

function(meshkiln_add_c_objects target folder library)
  add_library(${target} OBJECT EXCLUDE_FROM_ALL)
  meshkiln_add_folders(${target} ${folder})
  meshkiln_configure_target(${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(${target} PRIVATE MK_BUILDING)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${target} PRIVATE ${library})
endfunction()

# Where the C++ libraries are DLLs, their objects ask the linker to export the C++ API. A C library
# links copies without those requests first. MSVC has no tool to make them.
function(meshkiln_link_unmarked_copies target)
  foreach(archive IN LISTS ARGN)
    set(copy ${CMAKE_CURRENT_BINARY_DIR}/${target}_${archive}.a)
    add_custom_command(OUTPUT ${copy} DEPENDS ${archive} VERBATIM
      COMMAND ${CMAKE_OBJCOPY} --remove-section=.drectve $<TARGET_FILE:${archive}> ${copy})
    target_sources(${target} PRIVATE ${copy})
    target_link_libraries(${target} PRIVATE ${copy})
  endforeach()
endfunction()

function(meshkiln_add_c_library name)
  set(target meshkiln_${name})
  add_library(${target} SHARED)
  add_library(meshkiln::${name} ALIAS ${target})
  cmake_parse_arguments(PARSE_ARGV 1 holds "" "" "OBJECTS;ARCHIVES")
  if(MINGW AND meshkiln_is_shared)
    meshkiln_link_unmarked_copies(${target} ${holds_ARCHIVES})
  endif()
  target_link_libraries(${target} PRIVATE ${holds_OBJECTS} ${holds_ARCHIVES})
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  meshkiln_export_only(${target} mk_*)
  # Its ABI only ever grows. Windows looks for a DLL beside the program.
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    SOVERSION 1
    LINKER_LANGUAGE CXX
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  if(WIN32)
    set_target_properties(${target} PROPERTIES PREFIX "")
  endif()
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT MESHKILN_INSTALL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  set_property(GLOBAL APPEND PROPERTY MESHKILN_C_LIBRARIES ${name})
endfunction()

meshkiln_add_c_objects(meshkiln_c_base . meshkiln_core)
meshkiln_add_c_objects(meshkiln_c_assets runtime meshkiln_runtime)
meshkiln_add_c_library(c_runtime OBJECTS meshkiln_c_base meshkiln_c_assets
  ARCHIVES meshkiln_runtime meshkiln_core)

# The cook's library has the reader of settings.
if(MESHKILN_PROJECT)
  meshkiln_add_c_objects(meshkiln_c_import import meshkiln_project)
  meshkiln_add_c_library(c OBJECTS meshkiln_c_base meshkiln_c_assets meshkiln_c_import
    ARCHIVES meshkiln_project meshkiln meshkiln_load meshkiln_runtime meshkiln_core)
endif()
