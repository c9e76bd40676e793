meshkiln_add_tests(core
  diagnostic_test.cpp
  guid_test.cpp
  json_test.cpp
  platform_test.cpp
  portable_math_test.cpp
  quick_numbers_test.cpp
  system_test.cpp
  text_test.cpp)
add_dependencies(core_tests greet)
