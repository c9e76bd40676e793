meshkiln_add_tests(mesh
  polygon_mesh_test.cpp
  smooth_normals_test.cpp
  triangulate_test.cpp)
