add_library(meshkiln_test_support STATIC
  drawn_surface.cpp
  models.cpp
  random_checks.cpp
  random_scene.cpp
  scratch.cpp
  seeds.cpp)
meshkiln_configure_target(meshkiln_test_support)
target_include_directories(meshkiln_test_support
  PUBLIC ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
set_source_files_properties(seeds.cpp PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR})
target_link_libraries(meshkiln_test_support PUBLIC meshkiln meshkiln_dep::gtest meshkiln_fmt
  meshkiln_dep::json)
target_link_libraries(meshkiln_test_support PRIVATE meshkiln_dep::rapidcheck)
meshkiln_precompile_headers(meshkiln_test_support <gmock/gmock.h>)
