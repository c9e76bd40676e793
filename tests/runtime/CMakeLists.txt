meshkiln_add_tests(runtime allocations.cpp instance_test.cpp lod_test.cpp playback_test.cpp
  registry_test.cpp retarget_test.cpp)
target_link_libraries(runtime_tests PRIVATE meshkiln_test_cooked)

# It links the runtime and nothing else, as a game does.
add_executable(runtime_alone runtime_alone.cpp)
meshkiln_configure_target(runtime_alone)
target_link_libraries(runtime_alone PRIVATE meshkiln::runtime)
add_test(NAME runtime_alone
  COMMAND runtime_alone ${PROJECT_SOURCE_DIR}/tests/pack/fixtures/version1.pack)
