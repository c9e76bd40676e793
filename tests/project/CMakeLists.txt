meshkiln_add_tests(project
  bundle_test.cpp
  cache_test.cpp
  clip_settings_test.cpp
  command_test.cpp
  cook_test.cpp
  cutoffs_test.cpp
  exclude_test.cpp
  file_watcher_test.cpp
  hints_test.cpp
  identity_test.cpp
  import_test.cpp
  imported_images_test.cpp
  last_good_test.cpp
  lost_ids_test.cpp
  messages_test.cpp
  material_settings_test.cpp
  odd_sources_test.cpp
  ownership_test.cpp
  parts_test.cpp
  profiles_test.cpp
  random_edits_test.cpp
  released_test.cpp
  schema_test.cpp
  shared_packs_test.cpp
  sidecar_test.cpp
  small_project.cpp
  spelling_test.cpp
  team.cpp
  texture_search_test.cpp
  vertex_colors_test.cpp)
# These run Make and sh on names that Windows forbids.
if(NOT WIN32)
  target_sources(project_tests PRIVATE depfile_test.cpp)
endif()
if(meshkiln_has_remote_cache)
  target_sources(project_tests PRIVATE http_cache_test.cpp nginx.cpp)
else()
  target_sources(project_tests PRIVATE http_off_test.cpp)
endif()
if(TARGET meshkiln_assimp_worker)
  target_sources(project_tests PRIVATE bridged_test.cpp)
endif()
target_link_libraries(project_tests PRIVATE meshkiln_test_cooked meshkiln_dep::json)
add_dependencies(project_tests meshkiln_cli)
