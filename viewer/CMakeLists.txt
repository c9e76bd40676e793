# A copy of this folder builds alone, against an installed meshkiln. So it names only public
# targets, which keep src/ off the include path.
cmake_minimum_required(VERSION 3.25)
project(meshkiln_viewer LANGUAGES CXX)

if(NOT TARGET meshkiln::project)
  find_package(meshkiln REQUIRED COMPONENTS project)
endif()
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
# libepoxy loads EGL and OpenGL when they are first called, so neither is linked.
pkg_check_modules(meshkiln_graphics REQUIRED IMPORTED_TARGET GLOBAL glfw3 epoxy imgui stb)

file(GLOB shaders CONFIGURE_DEPENDS shaders/*.glsl)
add_custom_command(OUTPUT shaders.cpp
  COMMAND ${CMAKE_COMMAND} "-DSHADERS=${shaders}" -DOUT=shaders.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${shaders} embed.cmake
  VERBATIM)

add_library(meshkiln_viewer OBJECT
  added_clips.cpp
  camera.cpp
  collision.cpp
  context.cpp
  gl.cpp
  gpu_materials.cpp
  gpu_mesh.cpp
  panel.cpp
  pictures.cpp
  renderer.cpp
  session.cpp
  sheet.cpp
  skeleton.cpp
  staging.cpp
  subject.cpp
  view.cpp
  window.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/shaders.cpp)
target_link_libraries(meshkiln_viewer
  PUBLIC meshkiln::project
  PRIVATE fmt::fmt PkgConfig::meshkiln_graphics ${CMAKE_DL_LIBS})
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  # Without this, <fmt/core.h> lacks fmt::format there.
  target_compile_definitions(meshkiln_viewer PRIVATE FMT_DEPRECATED_HEAVY_CORE)
endif()

add_executable(viewer_example example.cpp)
target_link_libraries(viewer_example PRIVATE meshkiln_viewer)
