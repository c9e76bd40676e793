foreach(shell IN ITEMS bash zsh fish)
  file(READ completion/meshkiln.${shell} ${shell}_script)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS completion/meshkiln.${shell})
endforeach()
configure_file(completion/scripts.cpp.in scripts.cpp @ONLY)

# What the command shares with the viewer.
add_library(meshkiln_cli_support STATIC
  clip_flags.cpp
  completion/complete.cpp
  console.cpp
  load_flags.cpp
  option_flag.cpp
  parser.cpp
  trust_flags.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/scripts.cpp)
meshkiln_configure_target(meshkiln_cli_support)
target_include_directories(meshkiln_cli_support PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(meshkiln_cli_support
  PUBLIC meshkiln meshkiln_fmt
  PRIVATE meshkiln_dep::cli11)

meshkiln_add_program(meshkiln_cli meshkiln
  bundle.cpp
  convert.cpp
  cook.cpp
  findings.cpp
  formats.cpp
  import.cpp
  inspect/command.cpp
  inspect/json.cpp
  inspect/list.cpp
  inspect/report.cpp
  inspect/tables.cpp
  lookup.cpp
  main.cpp
  many_models.cpp
  merge.cpp
  output_names.cpp
  plugin.cpp
  process_flags.cpp
  project_console.cpp
  save_model.cpp
  schema.cpp
  shape.cpp
  size_report.cpp
  table.cpp
  verify.cpp)
add_executable(meshkiln::cli ALIAS meshkiln_cli)
set_target_properties(meshkiln_cli PROPERTIES EXPORT_NAME cli)
target_link_libraries(meshkiln_cli PRIVATE meshkiln_project meshkiln_cli_support meshkiln_dep::json)
meshkiln_precompile_headers(meshkiln_cli)
if(TARGET meshkiln_assimp_worker)
  add_dependencies(meshkiln_cli meshkiln_assimp_worker)
endif()
add_subdirectory(view)
