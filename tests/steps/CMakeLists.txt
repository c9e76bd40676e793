meshkiln_add_tests(steps
  cleanup_test.cpp
  clips_test.cpp
  collision_test.cpp
  flat_lods_test.cpp
  materials_test.cpp
  meshes.cpp
  property_test.cpp
  shading_test.cpp
  space_test.cpp)

if(MESHKILN_BUILD_CLI)
  target_sources(steps_tests PRIVATE convert_test.cpp)
  add_dependencies(steps_tests meshkiln_cli)
endif()
