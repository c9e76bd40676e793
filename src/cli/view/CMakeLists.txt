meshkiln_look_for(has_viewer MESHKILN_VIEWER "the viewer" MODULES glfw3 epoxy egl imgui)
if(NOT has_viewer)
  return()
endif()
add_subdirectory(${PROJECT_SOURCE_DIR}/viewer ${PROJECT_BINARY_DIR}/viewer EXCLUDE_FROM_ALL)
meshkiln_configure_target(meshkiln_viewer)
meshkiln_configure_target(viewer_example)
meshkiln_precompile_headers(meshkiln_viewer)

# The objects and not their target, which would bring in the shared libraries beside the archives.
meshkiln_add_program(meshkiln_view meshkiln-view main.cpp $<TARGET_OBJECTS:meshkiln_viewer>)
target_include_directories(meshkiln_view PRIVATE ${PROJECT_SOURCE_DIR}/viewer)
target_link_libraries(meshkiln_view PRIVATE
  meshkiln_project meshkiln_cli_support fmt::fmt PkgConfig::meshkiln_graphics)
