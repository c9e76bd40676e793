meshkiln_add_tests(cli
  command_test.cpp convert_test.cpp inspect_test.cpp many_models_test.cpp variants_test.cpp)
add_dependencies(cli_tests meshkiln_cli greet)
