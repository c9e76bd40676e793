meshkiln_add_tests(usd
  composition_test.cpp files_test.cpp geometry_test.cpp large_test.cpp materials_test.cpp motion_test.cpp)
target_link_libraries(usd_tests PRIVATE meshkiln_dep::lz4)
