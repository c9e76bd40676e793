if(NOT MESHKILN_C)
  return()
endif()
enable_language(C)

# The program c_<name>, which lies beside the libraries.
function(meshkiln_add_c_test name source library)
  add_executable(c_${name} ${source})
  # The sanitizers' runtime for C++ has to be in the program.
  set_target_properties(c_${name} PROPERTIES
    C_STANDARD 99
    C_EXTENSIONS OFF
    COMPILE_WARNING_AS_ERROR ${MESHKILN_WERROR}
    LINKER_LANGUAGE CXX
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  if(NOT MSVC)
    target_compile_options(c_${name} PRIVATE -Wall -Wextra -Wpedantic -Wshadow)
  endif()
  target_link_libraries(c_${name} PRIVATE ${library})
  add_test(NAME c_${name} COMMAND c_${name} ${ARGN})
endfunction()

set(samples ${PROJECT_SOURCE_DIR}/samples)
add_test(NAME c_cook COMMAND meshkiln_cli cook ${samples} --frozen --out build/cooked)
set_tests_properties(c_cook PROPERTIES FIXTURES_SETUP cooked_for_c)

meshkiln_add_c_test(import import_test.c meshkiln::c ${samples} quad.glb)
meshkiln_add_c_test(runtime runtime_test.c meshkiln::c_runtime build/cooked/catalog.json)
set_tests_properties(c_runtime PROPERTIES FIXTURES_REQUIRED cooked_for_c)

# The manual's programs read what its commands leave in a checkout.
file(CREATE_LINK ${samples} ${CMAKE_CURRENT_BINARY_DIR}/samples SYMBOLIC)
set(page ${PROJECT_SOURCE_DIR}/docs/c.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)
foreach(program IN ITEMS walk convert play)
  if(NOT text MATCHES "```c\n(// ${program}.c[^`]*)```")
    message(FATAL_ERROR "${page} has no ${program}.c")
  endif()
  file(CONFIGURE OUTPUT ${program}.c CONTENT "@CMAKE_MATCH_1@" @ONLY)
  meshkiln_add_c_test(manual_${program} ${CMAKE_CURRENT_BINARY_DIR}/${program}.c meshkiln::c)
  set_tests_properties(c_manual_${program} PROPERTIES FIXTURES_REQUIRED cooked_for_c)
endforeach()

# A sanitized library loads only into a sanitized program, and exports the sanitizers' names too.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()
if(NOT CMAKE_CROSSCOMPILING)
  add_test(NAME c_foreign COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/foreign_test.py
    $<TARGET_FILE:meshkiln_c> ${samples})
endif()
if(CMAKE_HOST_LINUX)
  set(headers ${PROJECT_SOURCE_DIR}/include/meshkiln/c)
  set(check ${PROJECT_SOURCE_DIR}/tests/install/check_c_exports.py ${CMAKE_NM} ${CMAKE_OBJDUMP})
  add_test(NAME c_exports COMMAND ${check} $<TARGET_FILE:meshkiln_c>
    ${headers}/base.h ${headers}/runtime.h ${headers}/import.h)
  add_test(NAME c_runtime_exports COMMAND ${check} $<TARGET_FILE:meshkiln_c_runtime>
    ${headers}/base.h ${headers}/runtime.h)
endif()
