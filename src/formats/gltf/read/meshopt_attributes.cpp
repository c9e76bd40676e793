// The mode ATTRIBUTES. Elements come in blocks. A block stores a plane of deltas for each byte of
// the element, in groups of 16, and four planes make a channel, which has one kind of delta.

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "core/budget.hpp"
#include "core/platform/machine.hpp"
#include "core/simd.hpp"
#include "formats/gltf/read/meshopt.hpp"

namespace meshkiln::gltf::read::meshopt {
namespace {

constexpr std::size_t group_size = 16;
constexpr std::size_t largest_block = 256;

using Plane = std::array<std::uint8_t, largest_block>;
using Planes = std::array<Plane, 4>;

/// The bits of a delta, for each value of a group's two header bits.
using Widths = std::array<std::uint8_t, 4>;
constexpr Widths version_0_widths{0, 2, 4, 8};
constexpr std::array<Widths, 2> version_1_widths{{{0, 1, 2, 4}, {1, 2, 4, 8}}};

/// The low four bits of a channel's mode. The high four hold the rotation of `xor_words`.
enum class Delta : std::uint8_t { bytes, shorts, xor_words };

/// The groups of one plane. Each may read 24 bytes from its start, so none may start after `end`,
/// which at least as many bytes follow.
struct Groups {
  const std::uint8_t* header;
  const std::uint8_t* end;
  std::size_t count;
  Widths widths;

  [[nodiscard]] unsigned width(std::size_t group) const {
    return widths[header[group / 4] >> (group % 4 * 2) & 3];
  }
};

/// Where the four bytes of a channel go, for the elements of one block.
struct Column {
  std::uint8_t* first;
  std::size_t stride;
  /// A multiple of `group_size`.
  std::size_t count;
  /// The value before the first.
  std::uint32_t previous;
  int rotation;
};

/// Where delta `i` of a group lies in its byte.
constexpr unsigned shift_in_byte(unsigned width, unsigned i) {
  return width == 1 ? i % 8 : 8 - width - i * width % 8;
}

struct ScalarKernels {
  /// A delta with all bits set stands for the next of the whole bytes that follow the group.
  template <unsigned Width>
  static const std::uint8_t* unpack_group(const std::uint8_t* data, std::uint8_t* out) {
    constexpr unsigned sentinel = (1U << Width) - 1;
    const std::uint8_t* whole = data + std::size_t{2} * Width;
    for (unsigned i = 0; i < group_size; ++i) {
      const unsigned delta = data[i * Width / 8] >> shift_in_byte(Width, i) & sentinel;
      const unsigned next = *whole;
      out[i] = static_cast<std::uint8_t>(delta == sentinel ? next : delta);
      whole += delta == sentinel ? 1 : 0;
    }
    return whole;
  }

  /// Returns where it stopped, which is after `groups.end` if the data is too short.
  static const std::uint8_t* unpack(Groups groups, const std::uint8_t* data, std::uint8_t* out) {
    for (std::size_t g = 0; g < groups.count && data <= groups.end; ++g, out += group_size) {
      const unsigned width = groups.width(g);
      if (width == 0) std::memset(out, 0, group_size);
      if (width == 1) data = unpack_group<1>(data, out);
      if (width == 2) data = unpack_group<2>(data, out);
      if (width == 4) data = unpack_group<4>(data, out);
      if (width == 8) std::memcpy(out, std::exchange(data, data + group_size), group_size);
    }
    return data;
  }

