meshkiln_add_tests(3mf 3mf_test.cpp)
