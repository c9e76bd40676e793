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

function(meshkiln_add_c_library name)
  set(target meshkiln_${name})
  add_library(${target} SHARED)
  add_library(meshkiln::${name} ALIAS ${target})
  target_link_libraries(${target} PRIVATE ${ARGN})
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
meshkiln_add_c_library(c_runtime meshkiln_c_base meshkiln_c_assets)

# The cook's library has the reader of settings.
if(MESHKILN_PROJECT)
  meshkiln_add_c_objects(meshkiln_c_import import meshkiln_project)
  meshkiln_add_c_library(c meshkiln_c_base meshkiln_c_assets meshkiln_c_import)
endif()
