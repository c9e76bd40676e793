# Builds examples/<name>.cpp as example_<name>. Its test runs it on its default sample, and passes
# if the output matches `expected`.
function(meshkiln_add_example name library expected)
  add_executable(example_${name} ${name}.cpp)
  meshkiln_configure_target(example_${name})
  target_link_libraries(example_${name} PRIVATE ${library})
  add_test(NAME example_${name} COMMAND example_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(example_${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "${expected}"
    FAIL_REGULAR_EXPRESSION "error|warning")
endfunction()

meshkiln_add_example(load meshkiln::load ": [1-9][0-9]* triangles")
meshkiln_add_example(flat_reader meshkiln::load "[1-9][0-9]* vertices, [1-9][0-9]* triangles")
meshkiln_add_example(custom_layout meshkiln::meshkiln "stride 28, .*weights at 24, VkFormat 37")
meshkiln_add_example(three_instances meshkiln::project "3 plays [A-Z].*1 +2+ +3")
meshkiln_add_example(entity_store meshkiln::project "16 joints; .* is at [12]\\.")
meshkiln_add_example(walk_and_wave meshkiln::project
  "right foot ahead, hand down.*left foot ahead, hand up.3.75 s: walked 2.4[78] m, right foot ahead, hand up")