  template <Delta Kind>
  static void accumulate(const Planes& planes, Column column) {
    // The lowest and the highest bit of each number in a word.
    constexpr std::uint32_t low = Kind == Delta::bytes ? 0x01010101 : 0x00010001;
    constexpr std::uint32_t ones = Kind == Delta::bytes ? 0xFF : 0xFFFF;
    constexpr std::uint32_t high = low * (ones / 2 + 1);
    std::uint32_t value = column.previous;
    for (std::size_t i = 0; i < column.count; ++i) {
      const auto stored = std::bit_cast<std::uint32_t>(
          std::array{planes[0][i], planes[1][i], planes[2][i], planes[3][i]});
      if constexpr (Kind == Delta::xor_words) {
        value ^= std::rotr(stored, column.rotation);
      } else {
        const std::uint32_t delta = (stored >> 1 & ~high) ^ (stored & low) * ones;
        value = ((value & ~high) + (delta & ~high)) ^ ((value ^ delta) & high);
      }
      std::memcpy(column.first + i * column.stride, &value, sizeof(value));
    }
  }
};

#if MESHKILN_HAS_SIMD

using Lanes = std::array<std::uint8_t, group_size>;

/// Tables that unpack a group of any width without a branch. With a width of 8, every delta counts
/// as a sentinel of no bits.
struct GroupLayout {
  Lanes byte{};
  Lanes bits{};
  Lanes sentinel{};
  /// A delta by its bits, once the two halves of their byte are joined.
  Lanes value{};
  std::size_t packed_bytes = 0;
};

constexpr auto group_layouts = [] {
  std::array<GroupLayout, 9> layouts{};
  layouts[0].sentinel.fill(1);
  for (const unsigned width : {1U, 2U, 4U}) {
    GroupLayout& layout = layouts[width];
    for (unsigned i = 0; i < group_size; ++i) {
      layout.byte[i] = static_cast<std::uint8_t>(i * width / 8);
      layout.bits[i] = static_cast<std::uint8_t>(((1U << width) - 1) << shift_in_byte(width, i));
      layout.value[i] = static_cast<std::uint8_t>(width == 2 ? (i | i >> 2) & 3 : i);
    }
    layout.sentinel = layout.bits;
    layout.packed_bytes = std::size_t{2} * width;
  }
  return layouts;
}();

/// For each set of eight flags, a byte for each flag with the number of flags set below it.
constexpr auto flag_ranks = [] {
  std::array<std::uint64_t, 256> ranks{};
  for (unsigned flags = 0; flags < ranks.size(); ++flags) {
    for (unsigned i = 0; i < 8; ++i) {
      ranks[flags] |= static_cast<std::uint64_t>(std::popcount(flags & ((1U << i) - 1))) << i * 8;
    }
  }
  return ranks;
}();

struct VectorKernels {
  MESHKILN_SIMD static const std::uint8_t* unpack(Groups groups, const std::uint8_t* data,
                                                  std::uint8_t* out) {
    for (std::size_t g = 0; g < groups.count && data <= groups.end; ++g, out += group_size) {
      const GroupLayout& layout = group_layouts[groups.width(g)];
      const simd::V128 bits =
          simd::bit_and(simd::look_up(simd::load_128(data), simd::load_128(layout.byte.data())),
                        simd::load_128(layout.bits.data()));
      const simd::V128 is_whole = simd::equal_8(bits, simd::load_128(layout.sentinel.data()));
      const simd::V128 joined = simd::bit_and(simd::bit_or(bits, simd::shift_right<16>(bits, 4)),
                                              simd::repeat_128<8>(15));
      const simd::V128 packed = simd::look_up(simd::load_128(layout.value.data()), joined);
      const std::uint32_t flags = simd::bits_of(is_whole);
      const std::uint64_t first_half = simd::count_bits(flags & 255) * 0x0101010101010101;
      const simd::V128 ranks =
          simd::from_64s(flag_ranks[flags & 255], flag_ranks[flags >> 8] + first_half);
      data += layout.packed_bytes;
      simd::store(out, simd::choose(is_whole, simd::look_up(simd::load_128(data), ranks), packed));
      data += simd::count_bits(flags);
    }
    return data;
  }

  template <Delta Kind>
  MESHKILN_SIMD static simd::V128 combine(simd::V128 a, simd::V128 b) {
    if constexpr (Kind == Delta::xor_words) return simd::bit_xor(a, b);
    return Kind == Delta::bytes ? simd::add<8>(a, b) : simd::add<16>(a, b);
  }

  template <Delta Kind>
  MESHKILN_SIMD static simd::V128 deltas_of(simd::V128 stored, int rotation) {
    if constexpr (Kind == Delta::xor_words) {
      return simd::bit_or(simd::shift_right<32>(stored, rotation),
                          simd::shift_left<32>(stored, 32 - rotation));
    }
    const simd::V128 half = simd::shift_right<16>(stored, 1);
    if constexpr (Kind == Delta::shorts) {
      return simd::bit_xor(half, simd::shift_right_signed_16(simd::shift_left<16>(stored, 15), 15));
    }
    const simd::V128 one = simd::repeat_128<8>(1);
    return simd::bit_xor(simd::bit_and(half, simd::repeat_128<8>(127)),
                         simd::equal_8(simd::bit_and(stored, one), one));
  }

  /// Writes four elements and moves `column` past them. `previous` holds its value four times.
  template <Delta Kind>
  MESHKILN_SIMD static void add_four(simd::V128 stored, simd::V128& previous, Column& column) {
    simd::V128 sums = deltas_of<Kind>(stored, column.rotation);
    sums = combine<Kind>(sums, simd::move_up<4>(sums));
    sums = combine<Kind>(combine<Kind>(sums, simd::move_up<8>(sums)), previous);
    previous = simd::repeat_last_32(sums);
    simd::store_lane_32<0>(column.first, sums);
    simd::store_lane_32<1>(column.first + column.stride, sums);
    simd::store_lane_32<2>(column.first + 2 * column.stride, sums);
    simd::store_lane_32<0>(column.first + 3 * column.stride, previous);
    column.first += 4 * column.stride;
  }

