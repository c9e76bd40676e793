meshkiln_find_library(assimp)
find_package(fmt REQUIRED)
find_package(tinyobjloader REQUIRED)
find_package(TinyGLTF REQUIRED)

meshkiln_add_program(meshkiln_bench meshkiln-bench
  cancel_mode.cpp
  child.cpp
  compression_mode.cpp
  cook_mode.cpp
  corpus_mode.cpp
  load_mode.cpp
  main.cpp
  model_difference.cpp
  outside_peer.cpp
  measure.cpp
  report.cpp
  runtime_mode.cpp
  serial_mode.cpp
  step_inputs.cpp
  steps_mode.cpp
  textures_mode.cpp
  time_assimp.cpp
  time_meshkiln.cpp
  time_tinygltf.cpp
  time_tinyobjloader.cpp
  web_mode.cpp)
target_include_directories(meshkiln_bench PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(meshkiln_bench PRIVATE
  meshkiln_project meshkiln_fmt meshkiln_dep::cli11 meshkiln_dep::json
  meshkiln_dep::assimp tinyobjloader::tinyobjloader TinyGLTF::TinyGLTF)
# It prints with fmt, which takes that library too.
target_link_libraries(meshkiln_bench PRIVATE $<LINK_ONLY:fmt::fmt>)
