#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <memory>
#include <new>
#include <string>

#include "codecs/canvas.hpp"
#include "core/budget.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "image/fields.hpp"
#include "image/image_type.hpp"

namespace meshkiln {
namespace {

/// A file in memory, open in libtiff, which prints nothing about it.
class TiffFile {
 public:
  /// No one allocation of libtiff's may pass `largest_block`.
  TiffFile(std::string_view bytes, std::uint64_t largest_block) : in_{bytes} {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    if (!options) throw std::bad_alloc();
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), static_cast<tmsize_t>(largest_block));
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), note, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), note, nullptr);
    tiff_ = TIFFClientOpenExt(
        "TIFF", "r", this, read, [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; }, seek,
        [](thandle_t) { return 0; }, size, map, [](thandle_t, void*, toff_t) {}, options.get());
  }
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile() {
    if (tiff_ != nullptr) TIFFClose(tiff_);
  }

  /// Null if it could not be opened.
  [[nodiscard]] TIFF* get() const { return tiff_; }
  [[nodiscard]] std::string last_error() const { return to_utf8(error_.data()); }

  /// `T` is the type that libtiff has for the tag. Zero if it has no value and no default.
  template <class T>
  [[nodiscard]] T field(std::uint32_t tag) const {
    T value = 0;
    TIFFGetFieldDefaulted(tiff_, tag, &value);
    return value;
  }

 private:
  static TiffFile& of(thandle_t handle) { return *static_cast<TiffFile*>(handle); }
  static toff_t size(thandle_t handle) { return of(handle).in_.file.size(); }

  static int note(TIFF* /*tiff*/, void* handle, const char* /*module*/, const char* format,
                  va_list values) {
    if (handle == nullptr) return 1;
    std::vsnprintf(of(handle).error_.data(), of(handle).error_.size(), format, values);
    return 1;
  }

  static tmsize_t read(thandle_t handle, void* target, tmsize_t count) {
    TiffFile& file = of(handle);
    const std::string_view part = file.in_.part(file.at_, static_cast<std::uint64_t>(count));
    file.at_ += part.copy(static_cast<char*>(target), part.size());
    return static_cast<tmsize_t>(part.size());
  }

  static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    if (whence != SEEK_SET) offset += whence == SEEK_CUR ? of(handle).at_ : size(handle);
    return of(handle).at_ = offset;
  }

  static int map(thandle_t handle, void** start, toff_t* count) {
    *start = const_cast<char*>(of(handle).in_.file.data());  // It only reads.
    *count = size(handle);
    return 1;
  }

  ImageFields in_;
  std::uint64_t at_ = 0;
  std::array<char, 160> error_{};
  TIFF* tiff_ = nullptr;
};

/// How grey or RGB samples lie in the file. A piece is a strip or a tile.
struct TiffLayout {
  explicit TiffLayout(const TiffFile& file, ImageSize size)
      : photometric(file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC)),
        bits(file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)),
        number(file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT)),
        samples(file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
        colors(photometric == PHOTOMETRIC_RGB ? 3 : 1),
        is_planar(file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE),
        is_tiled(TIFFIsTiled(file.get()) != 0),
        piece_bytes(is_tiled ? TIFFTileSize64(file.get()) : TIFFStripSize64(file.get())),
        piece(is_tiled ? ImageSize{file.field<std::uint32_t>(TIFFTAG_TILEWIDTH),
                                   file.field<std::uint32_t>(TIFFTAG_TILELENGTH)}
                       : ImageSize{size.width, std::min(size.height, file.field<std::uint32_t>(
                                                                         TIFFTAG_ROWSPERSTRIP))}) {}

  /// Whether `decode_tiff_samples` takes it.
  [[nodiscard]] bool is_plain() const {
    const bool is_whole = bits == 16 || bits == 32 || (bits == 8 && !is_real());
    return photometric <= PHOTOMETRIC_RGB && samples >= colors && is_whole &&
           (is_real() || number == SAMPLEFORMAT_UINT);
  }
  [[nodiscard]] bool is_real() const { return number == SAMPLEFORMAT_IEEEFP; }
  /// A further channel is alpha whatever the file calls it, as game engines take it.
  [[nodiscard]] std::size_t channels() const { return std::min(samples, colors + 1); }

  [[nodiscard]] float value_at(const std::uint8_t* sample) const {
    const auto load = [sample](auto value) {
      std::memcpy(&value, sample, sizeof value);
      return value;
    };
    if (bits == 8) return static_cast<float>(*sample) / UINT8_MAX;
    if (is_real()) return bits == 16 ? small_float(load(std::uint16_t{})) : load(float{});
    return bits == 16 ? static_cast<float>(load(std::uint16_t{})) / UINT16_MAX
                      : static_cast<float>(load(std::uint32_t{})) / 0x1p32f;
  }

  /// `planes` holds a piece, or one for each channel.
  [[nodiscard]] FloatTexel texel_at(const std::uint8_t* planes, std::size_t index) const {
    const std::size_t bytes = bits / 8;
    const std::uint8_t* first = planes + index * bytes * (is_planar ? 1 : samples);
    FloatTexel texel{0, 0, 0, 1};
    for (std::size_t c = 0; c < channels(); ++c) {
      texel[c == colors ? 3 : c] = value_at(first + c * (is_planar ? piece_bytes : bytes));
    }
    if (photometric == PHOTOMETRIC_MINISWHITE) texel[0] = 1 - texel[0];
    if (colors == 1) texel[1] = texel[2] = texel[0];
    return texel;
  }

  std::size_t photometric;
  std::size_t bits;
  std::size_t number;
  std::size_t samples;
  std::size_t colors;
  bool is_planar;
  bool is_tiled;
  std::uint64_t piece_bytes;
  ImageSize piece;
};

