meshkiln_add_tests(material source_material_test.cpp texture_table_test.cpp material_steps_test.cpp
  split_tiles_test.cpp)
