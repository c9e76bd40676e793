#include <spng.h>
#include <stb_image_write.h>
#include <turbojpeg.h>
#include <webp/encode.h>

#include <initializer_list>
#include <map>
#include <random>

#include "codecs/damage.hpp"
#include "codecs/portable_image.hpp"
#include "meshkiln/png.hpp"
#include "support/images.hpp"
#include "support/models.hpp"

namespace meshkiln::test {
namespace {

using namespace std::string_literals;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

const Texel red{255, 0, 0, 255};
const Texel green{0, 255, 0, 255};
const Texel blue{0, 0, 255, 255};
const Texels corners{red, green, blue, grey(255)};

std::string bytes(std::initializer_list<int> values) {
  std::string text;
  for (const int value : values) text += static_cast<char>(value);
  return text;
}

void append_to_string(void* text, void* data, int size) {
  static_cast<std::string*>(text)->append(static_cast<const char*>(data), size);
}

std::string bmp_file(const Pixels& pixels) {
  std::string file;
  stbi_write_bmp_to_func(append_to_string, &file, static_cast<int>(pixels.size.width),
                         static_cast<int>(pixels.size.height), 4, pixels.rgba.data());
  return file;
}

/// Nine texels wide, which is enough for run-length rows.
std::string hdr_file(float value) {
  const std::vector<float> values(9 * 2 * 3, value);
  std::string file;
  stbi_write_hdr_to_func(append_to_string, &file, 9, 2, 3, values.data());
  return file;
}

std::string jpeg_file(const Pixels& pixels, int format) {
  tjhandle encoder = tjInitCompress();
  unsigned char* data = nullptr;
  unsigned long size = 0;
  tjCompress2(encoder, pixels.rgba.data(), static_cast<int>(pixels.size.width), 0,
              static_cast<int>(pixels.size.height), format, &data, &size, TJSAMP_444, 100, 0);
  std::string file(data, data + size);
  tjFree(data);
  tjDestroy(encoder);
  return file;
}

std::string webp_file(const Pixels& pixels) {
  const int width = static_cast<int>(pixels.size.width);
  std::uint8_t* data = nullptr;
  const std::size_t size = WebPEncodeLosslessRGBA(
      pixels.rgba.data(), width, static_cast<int>(pixels.size.height), width * 4, &data);
  std::string file(data, data + size);
  WebPFree(data);
  return file;
}

/// 2 by 2, from the bottom row up.
std::string tga_file(int kind, int bits, const std::string& texels) {
  return bytes({0, 0, kind, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, bits, 0}) + texels;
}

/// 3 by 2, from the bottom row up, with the palette red, green, blue.
std::string bmp_with_runs(int bits, const std::string& codes) {
  const std::string sizes = bytes({66, 0, 0, 0, 40, 0, 0, 0, 3, 0, 0, 0, 2, 0, 0, 0});
  return "BM" + std::string(8, '\0') + sizes + bytes({1, 0, bits, 0, bits == 8 ? 1 : 2}) +
         std::string(23, '\0') + bytes({0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 0}) + codes;
}

std::string ktx2_file() {
  return "\xABKTX 20\xBB\r\n\x1A\n" + bytes({0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 64, 0, 0, 0}) +
         std::string(76, '\0');
}

/// The picture `corners` in each lossless type.
std::map<std::string, std::string> lossless_files() {
  const Pixels pixels = pixels_of(2, corners);
  const std::string psd_header =
      "8BPS" + bytes({0, 1, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 2, 0, 0, 0, 2, 0, 8, 0, 3}) +
      std::string(14, '\0');
  // Each index follows a clear code, so that all codes have three bits.
  const std::string gif =
      "GIF89a" + bytes({2, 0, 2, 0, 0x81, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255}) +
      bytes({0x2C, 0, 0, 0, 0, 2, 0, 2, 0, 0, 2, 4, 0x04, 0x43, 0x71, 0x05, 0, 0x3B});
  return {{"a.png", png_file(2, corners)},
          {"a.webp", webp_file(pixels)},
          {"a.bmp", bmp_file(pixels)},
          {"a.tga", tga_file(2, 24, bytes({255, 0, 0, 255, 255, 255, 0, 0, 255, 0, 255, 0}))},
          {"a.psd", psd_header + bytes({255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255})},
          {"a.gif", gif}};
}

Texels decoded(const std::string& name, const std::string& file) {
  return texels_of(value_of(decode_image(image_of(name, file), {})));
}

Diagnostic decode_error(const std::string& name, const std::string& file,
                        const Limits& limits = {}) {
  return error_of(decode_image(image_of(name, file), limits));
}

MATCHER_P(IsAbout, expected, "") {
  return std::ranges::equal(arg, expected, [](int a, int b) { return std::abs(a - b) <= 2; });
}

TEST(ImageType, IsToldFromTheBytesWhateverTheName) {
  for (const auto& [name, file] : lossless_files()) {
    EXPECT_EQ(name_of(image_of("wrong.tga", file).type), name.substr(2));
  }
  EXPECT_EQ(image_of("a.png", jpeg_file(pixels_of(2, corners), TJPF_RGBA)).type, ImageType::jpeg);
  EXPECT_EQ(image_of("", ktx2_file()).type, ImageType::ktx2);
  EXPECT_EQ(image_of("", hdr_file(1)).type, ImageType::hdr);
  EXPECT_EQ(image_of("a.bmp", "BMW is a maker of cars, not an image").type, ImageType::unknown);
  EXPECT_EQ(image_of("a.png", "").type, ImageType::unknown);
}

TEST(ImageType, TgaNeedsItsNameOrItsFooterAndASoundHeader) {
  const std::string tga = lossless_files()["a.tga"];
  EXPECT_EQ(image_of("A.TGA", tga).type, ImageType::tga);
  EXPECT_EQ(image_of("", tga).type, ImageType::unknown);
  EXPECT_EQ(image_of("", tga + "TRUEVISION-XFILE.\0"s).type, ImageType::tga);
  EXPECT_EQ(image_of("a.tga", "this text is not a picture").type, ImageType::unknown);
}

TEST(ImageSize, ComesFromTheHeader) {
  const Pixels wide = pixels_of(4, corners);
  for (const std::string& file :
       {png_file(4, corners), jpeg_file(wide, TJPF_RGBA), webp_file(wide), bmp_file(wide)}) {
    EXPECT_EQ(value_of(image_size(image_of("", file))), (ImageSize{4, 1}));
  }
  EXPECT_EQ(value_of(image_size(image_of("", ktx2_file()))), (ImageSize{256, 64}));
}

TEST(ImageSize, OfAJpegIsNotThatOfItsThumbnail) {
  const std::string thumbnail = jpeg_file(pixels_of(1, {red}), TJPF_RGBA);
  const int length = static_cast<int>(thumbnail.size()) + 2;
  std::string file = jpeg_file(pixels_of(4, corners), TJPF_RGBA);
  file.insert(2, bytes({0xFF, 0xE1, length / 256, length % 256}) + thumbnail);
  EXPECT_EQ(value_of(image_size(image_of("", file))), (ImageSize{4, 1}));
}

TEST(Decode, EveryLosslessTypeGivesTheSameTexelsFromTheTopDown) {
  for (const auto& [name, file] : lossless_files()) EXPECT_EQ(decoded(name, file), corners) << name;
}

TEST(Decode, ABmpStoredFromTheTopDown) {
  std::string file = lossless_files()["a.bmp"];
  file.replace(22, 4, bytes({0xFE, 0xFF, 0xFF, 0xFF}));
  EXPECT_THAT(decoded("a.bmp", file), ElementsAre(blue, grey(255), red, green));
}

TEST(Decode, BmpWithRunsLiteralsAndJumps) {
  EXPECT_THAT(decoded("a.bmp", bmp_with_runs(8, bytes({0, 3, 2, 1, 2, 0, 0, 0, 9, 1, 0, 1}))),
              ElementsAre(green, green, green, blue, green, blue));
  EXPECT_THAT(decoded("a.bmp", bmp_with_runs(4, bytes({3, 0x12, 0, 0, 0, 3, 0x20, 0x10, 0, 1}))),
              ElementsAre(blue, red, green, green, blue, green));
  EXPECT_THAT(decoded("a.bmp", bmp_with_runs(8, bytes({0, 2, 1, 1, 1, 2, 0, 1}))),
              ElementsAre(red, blue, red, red, red, red));
}

TEST(Decode, JpegInRgbOrCmykAndWithStrayBytes) {
  const Texel orange{240, 120, 20, 255};
  std::string file = jpeg_file(pixels_of(2, Texels(4, orange)), TJPF_RGBA);
  EXPECT_THAT(decoded("a.jpg", file), Each(IsAbout(orange)));
  file.insert(file.find("\xFF\xDB"), "stray");
  EXPECT_THAT(decoded("a.jpg", file), Each(IsAbout(orange)));

  const Pixels half_black = pixels_of(2, Texels(4, {240, 120, 20, 128}));
  EXPECT_THAT(decoded("a.jpg", jpeg_file(half_black, TJPF_CMYK)),
              Each(IsAbout(Texel{120, 60, 10, 255})));
}

TEST(Decode, AJpegMayLackItsEndMarkerButNoTexels) {
  Texels ramp;
  for (int i = 0; i < 1024; ++i) ramp.push_back(grey(i * 7 % 256));
  const std::string file = jpeg_file(pixels_of(32, ramp), TJPF_RGBA);

  EXPECT_EQ(decoded("a.jpg", file.substr(0, file.size() - 2)), decoded("a.jpg", file));
  EXPECT_EQ(decoded("a.jpg", file + "a trailer \xFF\xDA"), decoded("a.jpg", file));
  EXPECT_THAT(decode_error("a.jpg", file.substr(0, file.size() - 100)).message,
              HasSubstr("ends before its last texel"));
}

TEST(Decode, APngMayHaveAnyNumberOfTexts) {
  const std::string text = bytes({0, 0, 0, 3}) + "tEXta\0b"s + bytes({0xDC, 0x49, 0xA2, 0x3B});
  std::string file = png_file(2, corners);
  for (int i = 0; i < 1500; ++i) file.insert(33, text);
  EXPECT_EQ(decoded("a.png", file), corners);
}

TEST(Decode, HdrIsClampedAndBecomesSrgbAsAColour) {
  EXPECT_THAT(decoded("a.hdr", hdr_file(0.25f)), Each(grey(137)));
  const Image data = image_of("a.hdr", hdr_file(0.25f));
  EXPECT_THAT(texels_of(value_of(decode_image(data, {}, TextureUse::data))), Each(grey(64)));
  EXPECT_THAT(decoded("a.hdr", hdr_file(40)), Each(grey(255)));
}

TEST(Decode, TgaAlphaCountsUnlessItIsAllZero) {
  EXPECT_THAT(decoded("a.tga", tga_file(10, 32, bytes({0x83, 0, 0, 255, 0}))), Each(red));
  EXPECT_THAT(decoded("a.tga", tga_file(10, 32, bytes({0x83, 0, 0, 255, 9}))),
              Each(Texel{255, 0, 0, 9}));
}

TEST(Decode, AFileThatEndsEarlyIsAnErrorThatNamesIt) {
  std::map<std::string, std::string> files = lossless_files();
  files["runs.bmp"] = bmp_with_runs(8, bytes({3, 1, 0, 0, 3, 2, 0, 1}));
  files["a.hdr"] = hdr_file(1);
  files["runs.tga"] = tga_file(10, 24, bytes({0x81, 1, 2, 3, 0x01, 1, 2, 3, 4, 5, 6}));
  for (const auto& [name, file] : files) {
    const std::size_t cut = name == "a.png" ? 22 : 5;
    const Diagnostic error = decode_error(name, file.substr(0, file.size() - cut));
    EXPECT_EQ(detail_of<TextureLoadFailed>(error).image, name);
  }
}

TEST(Decode, AHugeSizeThatTheBytesDoNotBackIsRefused) {
  std::string png = png_file(2, corners);
  png.replace(16, 8, bytes({0, 0, 0x40, 0, 0, 0, 0x40, 0}));
  EXPECT_THAT(decode_error("a.png", png).message, HasSubstr("ends before"));
  std::string tga = tga_file(10, 24, bytes({0x83, 1, 2, 3}));
  tga.replace(12, 4, bytes({0, 0x40, 0, 0x40}));
  EXPECT_THAT(decode_error("a.tga", tga).message, HasSubstr("ends before"));
}

TEST(Decode, LimitsHold) {
  const std::string file = png_file(4, corners);
  EXPECT_EQ(detail_of<LimitExceeded>(decode_error("a.png", file, {.image_side = 3})).limit,
            "image_side");
  EXPECT_EQ(detail_of<LimitExceeded>(decode_error("a.png", file, {.decoded_bytes = 15})).needed,
            16U);
  EXPECT_TRUE(decode_image(image_of("a.png", file), {.decoded_bytes = 16, .image_side = 4}));
}

TEST(Decode, DamageGivesTexelsOrACodedError) {
  std::map<std::string, std::string> files = lossless_files();
  files["a.hdr"] = hdr_file(1);
  files["a.jpg"] = jpeg_file(pixels_of(2, corners), TJPF_RGBA);
  files["runs.bmp"] = bmp_with_runs(4, bytes({3, 0x12, 0, 2, 0, 1, 0, 3, 0x20, 0x10, 0, 1}));
  std::mt19937 random(1);
  for (const auto& [name, whole] : files) {
    for (std::size_t i = 0; i < 2 * whole.size(); ++i) {
      std::string file = whole.substr(0, i);
      if (i >= whole.size()) file[i - whole.size()] = static_cast<char>(random());
      const Result<Pixels> result = decode_image(image_of(name, file), {.image_side = 256});
      if (result) continue;
      EXPECT_THAT(result.error().code,
                  testing::AnyOf(Code::texture_load_failed, Code::limit_exceeded));
    }
  }
}

TEST(EncodePng, KeepsEveryTexelAndOnlyTheChannelsInUse) {
  std::mt19937 random(2);
  const auto any = [&] { return static_cast<int>(random() % 256); };
  for (const int color_type :
       {SPNG_COLOR_TYPE_GRAYSCALE, SPNG_COLOR_TYPE_TRUECOLOR, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA}) {
    Texels texels(37 * 21);
    for (Texel& texel : texels) {
      texel = {any(), any(), any(), color_type == SPNG_COLOR_TYPE_TRUECOLOR_ALPHA ? any() : 255};
      if (color_type == SPNG_COLOR_TYPE_GRAYSCALE) texel = grey(any());
    }
    const std::string file = png_file(37, texels);
    EXPECT_EQ(file[25], color_type);
    EXPECT_EQ(decoded("a.png", file), texels);
  }
}

TEST(Damage, EveryCutIsFoundAndBytesAfterTheEndAreNone) {
  std::map<std::string, std::string> files = lossless_files();
  files["a.gif"].pop_back();  // Its trailer is not needed for the first frame.
  files["a.hdr"] = hdr_file(1);
  files["a.jpg"] = jpeg_file(pixels_of(2, corners), TJPF_RGBA);
  // The end of a thumbnail is not the end of the file.
  files["thumbnail.jpg"] = files["a.jpg"];
  files["thumbnail.jpg"].insert(2, bytes({0xFF, 0xE1, 0, 8, 0xFF, 0xDA, 0, 2, 0xFF, 0xD9}));
  files["runs.bmp"] = bmp_with_runs(8, bytes({3, 1, 0, 0, 3, 2, 0, 1}));
  files["runs.bmp"][34] = 8;
  files["a.ktx2"] = ktx2_file() + "sixteen bytes...";
  files["a.ktx2"][80] = 104;
  files["a.ktx2"][88] = 16;
  for (const auto& [name, file] : files) {
    EXPECT_TRUE(check_undamaged(image_of(name, file))) << name;
    EXPECT_TRUE(check_undamaged(image_of(name, file + "\xFF\xDA a trailer"))) << name;
    for (std::size_t size = 0; size < file.size(); ++size) {
      EXPECT_FALSE(check_undamaged(image_of(name, file.substr(0, size)))) << name << ' ' << size;
    }
  }
}

TEST(Damage, APngWithAChangedByteIsFound) {
  std::string file = png_file(2, corners);
  file[file.find("IDAT") + 8] ^= 1;
  EXPECT_THAT(error_of(check_undamaged(image_of("a.png", file))).message, HasSubstr("checksum"));
}

TEST(PortableImage, GltfTypesKeepTheirBytes) {
  const Pixels pixels = pixels_of(2, corners);
  for (const std::string& file :
       {png_file(2, corners), jpeg_file(pixels, TJPF_RGBA), webp_file(pixels), ktx2_file()}) {
    const Image image = image_of("", file);
    EXPECT_EQ(value_of(portable_image(image, {})).data.data(), image.data.data());
  }
}

TEST(EncodePng, TakesTheCallersTexelsIfTheyMatchTheSize) {
  const std::vector<std::uint8_t> rgba{1, 2, 3, 255, 5, 6, 7, 8};
  const Image image{.type = ImageType::png, .data = value_of(encode_png(rgba, 1, 2))};
  const Pixels decoded = value_of(decode_image(image, {}));
  EXPECT_EQ(decoded.size, (ImageSize{1, 2}));
  EXPECT_EQ(texels_of(decoded), (Texels{{1, 2, 3, 255}, {5, 6, 7, 8}}));

  EXPECT_EQ(error_of(encode_png(rgba, 2, 2)).code, Code::invalid_argument);
  EXPECT_EQ(error_of(encode_png({}, 0, 1)).code, Code::invalid_argument);
  // Four times its texels is 0 in 64 bits.
  EXPECT_EQ(error_of(encode_png({}, 1U << 31, 1U << 31)).code, Code::invalid_argument);
}

TEST(PortableImage, OtherTypesBecomePng) {
  for (const char* name : {"a.tga", "a.bmp", "a.psd", "a.gif"}) {
    const Image image = value_of(portable_image(image_of(name, lossless_files()[name]), {}));
    EXPECT_EQ(image.type, ImageType::png);
    EXPECT_EQ(texels_of(value_of(decode_image(image, {}))), corners);
  }
}

TEST(PortableImage, RefusesADamagedHeaderOrAnUnknownType) {
  for (const std::string& file :
       {png_file(2, corners).substr(0, 33), "\xFF\xD8\xFF\xE0"s, ktx2_file().substr(0, 40)}) {
    EXPECT_EQ(error_of(portable_image(image_of("", file), {})).code, Code::texture_load_failed);
  }
  const Diagnostic error = error_of(portable_image(image_of("a.pvr", "PVR |"), {}));
  EXPECT_EQ(detail_of<UnsupportedImageType>(error).type, ".pvr");
}

}  // namespace
}  // namespace meshkiln::test
