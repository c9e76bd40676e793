# The generated code is private to the pack's reader and writer, which link this target.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(flatc ${MESHKILN_FLATC})
if(TARGET meshkiln_flatc)
  set(flatc meshkiln_flatc)
endif()
add_custom_command(OUTPUT ${generated}/pack_generated.h
  COMMAND ${flatc} --cpp --scoped-enums -o ${generated} ${CMAKE_CURRENT_SOURCE_DIR}/pack.fbs
  DEPENDS pack.fbs
  COMMENT "Compiling the pack schema")
add_library(meshkiln_pack_schema INTERFACE ${generated}/pack_generated.h)
set_target_properties(meshkiln_pack_schema PROPERTIES EXCLUDE_FROM_ALL ON)
target_include_directories(meshkiln_pack_schema SYSTEM INTERFACE ${generated})
target_link_libraries(meshkiln_pack_schema INTERFACE meshkiln_dep::flatbuffers)

meshkiln_add_folders(meshkiln_runtime .)
target_link_libraries(meshkiln_runtime PRIVATE $<BUILD_INTERFACE:meshkiln_pack_schema>)
