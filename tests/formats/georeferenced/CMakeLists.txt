meshkiln_add_tests(georeferenced georeferenced_test.cpp ../fbx/fixture.cpp)