  template <Delta Kind>
  MESHKILN_SIMD static void accumulate(const Planes& planes, Column column) {
    simd::V128 previous = simd::repeat_128<32>(static_cast<int>(column.previous));
    for (std::size_t i = 0; i < column.count; i += group_size) {
      const simd::V128 low_01 =
          simd::interleave_low<8>(simd::load_128(&planes[0][i]), simd::load_128(&planes[1][i]));
      const simd::V128 low_23 =
          simd::interleave_low<8>(simd::load_128(&planes[2][i]), simd::load_128(&planes[3][i]));
      const simd::V128 high_01 =
          simd::interleave_high<8>(simd::load_128(&planes[0][i]), simd::load_128(&planes[1][i]));
      const simd::V128 high_23 =
          simd::interleave_high<8>(simd::load_128(&planes[2][i]), simd::load_128(&planes[3][i]));
      add_four<Kind>(simd::interleave_low<16>(low_01, low_23), previous, column);
      add_four<Kind>(simd::interleave_high<16>(low_01, low_23), previous, column);
      add_four<Kind>(simd::interleave_low<16>(high_01, high_23), previous, column);
      add_four<Kind>(simd::interleave_high<16>(high_01, high_23), previous, column);
    }
  }
};

#endif

template <class Kernels>
class AttributeDecoder {
 public:
  bool decode(In data, std::size_t stride, Out out) {
    if (data.empty() || (data[0] != 0xA0 && data[0] != 0xA1)) return false;
    has_modes_ = data[0] == 0xA1;
    const std::size_t tail = stride + (has_modes_ ? stride / 4 : 0);
    const std::size_t padded_tail = std::max<std::size_t>(tail, has_modes_ ? 24 : 32);
    if (data.size() <= padded_tail) return false;
    at_ = data.data() + 1;
    end_ = data.last(padded_tail).data();
    const std::uint8_t* previous = data.last(tail).data();
    modes_ = previous + stride;

    const std::size_t most = std::min(block_.size() / stride & ~(group_size - 1), largest_block);
    Poller poller(std::size_t{1} << 20);
    for (std::size_t done = 0; done < out.size();) {
      poller.reach(done);
      const std::size_t count = std::min(most, (out.size() - done) / stride);
      if (!read_block(count, stride, previous)) return false;
      std::memcpy(&out[done], block_.data(), count * stride);
      done += count * stride;
      previous = &out[done - stride];
    }
    return at_ == end_;
  }

 private:
  /// Null if fewer bytes are left.
  const std::uint8_t* take(std::size_t bytes) {
    return static_cast<std::size_t>(end_ - at_) < bytes ? nullptr : std::exchange(at_, at_ + bytes);
  }

  bool read_plane(unsigned control, std::size_t count, Plane& plane) {
    constexpr unsigned zeros = 2;
    constexpr unsigned literal = 3;
    if (control == zeros) {
      plane.fill(0);
      return true;
    }
    const std::size_t groups = (count + group_size - 1) / group_size;
    const std::uint8_t* const first = take(control == literal ? count : (groups + 3) / 4);
    if (first == nullptr) return false;
    if (control == literal) {
      std::memcpy(plane.data(), first, count);
    } else {
      const Widths widths = has_modes_ ? version_1_widths[control] : version_0_widths;
      at_ = Kernels::unpack({first, end_, groups, widths}, at_, plane.data());
    }
    return at_ <= end_;
  }

  bool read_block(std::size_t count, std::size_t stride, const std::uint8_t* previous) {
    const std::uint8_t* const controls = take(has_modes_ ? stride / 4 : 0);
    if (controls == nullptr) return false;
    const std::size_t padded = (count + group_size - 1) / group_size * group_size;
    for (std::size_t channel = 0; channel < stride / 4; ++channel) {
      const unsigned control = has_modes_ ? controls[channel] : 0;
      for (unsigned i = 0; i < 4; ++i) {
        if (!read_plane(control >> i * 2 & 3, count, planes_[i])) return false;
      }
      const std::uint8_t mode = has_modes_ ? modes_[channel] : 0;
      Column column{&block_[channel * 4], stride, padded, 0, mode >> 4};
      std::memcpy(&column.previous, previous + channel * 4, sizeof(column.previous));
      if (static_cast<Delta>(mode) == Delta::bytes) {
        Kernels::template accumulate<Delta::bytes>(planes_, column);
      } else if (static_cast<Delta>(mode) == Delta::shorts) {
        Kernels::template accumulate<Delta::shorts>(planes_, column);
      } else if (static_cast<Delta>(mode & 15) == Delta::xor_words) {
        Kernels::template accumulate<Delta::xor_words>(planes_, column);
      } else {
        return false;
      }
    }
    return true;
  }

  /// Whether it is version 1.
  bool has_modes_ = false;
  const std::uint8_t* at_ = nullptr;
  /// Where the blocks end, and the tail with its padding starts.
  const std::uint8_t* end_ = nullptr;
  const std::uint8_t* modes_ = nullptr;
  Planes planes_{};
  /// Whole groups are written here, and the output has no room for the last one's padding.
  std::array<std::uint8_t, 8192> block_{};
};

}  // namespace

bool decode_attributes_scalar(In data, std::size_t stride, Out out) {
  return AttributeDecoder<ScalarKernels>().decode(data, stride, out);
}

bool decode_attributes(In data, std::size_t stride, Out out) {
#if MESHKILN_HAS_SIMD
  if (platform::has_simd()) return AttributeDecoder<VectorKernels>().decode(data, stride, out);
#endif
  return decode_attributes_scalar(data, stride, out);
}

}  // namespace meshkiln::gltf::read::meshopt
