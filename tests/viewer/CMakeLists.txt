if(TARGET meshkiln_view)
  meshkiln_add_tests(viewer render_test.cpp)
  add_dependencies(viewer_tests meshkiln_cli meshkiln_view viewer_example)
endif()
