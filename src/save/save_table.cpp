#include "save/save_table.hpp"

namespace meshkiln::step {
namespace {

option::Rows compress_rows(CompressOptions& o) {
  using option::number;
  return {
      {"positionBits", number(o.position_bits, {8, 22}),
       "Compress, with positions to this many bits of the model's size", "--position-bits N"},
      {"normalBits", number(o.normal_bits, {4, 16}),
       "Compress, with normals and tangents to this many bits", "--normal-bits N"},
      {"uvBits", number(o.uv_bits, {8, 22}), "Compress, with UVs to this many bits of their range",
       "--uv-bits N"},
      {"keyBits", number(o.key_bits, {8, 16}),
       "Compress, with rotation keys to this many bits, and other keys to match", "--key-bits N"},
      {"wideColors", &o.wide_colors, "Compress, with 16 bits for vertex colours instead of 8",
       "--wide-colors"},
      {"wideWeights", &o.wide_weights, "Compress, with 16 bits for skin weights instead of 8",
       "--wide-weights"},
      {"keepUnused", &o.keep_unused,
       "Compress, but keep the UV sets and tangents that no material reads", "--keep-unused"}};
}

option::Rows shrunk_texture_rows(SavedImageOptions& o) {
  return {{"format", option::choice(o.format, {"keep", "webp", "jpeg"}),
           "Encode a glTF file's images so; jpeg leaves those whose alpha is used as PNG",
           "--texture-format FORMAT"},
          {"maxSize", option::number(o.max_size),
           "Shrink a glTF file's images to at most this width and height",
           option::step_flag("--texture-size PIXELS")},
          {"quality", option::number(o.quality, {1, 100}),
           "Of WebP and JPEG, from 1 to 100, which is lossless for WebP", "--texture-quality N"}};
}

}  // namespace

option::Rows rows_of(SaveOptions& options) {
  return {{"compress", option::object(options.compress, compress_rows),
           "Make a small glTF file for the web, with EXT_meshopt_compression, and state its error",
           "--compress"},
          {"textures", option::object(options.textures, shrunk_texture_rows),
           "Resize and encode images"}};
}

}  // namespace meshkiln::step
