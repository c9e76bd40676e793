# Tests are not optimised: they would take longer to compile than to run.
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-O0)
endif()

add_subdirectory(support)

set(test_flags --gtest_brief=1)
if(WIN32)
  set(left_out ${CMAKE_CURRENT_SOURCE_DIR}/platforms/not-on-windows.txt)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${left_out})
  file(STRINGS ${left_out} names REGEX "^[^#]")
  list(JOIN names : names)
  list(APPEND test_flags --gtest_filter=-${names})
elseif(APPLE)
  # APFS takes no name that is not UTF-8, and usually no two that differ only in case.
  list(APPEND test_flags --gtest_filter=-Cook.AnyFileNameWillDo)
endif()

# Windows cannot start a script by itself.
find_program(MESHKILN_TEST_PYTHON NAMES python3 python NAMES_PER_DIR REQUIRED NO_CMAKE_FIND_ROOT_PATH NO_CMAKE_PATH)
set(python ${MESHKILN_TEST_PYTHON} -X utf8)

# One program, <name>_tests, for the tests of one folder.
function(meshkiln_add_tests name)
  add_executable(${name}_tests ${ARGN})
  meshkiln_configure_target(${name}_tests)
  target_link_libraries(${name}_tests PRIVATE meshkiln_test_support)
  if(MESHKILN_PRECOMPILE)
    target_precompile_headers(${name}_tests REUSE_FROM meshkiln_test_support)
  endif()
  add_test(NAME ${name} COMMAND ${name}_tests ${test_flags})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT MESHKILN_SOURCE_DIR=${PROJECT_SOURCE_DIR})
endfunction()

# Each folder below with a CMakeLists.txt of its own.
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt formats/*/CMakeLists.txt)
list(FILTER folders EXCLUDE REGEX "/support/CMakeLists.txt$")
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
