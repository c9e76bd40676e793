file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md
  ${PROJECT_SOURCE_DIR}/docs/formats/*.md)

add_custom_command(OUTPUT snippets.cpp
  COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/snippets.py snippets.cpp ${pages}
  DEPENDS snippets.py ${pages}
  VERBATIM)
add_executable(manual_snippets ${CMAKE_CURRENT_BINARY_DIR}/snippets.cpp)
target_include_directories(manual_snippets PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(manual_snippets PRIVATE meshkiln_project)
# Fragments leave their results unused, so they are neither warned about nor linted.
target_compile_options(manual_snippets PRIVATE -w "$<$<CXX_COMPILER_ID:MSVC>:/utf-8;/Zc:preprocessor>")
set_target_properties(manual_snippets PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# The programs read what the manual's commands leave in a checkout.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/samples ${CMAKE_CURRENT_BINARY_DIR}/samples SYMBOLIC)
add_test(NAME manual_cook COMMAND meshkiln_cli cook samples --frozen --out build/cooked)
add_test(NAME manual_snippets COMMAND manual_snippets)
set_tests_properties(manual_cook PROPERTIES FIXTURES_SETUP cooked_samples)
set_tests_properties(manual_snippets PROPERTIES FIXTURES_REQUIRED cooked_samples)

add_test(NAME manual_links COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/links.py ${pages})
add_test(NAME layers COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/layers.py ${PROJECT_SOURCE_DIR})
