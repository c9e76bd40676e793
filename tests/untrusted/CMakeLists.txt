add_library(meshkiln_untrusted_models STATIC models.cpp ../project/small_project.cpp)
meshkiln_configure_target(meshkiln_untrusted_models)
target_link_libraries(meshkiln_untrusted_models PUBLIC meshkiln_test_support meshkiln_project)

meshkiln_add_tests(untrusted
  budget_test.cpp
  changing_files_test.cpp
  failing_allocations.cpp
  huge_file_test.cpp
  limits_test.cpp
  memory_budget_test.cpp
  private_copy_test.cpp
  side_files_test.cpp
  text_test.cpp)
target_link_libraries(untrusted_tests PRIVATE meshkiln_untrusted_models)
add_dependencies(untrusted_tests meshkiln_cli)
if(TARGET meshkiln_assimp_worker)
  target_sources(untrusted_tests PRIVATE bridge_test.cpp)
  target_link_libraries(untrusted_tests PRIVATE meshkiln_assimp)
endif()

meshkiln_add_tests(scale scale_test.cpp)
target_link_libraries(scale_tests PRIVATE meshkiln_untrusted_models)
add_dependencies(scale_tests meshkiln_cli)

# Apart from those, so that both run at once.
meshkiln_add_tests(bulk long_line_test.cpp many_textures_test.cpp)
target_link_libraries(bulk_tests PRIVATE meshkiln_untrusted_models)

# It needs no command, so that `make tsan` builds nothing but the libraries.
meshkiln_add_tests(threads registry_threads_test.cpp threads_test.cpp)
target_link_libraries(threads_tests PRIVATE meshkiln_untrusted_models)
