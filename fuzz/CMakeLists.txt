# The checks are built with the tests, which replay the kept inputs through them.
add_library(meshkiln_fuzz_targets STATIC
  check_cooked.cpp
  check_model.cpp
  check_sidecar.cpp
  targets.cpp)
meshkiln_configure_target(meshkiln_fuzz_targets)
target_include_directories(meshkiln_fuzz_targets
  PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(meshkiln_fuzz_targets PUBLIC meshkiln_project meshkiln_runtime
  meshkiln_dep::json)

set(fuzzer_sources
  main.cpp
  mutate/binary.cpp
  mutate/fbx.cpp
  mutate/input.cpp
  mutate/text.cpp)

if(NOT MESHKILN_FUZZ)
  # Nothing builds this. It puts the fuzzer into compile_commands.json, where clang-tidy finds it.
  add_library(meshkiln_fuzz_lint OBJECT EXCLUDE_FROM_ALL ${fuzzer_sources})
  meshkiln_configure_target(meshkiln_fuzz_lint)
  target_link_libraries(meshkiln_fuzz_lint PRIVATE meshkiln_fuzz_targets)
  return()
endif()

meshkiln_add_program(meshkiln_fuzz meshkiln-fuzz ${fuzzer_sources})
target_link_libraries(meshkiln_fuzz PRIVATE meshkiln_fuzz_targets meshkiln_dep::libdeflate)
target_compile_options(meshkiln_fuzz PRIVATE -O1 -fno-sanitize=undefined)
target_link_options(meshkiln_fuzz PRIVATE -fsanitize=fuzzer)

# One build serves the tests, the fuzzer and the coverage report. Only parsers.list counts its
# lines, and the counts are thrown away unless LLVM_PROFILE_FILE says where to put them.
set(count_lines -fprofile-instr-generate=/dev/null)
target_link_options(meshkiln_core INTERFACE ${count_lines})

foreach(library meshkiln_core meshkiln_runtime meshkiln_load meshkiln meshkiln_project)
  # Little of the project library is fuzzed, and optimising nearly doubles the time to compile.
  if(NOT library STREQUAL "meshkiln_project")
    target_compile_options(${library} PRIVATE -O1)
  endif()
  target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link)
  target_compile_options(${library} PRIVATE ${count_lines} -fcoverage-mapping
    -fprofile-list=${CMAKE_CURRENT_SOURCE_DIR}/parsers.list)
endforeach()
