meshkiln_add_tests(load load_test.cpp node_marks_test.cpp vertex_colors_test.cpp)