StoredAs tiff_storage(const TiffFile& file, const TiffLayout& layout) {
  std::uint16_t count = 0;
  const std::uint16_t* extras = nullptr;
  TIFFGetField(file.get(), TIFFTAG_EXTRASAMPLES, &count, &extras);
  const auto origin = file.field<std::uint16_t>(TIFFTAG_ORIENTATION);
  return {.linear = layout.is_real(),
          .premultiplied = count != 0 && extras[0] == EXTRASAMPLE_ASSOCALPHA,
          .right_to_left = origin == ORIENTATION_TOPRIGHT || origin == ORIENTATION_BOTRIGHT,
          .bottom_up = origin == ORIENTATION_BOTRIGHT || origin == ORIENTATION_BOTLEFT};
}

/// Fills `planes` with the piece that starts at this texel.
bool read_tiff_piece(TIFF* tiff, const TiffLayout& layout, std::uint32_t x, std::uint32_t y,
                     Buffer<std::uint8_t>& planes) {
  // Not every codec fills a piece whose data ends early.
  std::ranges::fill(planes, std::uint8_t{0});
  const auto bytes = static_cast<tmsize_t>(layout.piece_bytes);
  for (std::uint16_t plane = 0; plane * layout.piece_bytes < planes.size(); ++plane) {
    std::uint8_t* target = &planes[plane * layout.piece_bytes];
    const tmsize_t count =
        layout.is_tiled
            ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, x, y, 0, plane), target, bytes)
            : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, plane), target, bytes);
    if (count < 0) return false;
  }
  return true;
}

/// libtiff's own conversion would multiply colours by alpha, and takes no floats.
bool decode_tiff_samples(const TiffFile& file, const TiffLayout& layout, Canvas& canvas) {
  const ImageSize size = canvas.size();
  const ImageSize piece = layout.piece;
  const StoredAs stored = tiff_storage(file, layout);
  Buffer<std::uint8_t> planes(layout.piece_bytes * (layout.is_planar ? layout.channels() : 1));
  Buffer<FloatTexel> row(std::min(piece.width, size.width));
  for (std::uint32_t top = 0; top < size.height; top += piece.height) {
    for (std::uint32_t left = 0; left < size.width; left += piece.width) {
      if (!read_tiff_piece(file.get(), layout, left, top, planes)) return false;
      for (std::size_t y = 0; y < std::min(piece.height, size.height - top); ++y) {
        checkpoint();
        std::size_t index = y * piece.width;
        for (FloatTexel& texel : row) texel = layout.texel_at(planes.data(), index++);
        canvas.write(left, top + y, row.span(), stored);
      }
    }
  }
  return true;
}

/// Palettes, inks, luma and chroma, and samples of less than a byte.
bool decode_tiff_colors(const TiffFile& file, Canvas& canvas) {
  const auto [width, height] = canvas.size();
  Buffer<std::uint32_t> packed(canvas.size().texels(), 0);
  if (TIFFReadRGBAImageOriented(file.get(), width, height, packed.data(), ORIENTATION_TOPLEFT, 1) ==
      0) {
    return false;
  }
  Buffer<FloatTexel> row(width);
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t i = 0; i < row.size() * 4; ++i) {
      row[i / 4][i % 4] = static_cast<float>(packed[y * width + i / 4] >> i % 4 * 8 & 255U) / 255;
    }
    canvas.write(0, y, row.span(), {.premultiplied = true});
  }
  return true;
}

}  // namespace

Result<void> decode_tiff(const Image& image, const Limits& limits, Canvas& canvas) {
  const ImageSize size = canvas.size();
  // Room for a codec's tables and a large tile, the file's own tables, and the image as one strip.
  const TiffFile file(as_text(image.data.span()),
                      (16U << 20U) + 8 * image.data.size() + 32 * size.texels());
  const auto damaged = [&] {
    return fail_to_load(image, "damaged or unsupported TIFF: " + file.last_error());
  };
  if (file.get() == nullptr) return damaged();
  const TiffLayout layout(file, size);
  const ImageSize stated{file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                         file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH)};
  if (stated != size || layout.piece.texels() == 0 || layout.piece_bytes == 0) return damaged();
  if (file.field<std::uint16_t>(TIFFTAG_ORIENTATION) > ORIENTATION_BOTLEFT) {
    return fail_to_load(image, "a TIFF that is stored on its side is not supported");
  }

  // Tiles may reach far past the image, and a texel may have any number of samples.
  MESHKILN_CHECK(check_image_limits(layout.piece, 1, limits));
  MESHKILN_CHECK(check_limit("decoded_bytes", layout.piece_bytes, limits.decoded_bytes));
  const std::uint64_t pieces =
      layout.is_tiled ? TIFFNumberOfTiles(file.get()) : TIFFNumberOfStrips(file.get());
  MESHKILN_CHECK(check_limit("decoded_bytes", layout.piece_bytes * pieces, limits.decoded_bytes));
  const auto decoder_memory = count_memory(layout.piece_bytes * (layout.is_plain() ? 2 : 5));

  if (layout.is_plain() ? decode_tiff_samples(file, layout, canvas)
                        : decode_tiff_colors(file, canvas)) {
    return {};
  }
  return damaged();
}

}  // namespace meshkiln
