meshkiln_add_tests(stl plain_facets_test.cpp stl_test.cpp)
