// The two compressions of the crate format: LZ4, and under it integers as differences.

#include <lz4.h>

#include <algorithm>
#include <array>
#include <type_traits>
#include <vector>

#include "core/budget.hpp"
#include "core/spread.hpp"
#include "formats/usd/crate/cursor.hpp"

namespace meshkiln::usd {
namespace {

constexpr std::uint64_t best_lz4_ratio = 255;
constexpr std::size_t integers_per_piece = std::size_t{1} << 18;

/// The bytes of four differences, by the byte that holds their codes, in units of the smallest.
constexpr std::array<std::uint8_t, 256> units_of_four = [] {
  std::array<std::uint8_t, 256> units{};
  for (unsigned codes = 0; codes < units.size(); ++codes) {
    unsigned sum = 0;
    for (unsigned rest = codes; rest != 0; rest >>= 2) sum += (1U << (rest & 3)) >> 1;
    units[codes] = static_cast<std::uint8_t>(sum);
  }
  return units;
}();

/// Each integer has a code of two bits: 0 for the usual difference from the one before, or else
/// the size of its own. `data` may be read one integer past the last difference.
template <class Integer>
void add_up(Integer usual, const std::byte* codes, const std::byte* data, std::span<Integer> out) {
  using Signed = std::make_signed_t<Integer>;
  constexpr unsigned unit = sizeof(Integer) / 4;
  static constexpr std::array<unsigned, 4> sizes{0, unit, 2 * unit, 4 * unit};
  static constexpr std::array<unsigned, 4> spare_bits{0, 24 * unit, 16 * unit, 0};
  Integer sum = 0;
  // Without a branch, since the codes of real indices follow no pattern.
  const auto next = [&](unsigned code) {
    Integer stored = 0;
    std::memcpy(&stored, data, sizeof stored);
    data += sizes[code];
    const auto own =
        static_cast<Integer>(static_cast<Signed>(stored << spare_bits[code]) >> spare_bits[code]);
    return sum += code == 0 ? usual : own;
  };
  Integer* at = out.data();
  for (const std::byte* end = codes + out.size() / 4; codes != end; ++codes, at += 4) {
    const auto four = static_cast<unsigned>(*codes);
    if (four == 0) {
      for (unsigned i = 0; i < 4; ++i) at[i] = sum += usual;
      continue;
    }
    at[0] = next(four & 3);
    at[1] = next(four >> 2 & 3);
    at[2] = next(four >> 4 & 3);
    at[3] = next(four >> 6);
  }
  for (unsigned i = 0; i < out.size() % 4; ++i)
    at[i] = next(static_cast<unsigned>(*codes) >> 2 * i & 3);
}

/// Each piece was added up from zero, and gets the sum of those before it.
template <class Integer>
void join_pieces(std::span<Integer> all, const Executor& executor) {
  std::vector<Integer> bases{0};
  for (std::size_t end = integers_per_piece; end < all.size(); end += integers_per_piece)
    bases.push_back(bases.back() + all[end - 1]);
  spread_ranges(executor, all.size(), integers_per_piece, [&](std::size_t begin, std::size_t end) {
    const Integer base = bases[begin / integers_per_piece];
    Integer* at = all.data() + begin;
    // A fixed length lets the compiler use vectors.
    constexpr std::size_t block = 16;
    for (std::size_t left = (end - begin) / block; left > 0; --left, at += block) {
      for (std::size_t i = 0; i < block; ++i) at[i] += base;
    }
    for (; at != all.data() + end; ++at) *at += base;
  });
}

}  // namespace

Buffer<std::byte> Cursor::unpack(std::uint64_t most) {
  const std::size_t packed_size = read_count(1);
  Cursor in(layer_, file_.first(at_ + packed_size), at_, what_);
  at_ += packed_size;
  most = std::min(most, packed_size * best_lz4_ratio);
  count_decoded(most);
  // `add_up` reads past the end.
  constexpr std::size_t padding = sizeof(std::uint64_t);
  Buffer<std::byte> bytes(static_cast<std::size_t>(most) + padding);

  // One block without a size, or else this many blocks that each have one.
  const auto blocks = in.read<std::uint8_t>();
  std::size_t size = 0;
  for (unsigned i = 0; i < std::max(1U, unsigned{blocks}); ++i) {
    const std::span<const std::byte> block =
        in.take(blocks == 0 ? packed_size - 1 : in.read<std::uint32_t>());
    const int got =
        LZ4_decompress_safe(as_text(block).data(), reinterpret_cast<char*>(bytes.data() + size),
                            static_cast<int>(std::min<std::uint64_t>(block.size(), INT32_MAX)),
                            static_cast<int>(std::min<std::uint64_t>(most - size, INT32_MAX)));
    if (got < 0) in.refuse("has damaged LZ4 data");
    size += static_cast<std::size_t>(got);
  }
  std::fill_n(bytes.data() + size, padding, std::byte{0});
  bytes.truncate(size);
  return bytes;
}

template <class Integer>
Buffer<Integer> Cursor::unpack_differences(std::uint64_t count) {
  if (count / 4 / best_lz4_ratio > file_.size()) refuse("has more integers than the file can hold");
  const auto code_bytes = static_cast<std::size_t>((count + 3) / 4);
  const Buffer<std::byte> bytes = unpack(code_bytes + (count + 1) * sizeof(Integer));
  if (count == 0) return {};
  if (bytes.size() < sizeof(Integer) + code_bytes) refuse("has too few compressed integers");
  const std::byte* codes = bytes.data() + sizeof(Integer);
  // Where the differences of each piece but the first start.
  std::vector<std::size_t> starts;
  std::size_t size = 0;
  for (std::size_t first = 0; first < code_bytes; first += integers_per_piece / 4) {
    if (first != 0) starts.push_back(size);
    for (std::size_t i = first; i < std::min(code_bytes, first + integers_per_piece / 4); ++i)
      size += units_of_four[static_cast<std::size_t>(codes[i])] * (sizeof(Integer) / 4);
  }
  if (size > bytes.size() - sizeof(Integer) - code_bytes) refuse("has too few compressed integers");

  count_decoded(count, sizeof(Integer));
  Buffer<Integer> integers(static_cast<std::size_t>(count));
  Integer usual = 0;
  std::memcpy(&usual, bytes.data(), sizeof usual);
  spread_ranges(layer_.executor(), integers.size(), integers_per_piece,
                [&](std::size_t begin, std::size_t end) {
                  const std::size_t start = begin == 0 ? 0 : starts[begin / integers_per_piece - 1];
                  add_up(usual, codes + begin / 4, codes + code_bytes + start,
                         integers.span().subspan(begin, end - begin));
                });
  if (!starts.empty()) join_pieces(integers.span(), layer_.executor());
  return integers;
}

bool Cursor::holds_repeats(std::uint64_t count, std::int8_t each) {
  if (count > INT32_MAX) return false;
  // The usual difference is zero, and only the first integer has one of its own.
  const auto code_bytes = static_cast<std::size_t>((count + 3) / 4);
  const Buffer<std::byte> bytes = unpack(code_bytes + (count + 1) * sizeof(std::uint32_t));
  const std::string_view text = as_text(bytes.span());
  return text.size() == 5 + code_bytes && text.starts_with(std::string_view("\0\0\0\0\1", 5)) &&
         text.find_first_not_of('\0', 5) == text.size() - 1 &&
         text.back() == static_cast<char>(each);
}

Buffer<std::uint32_t> Cursor::unpack_integers(std::uint64_t count) {
  return unpack_differences<std::uint32_t>(count);
}

Buffer<std::uint64_t> Cursor::unpack_wide_integers(std::uint64_t count) {
  return unpack_differences<std::uint64_t>(count);
}

}  // namespace meshkiln::usd
