#include <libdeflate.h>
#include <zstd.h>

#include <bit>
#include <initializer_list>
#include <random>

#include "codecs/damage.hpp"
#include "codecs/portable_image.hpp"
#include "meshkiln/save.hpp"
#include "support/images.hpp"
#include "support/models.hpp"

namespace meshkiln::test {
namespace {

using namespace std::string_literals;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

std::string words(std::initializer_list<std::uint32_t> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * 4};
}

/// `format` is the flags, the code, the bits of a texel and four masks.
std::string dds_with(ImageSize size, const std::string& format, const std::string& data) {
  std::string file = "DDS " + words({124, 0x1007, size.height, size.width});
  file.resize(76);
  file += words({32}) + format;
  file.resize(128);
  return file + data;
}

std::string dds_of(std::uint32_t dxgi, const std::string& data, ImageSize size = {1, 1}) {
  return dds_with(size, words({4}) + "DX10", words({dxgi, 3, 0, 1, 0}) + data);
}

/// One texel wide and two high.
std::string ktx2_of(std::uint32_t format, const std::string& data, std::uint32_t scheme = 0,
                    const std::string& keys = "") {
  const auto key_bytes = static_cast<std::uint32_t>(keys.size());
  return "\xABKTX 20\xBB\r\n\x1A\n" + words({format, 1, 1, 2, 0, 0, 1, 1, scheme}) +
         words({0, 0, 104, key_bytes, 0, 0, 0, 0}) +
         words({104 + key_bytes, 0, static_cast<std::uint32_t>(data.size()), 0, 0, 0}) + keys +
         data;
}

Texels gpu_texels(const std::string& file, TextureUse use = TextureUse::data) {
  return texels_of(value_of(decode_image(image_of("", file), {}, use)));
}

/// Red and blue ends, and the indices 0 to 3 in each row.
const std::string red_to_blue = words({0x001FF800, 0xE4E4E4E4});

TEST(Dds, Bc1HasFourColoursOrThreeAndAClearOne) {
  const std::string format = words({4}) + "DXT1";
  EXPECT_EQ(gpu_texels(dds_with({4, 1}, format, red_to_blue)),
            (Texels{{255, 0, 0, 255}, {0, 0, 255, 255}, {170, 0, 85, 255}, {85, 0, 170, 255}}));
  EXPECT_EQ(gpu_texels(dds_with({4, 1}, format, words({0xF800001F, 0xE4}))),
            (Texels{{0, 0, 255, 255}, {255, 0, 0, 255}, {128, 0, 128, 255}, {0, 0, 0, 0}}));
}

TEST(Dds, BlocksAtTheEdgesAreCut) {
  const std::string white = words({0xFFFF, 0});
  const Texels texels = gpu_texels(dds_of(71, white + white + white + red_to_blue, {5, 5}));
  ASSERT_THAT(texels, SizeIs(25));
  EXPECT_EQ(texels[23], grey(255));
  EXPECT_EQ(texels[24], (Texel{255, 0, 0, 255}));
}

TEST(Dds, Bc2AndBc3HaveAlphaWhichDxt4HasMultipliedIn) {
  EXPECT_EQ(gpu_texels(dds_of(74, words({0x3, 0}) + red_to_blue))[0], (Texel{255, 0, 0, 51}));
  // Index 2 of eight, from 210 to 0.
  EXPECT_EQ(gpu_texels(dds_of(77, words({0x000200D2, 0}) + red_to_blue))[0],
            (Texel{255, 0, 0, 180}));
  EXPECT_EQ(gpu_texels(dds_with({1, 1}, words({4}) + "DXT4", words({170, 0, 0x001FF800, 3})))[0],
            (Texel{128, 0, 255, 170}));
}

TEST(Dds, Bc4IsGreyAndBc5GetsItsBlueInANormalMap) {
  EXPECT_THAT(gpu_texels(dds_of(80, words({77, 0}))), ElementsAre(grey(77)));
  EXPECT_THAT(gpu_texels(dds_of(81, words({0x80, 0}))), ElementsAre(grey(0)));
  const std::string leaning = dds_of(83, words({204, 0, 128, 0}));
  EXPECT_EQ(gpu_texels(leaning)[0], (Texel{204, 128, 0, 255}));
  EXPECT_EQ(gpu_texels(leaning, TextureUse::normal)[0], (Texel{204, 128, 229, 255}));
  EXPECT_EQ(gpu_texels(dds_of(84, words({0, 0, 0, 0})), TextureUse::normal)[0],
            (Texel{128, 128, 255, 255}));
}

/// The sums are those of what Mesa decodes from the same blocks, which cover every mode.
TEST(Dds, Bc6hAndBc7AgreeWithAnotherDecoder) {
  const auto weighted_sum = [](std::uint32_t dxgi) {
    std::string blocks;
    std::uint32_t state = 1;
    for (std::size_t i = 0; i < 4096 * 16; ++i) {
      state = state * 1664525 + 1013904223;
      const std::uint32_t byte = state >> 24;
      blocks += static_cast<char>(dxgi == 98 && i % 16 == 0 ? (byte | 1) << (i / 16 % 8) : byte);
    }
    std::uint64_t sum = 0;
    std::size_t place = 0;
    for (const Texel& texel : gpu_texels(dds_of(dxgi, blocks, {256, 256}))) {
      for (const int value : texel) sum += value * (++place % 251);
    }
    return sum;
  };
  EXPECT_EQ(weighted_sum(95), 5198119042U);
  EXPECT_EQ(weighted_sum(96), 3570041291U);
  EXPECT_EQ(weighted_sum(98), 4691393388U);
}

TEST(Dds, UncompressedTexelsFollowTheirMasksOrTheirFormat) {
  const auto masked = [](std::initializer_list<std::uint32_t> format, std::uint32_t texel) {
    return gpu_texels(dds_with({1, 1}, words(format), words({texel})))[0];
  };
  EXPECT_EQ(masked({0x41, 0, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000}, 0x04010203),
            (Texel{1, 2, 3, 4}));
  EXPECT_EQ(masked({0x40, 0, 24, 0xFF, 0xFF00, 0xFF0000}, 0x030201), (Texel{1, 2, 3, 255}));
  EXPECT_EQ(masked({0x40, 0, 16, 0xF800, 0x7E0, 0x1F}, 0x7E0), (Texel{0, 255, 0, 255}));
  EXPECT_EQ(masked({0x20001, 0, 16, 0xFF, 0, 0, 0xFF00}, 0x0907), (Texel{7, 7, 7, 9}));
  EXPECT_EQ(masked({0x2, 0, 8, 0, 0, 0, 0xFF}, 9), (Texel{255, 255, 255, 9}));

  EXPECT_EQ(gpu_texels(dds_of(29, words({0x04030201})))[0], (Texel{1, 2, 3, 4}));
  EXPECT_EQ(gpu_texels(dds_of(24, words({0x400FFC00})))[0], (Texel{0, 255, 0, 85}));
  EXPECT_EQ(gpu_texels(dds_of(31, words({0x7F7F0081})))[0], (Texel{0, 128, 255, 255}));
}

TEST(Dds, FloatsBecomeSrgbOnlyAsColours) {
  // Each holds 0.25, 0 and 2.
  for (const std::string& file :
       {dds_of(10, words({0x3400, 0x3C004000})), dds_of(6, words({0x3E800000, 0, 0x40000000})),
        dds_of(26, words({0x80000340})), dds_of(67, words({17U << 27 | 256U << 18 | 32}))}) {
    EXPECT_EQ(gpu_texels(file)[0], (Texel{64, 0, 255, 255}));
    EXPECT_EQ(gpu_texels(file, TextureUse::color)[0], (Texel{137, 0, 255, 255}));
  }
}

TEST(Dds, FaultsAreCoded) {
  const Image cut = image_of("a.dds", dds_of(71, red_to_blue, {16384, 1}));
  EXPECT_THAT(error_of(decode_image(cut, {})).message, HasSubstr("ends before"));
  EXPECT_THAT(error_of(check_undamaged(cut)).message, HasSubstr("cut short"));
  EXPECT_EQ(error_of(decode_image(cut, {.image_side = 64})).code, Code::limit_exceeded);
  EXPECT_THAT(error_of(decode_image(image_of("", dds_of(103, "video...")), {})).message,
              HasSubstr("format is not supported"));
}

const std::string two_texels = words({0x04030201, 0x08070605});

std::vector<std::string> packed_ktx2_files() {
  std::string zstd(100, '\0');
  zstd.resize(ZSTD_compress(zstd.data(), zstd.size(), two_texels.data(), 8, 1));
  std::string zlib(100, '\0');
  libdeflate_compressor* deflater = libdeflate_alloc_compressor(1);
  zlib.resize(libdeflate_zlib_compress(deflater, two_texels.data(), 8, zlib.data(), zlib.size()));
  libdeflate_free_compressor(deflater);
  return {ktx2_of(43, two_texels), ktx2_of(43, zstd, 2), ktx2_of(37, zlib, 3)};
}

TEST(Ktx2, IsDecodedUnderEachSupercompressionAndBecomesPng) {
  for (const std::string& file : packed_ktx2_files()) {
    const Image png = value_of(portable_image(image_of("", file), {}));
    EXPECT_EQ(png.type, ImageType::png);
    EXPECT_EQ(texels_of(value_of(decode_image(png, {}))), (Texels{{1, 2, 3, 4}, {5, 6, 7, 8}}));
  }
  EXPECT_THAT(gpu_texels(ktx2_of(131, words({0, 0xFFFF}))), Each(grey(0))) << "BC1 without alpha";
}

TEST(Ktx2, ItsOrientationAndSwizzleAreFollowed) {
  const std::string keys =
      words({18}) + "KTXorientation\0ru\0\0\0"s + words({16}) + "KTXswizzle\0bgr1\0"s;
  EXPECT_EQ(gpu_texels(ktx2_of(37, two_texels, 0, keys)), (Texels{{7, 6, 5, 255}, {3, 2, 1, 255}}));
}

TEST(Ktx2, BasisAndCubeMapsAreCarried) {
  std::string cube = ktx2_of(37, two_texels);
  cube[36] = 6;
  for (const std::string& file : {ktx2_of(0, two_texels), cube}) {
    EXPECT_EQ(as_text(value_of(portable_image(image_of("", file), {})).data.span()), file);
  }
}

TEST(GpuTextures, DamageGivesTexelsOrACodedError) {
  std::vector<std::string> files = packed_ktx2_files();
  files.push_back(dds_of(98, red_to_blue + red_to_blue));
  files.push_back(dds_with({1, 1}, words({0x41, 0, 32, 0xFF, 0xFF00, 0xFF0000, 1U << 31}), "rgba"));
  std::mt19937 random(1);
  for (const std::string& whole : files) {
    for (std::size_t i = 0; i < 5 * whole.size(); ++i) {
      std::string file = whole.substr(0, i);
      if (i >= whole.size()) file[i % whole.size()] = static_cast<char>(random());
      const Result<Pixels> result = decode_image(image_of("a.dds", file), {.image_side = 256});
      EXPECT_TRUE(i >= whole.size() || !result);
      if (result) continue;
      EXPECT_THAT(result.error().code,
                  testing::AnyOf(Code::texture_load_failed, Code::limit_exceeded,
                                 Code::unsupported_image_type));
    }
  }
}

/// Loads a glTF file with these members beside "a.dds" and "a.png", and writes and reads it again.
Scene through_glb(const std::string& members, const std::string& dds) {
  const std::string text = replaced_all("{'asset':{'version':'2.0'}," + members + "}", "'", "\"");
  const Model model =
      load_files({{"a.gltf", text}, {"a.dds", dds}, {"a.png", png_file(1, {grey(9)})}});
  const Encoded glb = value_of(to_glb(model.scene));
  EXPECT_THAT(glb.warnings, IsEmpty());
  return load_text("a.glb", std::string(as_text(glb.bytes.span()))).scene;
}

Texel first_texel(const Scene& scene, TextureIndex texture) {
  return texels_of(value_of(decode_image(scene[scene[texture].image], {})))[0];
}

TEST(GltfDds, StandsInWhereThereIsNoFallback) {
  const auto written = [](const std::string& members) {
    const Scene scene = through_glb(members, dds_of(71, red_to_blue));
    EXPECT_THAT(scene.images, SizeIs(1));
    return first_texel(scene, TextureIndex(0));
  };
  const std::string dds =
      "'extensions':{'MSFT_texture_dds':{'source':0}}}],'images':[{'uri':'a.dds'}";
  EXPECT_EQ(written("'extensionsRequired':['MSFT_texture_dds'],'textures':[{" + dds + "]"),
            (Texel{255, 0, 0, 255}));
  EXPECT_EQ(written("'textures':[{'source':1," + dds + ",{'uri':'a.png'}]"), grey(9));
  EXPECT_EQ(written("'textures':[{'source':1," + dds + ",{'uri':'gone.png'}]"),
            (Texel{255, 0, 0, 255}));
}

TEST(GltfDds, OneFloatImageIsWrittenForEachUse) {
  const Scene scene = through_glb(
      "'images':[{'uri':'a.dds'}],'textures':[{'source':0}],'materials':[{'emissiveTexture':{"
      "'index':0},'occlusionTexture':{'index':0}}]",
      dds_of(41, words({std::bit_cast<std::uint32_t>(0.25f)})));
  const Material& material = scene.materials.at(0);
  EXPECT_THAT(scene.images, SizeIs(2));
  EXPECT_EQ(first_texel(scene, material.texture(TextureSlot::emissive)->texture), grey(137));
  EXPECT_EQ(first_texel(scene, material.texture(TextureSlot::occlusion)->texture), grey(64));
}

}  // namespace
}  // namespace meshkiln::test
