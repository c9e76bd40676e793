meshkiln_add_tests(write
  fixtures.cpp
  gltf_extensions_test.cpp
  gltf_repair_test.cpp
  gltf_round_trip_test.cpp
  obj_test.cpp
  save_test.cpp
  side_files_test.cpp)
