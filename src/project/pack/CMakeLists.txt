target_sources(meshkiln_project PRIVATE
  asset_writer.cpp
  cook_scene.cpp
  encode_animation.cpp
  encode_material.cpp
  encode_mesh.cpp
  encode_scene.cpp
  encode_texture.cpp
  node_tree.cpp
  pack_data.cpp
  pack_writer.cpp)
target_link_libraries(meshkiln_project PRIVATE $<BUILD_INTERFACE:meshkiln_pack_schema>)
