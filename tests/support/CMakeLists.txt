set(system posix)
if(WIN32)
  set(system windows)
endif()

add_library(meshkiln_test_support STATIC
  drawn_surface.cpp
  models.cpp
  random_checks.cpp
  random_scene.cpp
  regex.cpp
  scratch.cpp
  seeds.cpp
  ${system}/system.cpp)
meshkiln_configure_target(meshkiln_test_support)
target_include_directories(meshkiln_test_support
  PUBLIC ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
set_source_files_properties(seeds.cpp PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR})
target_link_libraries(meshkiln_test_support PUBLIC meshkiln meshkiln_dep::gtest meshkiln_fmt
  meshkiln_dep::json)
target_link_libraries(meshkiln_test_support PRIVATE meshkiln_dep::rapidcheck)
meshkiln_precompile_headers(meshkiln_test_support <gmock/gmock.h>)

add_executable(greet greet.cpp)
meshkiln_configure_target(greet)
target_include_directories(greet PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(greet PRIVATE meshkiln_core)
