#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <OpenEXRConfig.h>

#include <algorithm>
#include <array>
#include <string>

#include "codecs/canvas.hpp"
#include "core/budget.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "image/fields.hpp"
#include "image/image_type.hpp"

namespace meshkiln {
namespace {

class ExrStream : public Imf::IStream {
 public:
  explicit ExrStream(ImageFields in) : Imf::IStream("EXR"), in_(in) {}

  bool read(char* target, int count) override {
    const std::string_view part = in_.part(at_, static_cast<std::uint64_t>(count));
    if (static_cast<int>(part.size()) != count) throw Iex::InputExc("The file is cut short.");
    at_ += part.copy(target, part.size());
    return at_ < in_.file.size();
  }
  std::uint64_t tellg() override { return at_; }
  void seekg(std::uint64_t position) override { at_ = position; }

 private:
  ImageFields in_;
  std::uint64_t at_ = 0;
};

/// The channels of red, green, blue and alpha, which need not exist. Grey has no green or blue.
std::array<std::string, 4> exr_channel_names(const Imf::ChannelList& channels) {
  std::string grey;
  std::string red;
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
    const std::string name = channel.name();
    if (grey.empty() || grey == "A" || name == "Y") grey = name;
    // Renderers put the picture in a layer, such as "View.Combined.R", beside their other passes.
    const bool is_picture = name == "R" || (red != "R" && name.ends_with("Combined.R"));
    if (is_picture || (red.empty() && name.ends_with(".R"))) red = name;
  }
  if (red.empty()) return {grey, "", "", grey == "A" ? "" : "A"};
  const std::string layer = red.substr(0, red.size() - 1);
  if (channels.findChannel(layer + "G") == nullptr) return {red, "", "", layer + "A"};
  return {red, layer + "G", layer + "B", layer + "A"};
}

/// Checks what opening the file would allocate, and returns how much the library then holds.
Result<std::uint64_t> exr_decoder_bytes(const Image& image, const Imf::Header& header,
                                        ImageSize size, const Limits& limits) {
  const Imath::Box2i& window = header.dataWindow();
  const bool is_deep = header.hasType() && header.type().starts_with("deep");
  if (is_deep || header.channels().findChannel("RY") != nullptr) {
    return fail_to_load(image, "deep and luminance-chroma OpenEXR are not supported");
  }
  if (std::int64_t{window.max.x} - window.min.x + 1 != size.width ||
      std::int64_t{window.max.y} - window.min.y + 1 != size.height) {
    return fail_to_load(image, "its exr header is damaged");
  }
  std::uint64_t texel_bytes = 0;
  for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
    texel_bytes += channel.channel().type == Imf::HALF ? 2 : 4;
  }
  // It decompresses up to 256 rows, or a row of tiles, at once, and with all their channels.
  ImageSize band{size.width, std::min(size.height, 256U)};
  if (header.hasTileDescription()) {
    const Imf::TileDescription tile = header.tileDescription();
    band = {std::max(size.width, tile.xSize), tile.ySize};
  }
  MESHKILN_CHECK(check_image_limits(band, 1, limits));
  for (const ImageSize decoded : {band, size}) {
    const double bytes = static_cast<double>(decoded.texels()) * static_cast<double>(texel_bytes);
    MESHKILN_CHECK(check_limit("decoded_bytes", static_cast<std::uint64_t>(std::min(bytes, 1e19)),
                               limits.decoded_bytes));
  }
  return band.texels() * (4 * texel_bytes + sizeof(FloatTexel));
}

/// Since 3.3, OpenEXR prints each error before it throws, unless it has a handler.
Imf::InputFile open_quietly(ExrStream& stream) {
#if OPENEXR_VERSION_MAJOR * 100 + OPENEXR_VERSION_MINOR >= 303
  const auto ignore = [](exr_const_context_t, exr_result_t, const char*) {};
  return {stream.fileName(),
          Imf::ContextInitializer().setInputStream(&stream).setErrorHandler(ignore), 0};
#else
  return {stream, 0};
#endif
}

void read_exr_rows(Imf::InputFile& file, Canvas& canvas) {
  const std::array<std::string, 4> names = exr_channel_names(file.header().channels());
  // Colours are multiplied by alpha in this format. Data that happens to have four channels is not.
  const StoredAs stored{.linear = true,
                        .premultiplied = canvas.use() == TextureUse::color,
                        .two_channels = !names[1].empty() &&
                                        file.header().channels().findChannel(names[2]) == nullptr};
  Buffer<FloatTexel> row(canvas.size().width, {0, 0, 0, 1});
  const Imath::V2i origin = file.header().dataWindow().min;
  Imf::FrameBuffer frame;
  for (std::size_t c = 0; c < names.size(); ++c) {
    if (file.header().channels().findChannel(names[c]) == nullptr) continue;
    Imf::Slice slice = Imf::Slice::Make(Imf::FLOAT, &row[0][c], Imath::V2i(origin.x, 0),
                                        canvas.size().width, 1, sizeof(FloatTexel));
    slice.yStride = 0;  // Every row goes to the same place.
    frame.insert(names[c], slice);
  }
  file.setFrameBuffer(frame);
  for (std::size_t y = 0; y < canvas.size().height; ++y) {
    checkpoint();
    file.readPixels(origin.y + static_cast<int>(y));
    if (names[1].empty()) {
      for (FloatTexel& texel : row) texel[1] = texel[2] = texel[0];
    }
    canvas.write(0, y, row.span(), stored);
  }
}

}  // namespace

Result<void> decode_exr(const Image& image, const Limits& limits, Canvas& canvas) {
  const ImageFields in{as_text(image.data.span())};
  try {
    ExrStream stream(in);
    stream.seekg(8);
    int version = static_cast<int>(in.le32(4));
    Imf::Header header;
    header.readFrom(stream, version);
    MESHKILN_TRY(const std::uint64_t bytes,
                 exr_decoder_bytes(image, header, canvas.size(), limits));
    const auto decoder_memory = count_memory(bytes);
    stream.seekg(0);
    Imf::InputFile file = open_quietly(stream);
    read_exr_rows(file, canvas);
    return {};
  } catch (const Iex::BaseExc& error) {
    return fail_to_load(image, "damaged or unsupported OpenEXR: " + to_utf8(error.what()));
  }
}

}  // namespace meshkiln
