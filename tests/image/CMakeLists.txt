meshkiln_add_tests(image
  block_compression_test.cpp decode_test.cpp gpu_texture_test.cpp recipes_test.cpp tiff_exr_test.cpp)
target_link_libraries(image_tests PRIVATE
  meshkiln_dep::libdeflate meshkiln_dep::openexr meshkiln_dep::imath meshkiln_dep::spng
  meshkiln_dep::stb meshkiln_dep::tiff meshkiln_dep::zstd
  meshkiln_dep::turbojpeg meshkiln_dep::webp)
# OpenEXR can bring -pthread, without which the shared header was compiled.
set_target_properties(image_tests PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
