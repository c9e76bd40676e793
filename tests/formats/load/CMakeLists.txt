meshkiln_add_tests(load
  encoding_test.cpp gzip_test.cpp load_many_test.cpp load_test.cpp node_marks_test.cpp
  vertex_colors_test.cpp)
target_link_libraries(load_tests PRIVATE meshkiln_dep::libdeflate)
