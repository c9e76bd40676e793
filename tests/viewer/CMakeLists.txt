if(TARGET meshkiln_view)
  meshkiln_add_tests(viewer driver_blocks_test.cpp render_test.cpp ../../viewer/context.cpp)
  target_include_directories(viewer_tests PRIVATE ${PROJECT_SOURCE_DIR}/viewer)
  target_link_libraries(viewer_tests PRIVATE
    meshkiln_project PkgConfig::meshkiln_graphics ${CMAKE_DL_LIBS})
  add_dependencies(viewer_tests meshkiln_cli meshkiln_view viewer_example)
endif()
