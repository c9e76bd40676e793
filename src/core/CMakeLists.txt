target_sources(meshkiln_core PRIVATE
  arena.cpp
  base64.cpp
  bytes.cpp
  codes.cpp
  details.cpp
  diagnostic.cpp
  edit_distance.cpp
  file_system.cpp
  guid.cpp
  json.cpp
  json_writer.cpp
  limit_fields.cpp
  limits.cpp
  load_scope.cpp
  math.cpp
  number.cpp
  output_file.cpp
  overwrite.cpp
  parallel.cpp
  paths.cpp
  platform/pages.cpp
  share_memory.cpp
  text.cpp
  version.cpp
  warnings.cpp)
set_source_files_properties(version.cpp TARGET_DIRECTORY meshkiln_core
  PROPERTIES COMPILE_DEFINITIONS MESHKILN_VERSION="${meshkiln_VERSION}")
add_subdirectory(platform)
