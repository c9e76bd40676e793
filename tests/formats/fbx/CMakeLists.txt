meshkiln_add_tests(fbx
  animation_test.cpp
  binary_writer.cpp
  container_test.cpp
  fixture.cpp
  geometry_test.cpp
  large_file_test.cpp
  limits_test.cpp
  material_test.cpp
  saved_differently_test.cpp
  transform_test.cpp)
target_link_libraries(fbx_tests PRIVATE meshkiln_dep::libdeflate)
