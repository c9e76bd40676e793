// libspng can encode too, but it compresses with zlib. On six textures, version 0.7 took six times
// as long for files 5% smaller. Set to be as fast as this, it made them 11% larger.

#include <libdeflate.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "codecs/pixels.hpp"
#include "core/budget.hpp"
#include "core/guard.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/png.hpp"

namespace meshkiln {
namespace {

constexpr int compression_level = 2;
constexpr std::size_t max_chunk_bytes = std::size_t{1} << 30U;
constexpr std::uint8_t paeth_filter = 4;

enum class PngColor : char { grey = 0, rgb = 2, rgba = 6 };

PngColor narrowest_color(std::span<const std::uint8_t> rgba) {
  bool grey = true;
  for (std::size_t i = 0; i < rgba.size(); i += 4) {
    if (rgba[i + 3] != 255) return PngColor::rgba;
    grey = grey && rgba[i] == rgba[i + 1] && rgba[i] == rgba[i + 2];
  }
  return grey ? PngColor::grey : PngColor::rgb;
}

/// Whichever neighbour is closest to left + above - corner.
int paeth(int left, int above, int corner) {
  const int from_left = std::abs(above - corner);
  const int from_above = std::abs(left - corner);
  const int from_corner = std::abs(left + above - 2 * corner);
  const int other = from_above <= from_corner ? above : corner;
  return from_left <= std::min(from_above, from_corner) ? left : other;
}

/// The first `Channels` of each texel, as the filtered rows that PNG compresses.
template <std::size_t Channels>
Buffer<std::uint8_t> filtered_rows(std::span<const std::uint8_t> rgba, ImageSize size) {
  const std::size_t width = size.width;
  const std::size_t row_bytes = width * Channels;
  Buffer<std::uint8_t> rows((row_bytes + 1) * size.height);
  // Each has a texel of zeros in front, as the left neighbour of the first.
  std::vector<std::uint8_t> current(row_bytes + Channels);
  std::vector<std::uint8_t> previous(row_bytes + Channels);

  for (std::size_t y = 0; y < size.height; ++y) {
    const std::uint8_t* in = &rgba[y * width * 4];
    std::uint8_t* row = current.data();
    const std::uint8_t* above = previous.data();
    for (std::size_t x = 0; x < width; ++x) {
      std::copy_n(in + x * 4, Channels, row + (x + 1) * Channels);
    }
    std::uint8_t* out = &rows[y * (row_bytes + 1)];
    *out++ = paeth_filter;
    for (std::size_t i = 0; i < row_bytes; ++i) {
      out[i] = static_cast<std::uint8_t>(row[i + Channels] -
                                         paeth(row[i], above[i + Channels], above[i]));
    }
    std::swap(current, previous);
  }
  return rows;
}

Buffer<char> compress(const Buffer<std::uint8_t>& rows) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(compression_level), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  Buffer<char> packed(libdeflate_zlib_compress_bound(compressor.get(), rows.size()));
  packed.truncate(libdeflate_zlib_compress(compressor.get(), rows.data(), rows.size(),
                                           packed.data(), packed.size()));
  return packed;
}

void append_big_endian(std::string& out, std::size_t value) {
  for (const unsigned shift : {24U, 16U, 8U, 0U}) out += static_cast<char>(value >> shift);
}

void append_chunk(std::string& file, std::string_view name, std::string_view data) {
  append_big_endian(file, data.size());
  const std::size_t start = file.size();
  file.append(name).append(data);
  append_big_endian(file, libdeflate_crc32(0, file.data() + start, file.size() - start));
}

Bytes png_of(std::span<const std::uint8_t> rgba, ImageSize size) {
  const PngColor type = narrowest_color(rgba);
  const Buffer<char> packed = compress(type == PngColor::grey  ? filtered_rows<1>(rgba, size)
                                       : type == PngColor::rgb ? filtered_rows<3>(rgba, size)
                                                               : filtered_rows<4>(rgba, size));

  std::string header;
  append_big_endian(header, size.width);
  append_big_endian(header, size.height);
  header += {8, static_cast<char>(type), 0, 0, 0};  // 8 bits a sample, not interlaced.

  const auto file_memory = count_memory(packed.size());
  std::string file = "\x89PNG\r\n\x1A\n";
  file.reserve(packed.size() + 128);
  append_chunk(file, "IHDR", header);
  const std::string_view data(packed.data(), packed.size());
  for (std::size_t at = 0; at < data.size(); at += max_chunk_bytes) {
    append_chunk(file, "IDAT", data.substr(at, max_chunk_bytes));
  }
  append_chunk(file, "IEND", "");
  return copy_bytes(std::as_bytes(std::span(file)));
}

}  // namespace

Bytes encode_png(const Pixels& pixels) {
  return png_of({pixels.rgba.data(), pixels.rgba.size()}, pixels.size);
}

Result<Bytes> encode_png(std::span<const std::uint8_t> rgba, std::uint32_t width,
                         std::uint32_t height) {
  return guarded([&]() -> Result<Bytes> {
    const ImageSize size{width, height};
    if (rgba.empty() || rgba.size() % 4 != 0 || rgba.size() / 4 != size.texels()) {
      return fail(InvalidArgument{"rgba", std::to_string(rgba.size()) + " bytes",
                                  "4 bytes for each of width x height texels, and not empty"});
    }
    return png_of(rgba, size);
  });
}

}  // namespace meshkiln
