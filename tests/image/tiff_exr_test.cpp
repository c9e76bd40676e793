#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <tiffio.h>

#include <fstream>
#include <functional>
#include <iterator>
#include <map>
#include <random>

#include "codecs/recipes.hpp"
#include "support/images.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

using TiffTags = std::map<std::uint32_t, int>;

/// One texel wide and two high unless `tags` say otherwise. Each piece is a strip or a tile.
template <class Sample>
std::string tiff_file(TiffTags tags, std::vector<std::vector<Sample>> pieces,
                      const char* mode = "w", const std::function<void(TIFF*)>& more = {}) {
  const Scratch scratch;
  const std::string path = scratch / "a.tif";
  TIFF* tiff = TIFFOpen(path.c_str(), mode);
  tags.insert({{TIFFTAG_IMAGEWIDTH, 1},
               {TIFFTAG_IMAGELENGTH, 2},
               {TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * sizeof(Sample))},
               {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
               {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG}});
  for (const auto& [tag, value] : tags) TIFFSetField(tiff, tag, value);
  if (more) more(tiff);
  const auto write =
      tags.contains(TIFFTAG_TILEWIDTH) ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
  for (std::uint32_t i = 0; i < pieces.size(); ++i) {
    write(tiff, i, pieces[i].data(), static_cast<tmsize_t>(pieces[i].size() * sizeof(Sample)));
  }
  TIFFClose(tiff);
  std::ifstream in(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(in), {}};
}

std::string rgba_tiff(std::uint16_t alpha) {
  return tiff_file<std::uint8_t>({{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB},
                                  {TIFFTAG_SAMPLESPERPIXEL, 4},
                                  {TIFFTAG_COMPRESSION, COMPRESSION_LZW}},
                                 {{10, 20, 30, 51, 1, 2, 3, 0}}, "w", [&](TIFF* tiff) {
                                   TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);
                                 });
}

/// 3 by 2 and away from the origin. Each channel has one value in the top row, and zero below.
std::string exr_file(const std::map<std::string, float>& values,
                     Imf::Compression compression = Imf::ZIP_COMPRESSION) {
  const Imath::Box2i window({-5, 7}, {-3, 8});
  Imf::Header header(window, window);
  header.compression() = compression;
  Imf::FrameBuffer frame;
  std::map<std::string, std::array<float, 6>> planes;
  for (const auto& [name, value] : values) {
    planes[name] = {value, value, value};
    header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    frame.insert(name, Imf::Slice::Make(Imf::FLOAT, planes[name].data(), window));
  }
  Imf::StdOSStream stream;
  {
    Imf::OutputFile file(stream, header, 0);
    file.setFrameBuffer(frame);
    file.writePixels(2);
  }
  return stream.str();
}

Texels texels_for(const std::string& file, TextureUse use = TextureUse::data) {
  return texels_of(value_of(decode_image(image_of("", file), {}, use)));
}

TEST(Tiff, ColoursSurviveUnderAlphaAndAreDividedOnlyIfTheyWereMultiplied) {
  const Texels stored{{10, 20, 30, 51}, {1, 2, 3, 0}};
  EXPECT_EQ(texels_for(rgba_tiff(EXTRASAMPLE_UNASSALPHA)), stored);
  EXPECT_EQ(texels_for(rgba_tiff(EXTRASAMPLE_UNSPECIFIED)), stored);
  EXPECT_EQ(texels_for(rgba_tiff(EXTRASAMPLE_ASSOCALPHA))[0], (Texel{50, 100, 150, 51}));
}

TEST(Tiff, SixteenBitsInEitherByteOrderAndInBigTiff) {
  for (const char* mode : {"wl", "wb", "wl8", "wb8"}) {
    const std::string file = tiff_file<std::uint16_t>({}, {{0x1234, 0xFFFF}}, mode);
    EXPECT_THAT(texels_for(file), ElementsAre(grey(0x12), grey(255))) << mode;
    EXPECT_EQ(value_of(decode_image_16(image_of("", file), {})).rgba[0], 0x1234);
  }
}

TEST(Tiff, PlanesTilesAndRowsFromTheBottom) {
  EXPECT_EQ(texels_for(tiff_file<std::uint8_t>({{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB},
                                                {TIFFTAG_SAMPLESPERPIXEL, 3},
                                                {TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE},
                                                {TIFFTAG_ORIENTATION, ORIENTATION_BOTLEFT}},
                                               {{1, 2}, {3, 4}, {5, 6}})),
            (Texels{{2, 4, 6, 255}, {1, 3, 5, 255}}));
  std::vector<std::vector<std::uint8_t>> tiles(2, std::vector<std::uint8_t>(256, 7));
  tiles[1][16] = 9;
  Texels expected(34, grey(7));
  expected.back() = grey(9);
  EXPECT_EQ(
      texels_for(tiff_file(
          {{TIFFTAG_IMAGEWIDTH, 17}, {TIFFTAG_TILEWIDTH, 16}, {TIFFTAG_TILELENGTH, 16}}, tiles)),
      expected);
}

