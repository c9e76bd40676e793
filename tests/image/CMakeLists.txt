meshkiln_add_tests(image decode_test.cpp gpu_texture_test.cpp recipes_test.cpp tiff_exr_test.cpp)
target_link_libraries(image_tests PRIVATE
  PkgConfig::meshkiln_libdeflate PkgConfig::meshkiln_openexr PkgConfig::meshkiln_spng
  PkgConfig::meshkiln_stb PkgConfig::meshkiln_tiff PkgConfig::meshkiln_zstd
  PkgConfig::meshkiln_turbojpeg PkgConfig::meshkiln_webp)
