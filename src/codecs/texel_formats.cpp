#include "codecs/texel_formats.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "codecs/block_decoding.hpp"
#include "core/budget.hpp"

namespace meshkiln {
namespace {

using TexelNumber = TexelFormat::Number;
using FormatCodes = std::array<std::uint8_t, 4>;

/// Formats that differ only in saying whether they are sRGB share a row.
struct FormatRow {
  std::string_view layout;
  FormatCodes dxgi;
  FormatCodes vulkan;
  TexelNumber number = TexelNumber::unorm;
};

constexpr auto format_rows = std::to_array<FormatRow>({
    {"bc1", {70, 71, 72}, {131, 132, 133, 134}},
    {"bc2", {73, 74, 75}, {135, 136}},
    {"bc3", {76, 77, 78}, {137, 138}},
    {"bc4", {79, 80}, {139}},
    {"bc4", {81}, {140}, TexelNumber::snorm},
    {"bc5", {82, 83}, {141}},
    {"bc5", {84}, {142}, TexelNumber::snorm},
    {"bc6", {94, 95}, {143}, TexelNumber::real},
    {"bc6", {96}, {144}, TexelNumber::signed_real},
    {"bc7", {97, 98, 99}, {145, 146}},
    {"a8", {65}, {}},
    {"r8", {60, 61}, {9, 15}},
    {"r8g8", {48, 49}, {16, 22}},
    {"r8g8b8", {}, {23, 29}},
    {"b8g8r8", {}, {30, 36}},
    {"r8g8b8a8", {27, 28, 29}, {37, 43, 51, 57}},
    {"b8g8r8a8", {87, 90, 91}, {44, 50}},
    {"b8g8r8x8", {88, 92, 93}, {}},
    {"r16", {56}, {70}},
    {"r16g16", {35}, {77}},
    {"r16g16b16", {}, {84}},
    {"r16g16b16a16", {11}, {91}},
    {"a4b4g4r4", {191}, {2}},
    {"a4r4g4b4", {}, {3}},
    {"b4g4r4a4", {115}, {}},
    {"b5g6r5", {85}, {4}},
    {"r5g6b5", {}, {5}},
    {"a1b5g5r5", {}, {6}},
    {"a1r5g5b5", {}, {7}},
    {"b5g5r5a1", {86}, {8}},
    {"b10g10r10a2", {}, {58}},
    {"r10g10b10a2", {24}, {64}},
    {"r8", {63}, {10}, TexelNumber::snorm},
    {"r8g8", {51}, {17}, TexelNumber::snorm},
    {"r8g8b8", {}, {24}, TexelNumber::snorm},
    {"r8g8b8a8", {31}, {38, 52}, TexelNumber::snorm},
    {"r16", {58}, {71}, TexelNumber::snorm},
    {"r16g16", {37}, {78}, TexelNumber::snorm},
    {"r16g16b16", {}, {85}, TexelNumber::snorm},
    {"r16g16b16a16", {13}, {92}, TexelNumber::snorm},
    {"r16", {54}, {76}, TexelNumber::real},
    {"r16g16", {34}, {83}, TexelNumber::real},
    {"r16g16b16", {}, {90}, TexelNumber::real},
    {"r16g16b16a16", {10}, {97}, TexelNumber::real},
    {"r32", {41}, {100}, TexelNumber::real},
    {"r32g32", {16}, {103}, TexelNumber::real},
    {"r32g32b32", {6}, {106}, TexelNumber::real},
    {"r32g32b32a32", {2}, {109}, TexelNumber::real},
    {"r11g11b10", {26}, {122}, TexelNumber::real},
    {"r9g9b9e5", {67}, {123}, TexelNumber::real},
});

std::optional<TexelFormat> format_with(FormatCodes FormatRow::*codes, std::uint32_t code) {
  for (const FormatRow& row : format_rows) {
    if (code != 0 && std::ranges::count(row.*codes, code) != 0) {
      return texel_format(row.layout, row.number);
    }
  }
  return std::nullopt;
}

float value_of_field(std::uint32_t field, unsigned bits, TexelNumber number) {
  const auto highest = static_cast<float>((std::uint64_t{1} << bits) - 1);
  if (number == TexelNumber::unorm) return static_cast<float>(field) / highest;
  if (number == TexelNumber::snorm) {
    return static_cast<float>(sign_extended(field, bits)) / std::max(highest - 1, 1.0f) + 0.5f;
  }
  if (bits == 32) return std::bit_cast<float>(field);
  return small_float(field, std::min(bits - 5, 10U));
}

FloatTexel plain_texel(const char* data, const TexelFormat& format) {
  // With room to read eight bytes from any place in the largest texel.
  std::array<char, 24> padded{};
  std::memcpy(padded.data(), data, format.bytes);
  const auto read = [&](TexelFormat::Field field) {
    std::uint64_t word = 0;
    std::memcpy(&word, &padded[field.offset / 8], sizeof word);
    return static_cast<std::uint32_t>(word >> field.offset % 8 &
                                      ((std::uint64_t{1} << field.bits) - 1));
  };
  const TexelFormat::Field exponent = format.fields[4];
  FloatTexel texel{1, 0, 0, 1};
  for (std::size_t c = 0; c < 4; ++c) {
    const TexelFormat::Field field = format.fields[c];
    if (field.bits == 0) continue;
    texel[c] = exponent.bits == 0 ? value_of_field(read(field), field.bits, format.number)
                                  : std::ldexp(static_cast<float>(read(field)),
                                               static_cast<int>(read(exponent)) - 24);
  }
  if (format.fields[1].bits == 0) texel[1] = texel[2] = texel[0];
  return texel;
}

TexelBlock compressed_block(std::string_view data, const TexelFormat& format) {
  const BitFields in(ImageFields{data});
  if (format.bc == 1) return decode_bc1(in);
  if (format.bc == 2) return decode_bc2(in);
  if (format.bc == 3) return decode_bc3(in);
  if (format.bc == 4) return decode_bc4(in, format.number == TexelNumber::snorm);
  if (format.bc == 5) return decode_bc5(in, format.number == TexelNumber::snorm);
  if (format.bc == 6) return decode_bc6h(in, format.number == TexelNumber::signed_real);
  return decode_bc7(in);
}

void apply_swizzle(std::span<FloatTexel> texels, std::string_view swizzle) {
  if (swizzle == "rgba") return;
  for (FloatTexel& texel : texels) {
    const std::array<float, 6> from{texel[0], texel[1], texel[2], texel[3], 0, 1};
    for (std::size_t c = 0; c < 4; ++c)
      texel[c] = from[std::string_view("rgba01").find(swizzle[c])];
  }
}

}  // namespace

std::uint64_t TexelFormat::bytes_for(ImageSize size) const {
  const std::uint64_t side = bc == 0 ? 1 : 4;
  const std::uint64_t count = (size.width + side - 1) / side * ((size.height + side - 1) / side);
  return count > UINT64_MAX / bytes ? UINT64_MAX : count * bytes;
}

TexelFormat texel_format(std::string_view layout, TexelFormat::Number number) {
  TexelFormat format{.number = number};
  if (layout.starts_with("bc")) {
    format.bc = static_cast<unsigned>(layout[2] - '0');
    format.bytes = format.bc == 1 || format.bc == 4 ? 8 : 16;
    return format;
  }
  unsigned offset = 0;
  for (std::size_t at = 0; at < layout.size();) {
    const std::size_t channel = std::string_view("rgbae").find(layout[at++]);
    unsigned bits = 0;
    while (at < layout.size() && layout[at] <= '9') {
      bits = bits * 10 + static_cast<unsigned>(layout[at++] - '0');
    }
    if (channel != std::string_view::npos) format.fields[channel] = {offset, bits};
    offset += bits;
  }
  format.bytes = offset / 8;
  return format;
}

std::optional<TexelFormat> dxgi_format(std::uint32_t code) {
  return format_with(&FormatRow::dxgi, code);
}

std::optional<TexelFormat> vulkan_format(std::uint32_t code) {
  return format_with(&FormatRow::vulkan, code);
}

void decode_texels(std::string_view data, const TexelFormat& format, std::string_view swizzle,
                   StoredAs stored, Canvas& canvas) {
  const std::size_t side = format.bc == 0 ? 1 : 4;
  const std::size_t columns = (canvas.size().width + side - 1) / side;
  const std::size_t width = columns * side;
  Buffer<FloatTexel> rows(width * side);
  for (std::size_t top = 0; top < canvas.size().height; top += side) {
    checkpoint();
    for (std::size_t x = 0; x < width; x += side, data.remove_prefix(format.bytes)) {
      if (format.bc == 0) {
        rows[x] = plain_texel(data.data(), format);
        continue;
      }
      const TexelBlock block = compressed_block(data.substr(0, format.bytes), format);
      for (std::size_t y = 0; y < 4; ++y) std::copy_n(&block[y * 4], 4, &rows[y * width + x]);
    }
    apply_swizzle(rows.span(), swizzle);
    for (std::size_t y = 0; y < side; ++y) {
      canvas.write(0, top + y, rows.span().subspan(y * width, width), stored);
    }
  }
}

}  // namespace meshkiln
