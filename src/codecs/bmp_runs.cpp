#include "codecs/pixels.hpp"
#include "image/fields.hpp"
#include "image/image_type.hpp"

namespace meshkiln {
namespace {

/// What follows a count of zero. A larger value is the number of literal texels.
enum Escape : std::uint8_t { end_of_row, end_of_image, jump };

class RunDecoder {
 public:
  RunDecoder(ImageFields in, Pixels& pixels)
      : in_(in), pixels_(pixels), nibbles_(in.le16(28) == 4), at_(in.le32(10)) {}

  /// False if the file ends first.
  bool decode() {
    // Texels that the file jumps over get the first colour.
    for (std::size_t i = 0; i < pixels_.size.texels(); ++i) paint(i, 0);
    while (y_ < pixels_.size.height) {
      if (at_ + 2 > in_.file.size()) return false;
      const std::size_t count = in_.byte(at_++);
      const std::uint32_t value = in_.byte(at_++);
      if (count == 0 && value == end_of_image) break;
      if (count == 0) escape(value);
      for (std::size_t i = 0; i < count; ++i) put(value, i);
    }
    return true;
  }

 private:
  void escape(std::size_t value) {
    if (value == end_of_row) {
      x_ = 0;
      ++y_;
    } else if (value == jump) {
      x_ += in_.byte(at_++);
      y_ += in_.byte(at_++);
    } else {
      const std::size_t per_byte = nibbles_ ? 2 : 1;
      for (std::size_t i = 0; i < value; ++i) put(in_.byte(at_ + i / per_byte), i);
      at_ += ((value + per_byte - 1) / per_byte + 1) / 2 * 2;  // Padded to whole pairs of bytes.
    }
  }

  /// Writes texel `i` of a run. With four bits, the halves of `byte` take turns.
  void put(std::uint32_t byte, std::size_t i) {
    const std::uint32_t nibble = i % 2 == 0 ? byte / 16 : byte % 16;
    const ImageSize size = pixels_.size;
    if (x_ < size.width) paint((size.height - 1 - y_) * size.width + x_, nibbles_ ? nibble : byte);
    ++x_;
  }

  void paint(std::size_t texel, std::size_t color) {
    const std::size_t blue = std::size_t{14} + in_.le32(14) + 4 * color;
    for (std::size_t i = 0; i < 3; ++i) {
      pixels_.rgba[texel * 4 + i] = static_cast<std::uint8_t>(in_.byte(blue + 2 - i));
    }
    pixels_.rgba[texel * 4 + 3] = 255;
  }

  ImageFields in_;
  Pixels& pixels_;
  bool nibbles_;
  std::size_t at_;
  std::size_t x_ = 0;
  /// From the bottom.
  std::size_t y_ = 0;
};

}  // namespace

Result<void> decode_bmp_runs(const Image& image, Pixels& pixels) {
  if (RunDecoder({as_text(image.data.span())}, pixels).decode()) return {};
  return fail_to_load(image, "it ends before its last texel");
}

}  // namespace meshkiln
