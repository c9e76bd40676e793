#pragma once

// BC1 to BC7, as the Khronos specifications of S3TC, RGTC and BPTC define them.

#include <array>
#include <cstddef>
#include <cstdint>

#include "codecs/canvas.hpp"
#include "image/fields.hpp"

namespace meshkiln {

/// 4 by 4 texels, in rows from the top.
using TexelBlock = std::array<FloatTexel, 16>;

/// Reads the fields of a block or a texel of up to 16 bytes, from its lowest bit up.
class BitFields {
 public:
  explicit BitFields(ImageFields in) : low_(in.le64(0)), high_(in.le64(8)) {}

  /// `count` is at most 32.
  std::uint32_t take(unsigned count) {
    if (count == 0) return 0;
    const auto field = static_cast<std::uint32_t>(low_ & ((std::uint64_t{1} << count) - 1));
    low_ = low_ >> count | high_ << (64 - count);
    high_ >>= count;
    return field;
  }

 private:
  std::uint64_t low_;
  std::uint64_t high_;
};

/// The two's complement number in the low `bits` bits, of which there are 1 to 32.
[[nodiscard]] constexpr std::int32_t sign_extended(std::uint32_t value, unsigned bits) {
  return static_cast<std::int32_t>(value << (32 - bits)) >> (32 - bits);
}

// Any bits are a valid block. Signed BC4 and BC5 are mapped to 0 to 1, and BC4 is grey.

[[nodiscard]] TexelBlock decode_bc1(BitFields in);
[[nodiscard]] TexelBlock decode_bc2(BitFields in);
[[nodiscard]] TexelBlock decode_bc3(BitFields in);
[[nodiscard]] TexelBlock decode_bc4(BitFields in, bool is_signed);
[[nodiscard]] TexelBlock decode_bc5(BitFields in, bool is_signed);
[[nodiscard]] TexelBlock decode_bc6h(BitFields in, bool is_signed);
[[nodiscard]] TexelBlock decode_bc7(BitFields in);

}  // namespace meshkiln
