meshkiln_add_tests(gltf
  compression_test.cpp
  file_test.cpp
  fixture.cpp
  large_test.cpp
  limits_test.cpp
  material_test.cpp
  mesh_test.cpp
  meshopt_test.cpp
  scene_test.cpp
  usual_records_test.cpp)
target_link_libraries(gltf_tests PRIVATE meshkiln_dep::meshoptimizer)
if(meshkiln_has_draco)
  target_link_libraries(gltf_tests PRIVATE
    $<TARGET_NAME_IF_EXISTS:meshkiln_dep_draco_encoder> meshkiln_dep::draco)
endif()
target_compile_definitions(gltf_tests PRIVATE MESHKILN_DRACO=$<BOOL:${meshkiln_has_draco}>)
