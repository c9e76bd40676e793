target_sources(meshkiln PRIVATE
  block_compression.cpp
  bmp_runs.cpp
  damage.cpp
  decode.cpp
  encode_png.cpp
  height_map.cpp
  image_size.cpp
  image_type.cpp
  mips.cpp
  portable_image.cpp
  recipes.cpp)