TEST(Tiff, InksAndSingleBits) {
  EXPECT_THAT(texels_for(tiff_file<std::uint8_t>({{TIFFTAG_BITSPERSAMPLE, 1}}, {{0x80, 0}})),
              ElementsAre(grey(255), grey(0)));
  EXPECT_EQ(texels_for(tiff_file<std::uint8_t>(
                {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_SEPARATED}, {TIFFTAG_SAMPLESPERPIXEL, 4}},
                {{255, 0, 0, 0, 0, 0, 0, 255}})),
            (Texels{{0, 255, 255, 255}, grey(0)}));
}

TEST(FloatImages, BecomeSrgbOnlyAsColours) {
  for (const std::string& file :
       {tiff_file<float>({{TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP}}, {{0.25f, -1}}),
        exr_file({{"Y", 0.25f}})}) {
    EXPECT_TRUE(depends_on_use(image_of("", file)));
    EXPECT_EQ(texels_for(file).front(), grey(64));
    EXPECT_EQ(texels_for(file, TextureUse::color).front(), grey(137));
    EXPECT_EQ(texels_for(file).back(), grey(0));
  }
  EXPECT_FALSE(depends_on_use(image_of("", rgba_tiff(0))));
}

TEST(FloatImages, OpacityStaysLinearInAColourTexture) {
  Scene scene;
  const ChannelSource source{.image = scene.add(image_of("", exr_file({{"Y", 0.25f}})))};
  const TextureRecipe recipe{.channels = {source, source, source, source}};
  EXPECT_EQ(texels_of(value_of(bake_recipe(scene, recipe, {})).pixels)[0],
            (Texel{137, 137, 137, 64}));
}

TEST(Exr, EveryCompressionIsDecoded) {
  for (int method = 0; method < Imf::NUM_COMPRESSION_METHODS; ++method) {
    const Texels texels =
        texels_for(exr_file({{"R", 9}, {"G", 0}, {"B", 9}}, static_cast<Imf::Compression>(method)));
    ASSERT_EQ(texels.size(), 6U);
    EXPECT_THAT(std::span(texels).first(3), Each(Texel{255, 0, 255, 255})) << method;
  }
}

TEST(Exr, ThePictureIsFoundAmongLayersAndItsColoursAreDividedByAlpha) {
  const std::string file = exr_file({{"View.AO.R", 1},
                                     {"View.Combined.R", 0.125f},
                                     {"View.Combined.G", 0},
                                     {"View.Combined.B", 0.5f},
                                     {"View.Combined.A", 0.5f}});
  EXPECT_EQ(texels_for(file, TextureUse::color)[0], (Texel{137, 0, 255, 128}));
  EXPECT_EQ(texels_for(file)[0], (Texel{32, 0, 128, 128}));
  EXPECT_EQ(texels_for(exr_file({{"R", 0.2f}}))[0], grey(51));
}

TEST(Exr, ChannelsThatAreNotUsedCountTowardsTheLimit) {
  std::map<std::string, float> channels;
  for (int i = 0; i < 100; ++i) channels[std::to_string(i)] = 0;
  const Diagnostic error =
      error_of(decode_image(image_of("a.exr", exr_file(channels)), {.decoded_bytes = 1000}));
  EXPECT_EQ(detail_of<LimitExceeded>(error).needed, 2400U);
  EXPECT_EQ(error.where.file, "a.exr");
}

TEST(TiffAndExr, DamageGivesTexelsOrACodedErrorAndPrintsNothing) {
  const std::map<std::string, std::string> files{{"a.tif", rgba_tiff(0)},
                                                 {"a.exr", exr_file({{"Y", 1}})}};
  std::mt19937 random(1);
  testing::internal::CaptureStderr();
  for (const auto& [name, whole] : files) {
    for (std::size_t i = 0; i < 3 * whole.size(); ++i) {
      std::string file = whole.substr(0, i);
      if (i >= whole.size()) file[i % whole.size()] = static_cast<char>(random());
      const Result<Pixels> result = decode_image(image_of(name, file), {.image_side = 256});
      if (result) continue;
      EXPECT_THAT(result.error().code,
                  testing::AnyOf(Code::texture_load_failed, Code::limit_exceeded));
    }
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  const std::string& exr = files.at("a.exr");
  EXPECT_THAT(error_of(decode_image(image_of("", exr.substr(0, exr.size() - 1)), {})).message,
              HasSubstr("damaged"));
}

}  // namespace
}  // namespace meshkiln::test
