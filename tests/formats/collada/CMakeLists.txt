meshkiln_add_tests(collada
  files_test.cpp geometry_test.cpp limits_test.cpp materials_test.cpp motion_test.cpp)
target_link_libraries(collada_tests PRIVATE meshkiln_dep::libdeflate)
