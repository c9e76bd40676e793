meshkiln_add_tests(core
  diagnostic_test.cpp
  guid_test.cpp
  json_test.cpp
  platform_test.cpp
  quick_numbers_test.cpp
  system_test.cpp
  text_test.cpp)
