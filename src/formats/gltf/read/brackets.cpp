#include "formats/gltf/read/brackets.hpp"

#include <algorithm>
#include <bit>

#include "core/hints.hpp"
#include "core/platform/machine.hpp"
#include "core/prefetch.hpp"
#include "core/simd.hpp"

namespace meshkiln::gltf::read {
namespace {

using Carry = BracketScanner::Carry;
constexpr std::size_t block_size = BracketScanner::block_size;

/// Square brackets differ from curly ones in this bit alone.
constexpr char curly_bit = 0x20;

MESHKILN_ALWAYS_INLINE inline std::uint64_t escaped_by(std::uint64_t backslashes, Carry& carry) {
  std::uint64_t escaped = carry.escaped;
  carry.escaped = 0;
  for (backslashes &= ~escaped; backslashes != 0; backslashes &= ~escaped) {
    const std::uint64_t first = backslashes & (0 - backslashes);
    escaped |= first << 1;
    carry.escaped = first >> 63;
    backslashes ^= first;
  }
  return escaped;
}

MESHKILN_ALWAYS_INLINE inline std::uint64_t quoted_by(std::uint64_t quotes,
                                                      std::uint64_t backslashes, Carry& carry) {
  std::uint64_t quoted = quotes & ~escaped_by(backslashes, carry);
  // Each bit becomes the parity of the quotes up to it.
  MESHKILN_UNROLL(6)
  for (int shift = 1; shift < 64; shift *= 2) quoted ^= quoted << shift;
  quoted ^= carry.quoted;
  carry.quoted = 0 - (quoted >> 63);
  return quoted;
}

MESHKILN_ALWAYS_INLINE inline void add_to(Balance& balance, const Brackets& block) {
  const int quoted =
      std::popcount(block.opening & block.quoted) - std::popcount(block.closing & block.quoted);
  balance.quoted += quoted;
  balance.unquoted += std::popcount(block.opening) - std::popcount(block.closing) - quoted;
  balance.has_marks |= (block.opening | block.closing | block.quoted) != 0;
}

/// `block` may be short.
Brackets brackets_of(std::string_view block, Carry& carry) {
  Brackets found;
  std::uint64_t quotes = 0;
  std::uint64_t backslashes = 0;
  for (std::size_t i = 0; i < block.size(); ++i) {
    const auto bit_if = [i](bool is_set) { return static_cast<std::uint64_t>(is_set) << i; };
    quotes |= bit_if(block[i] == '"');
    backslashes |= bit_if(block[i] == '\\');
    found.opening |= bit_if((block[i] | curly_bit) == '{');
    found.closing |= bit_if((block[i] | curly_bit) == '}');
  }
  found.quoted = quoted_by(quotes, backslashes, carry);
  return found;
}

#if MESHKILN_HAS_SIMD

MESHKILN_SIMD inline std::uint64_t where_equal(simd::V256 low, simd::V256 high, char wanted) {
  const simd::V256 all = simd::repeat_256<8>(wanted);
  return simd::bits_of(simd::equal_8(low, all), simd::equal_8(high, all));
}

MESHKILN_ALWAYS_INLINE MESHKILN_SIMD inline Brackets brackets_simd(const char* text, Carry& carry) {
  prefetch(text, 2048);
  const simd::V256 curly = simd::repeat_256<8>(curly_bit);
  const simd::V256 low = simd::load_256(text);
  const simd::V256 high = simd::load_256(text + 32);
  const simd::V256 curly_low = simd::bit_or(low, curly);
  const simd::V256 curly_high = simd::bit_or(high, curly);
  return {where_equal(curly_low, curly_high, '{'), where_equal(curly_low, curly_high, '}'),
          quoted_by(where_equal(low, high, '"'), where_equal(low, high, '\\'), carry)};
}

MESHKILN_SIMD Carry fill_simd(const char* text, std::span<Brackets> blocks, Carry carry) {
  for (Brackets& block : blocks) {
    block = brackets_simd(text, carry);
    text += block_size;
  }
  return carry;
}

MESHKILN_SIMD Balance balance_simd(const char* text, std::size_t blocks, Carry& carry) {
  Balance balance;
  Carry local = carry;
  for (std::size_t i = 0; i < blocks; ++i) {
    add_to(balance, brackets_simd(text + i * block_size, local));
  }
  carry = local;
  return balance;
}

#endif

}  // namespace

BracketScanner::BracketScanner(std::string_view text, bool allow_simd)
    : text_(text), use_simd_(allow_simd && platform::has_simd()) {}

std::span<const Brackets> BracketScanner::next(std::span<Brackets> room) {
#if MESHKILN_HAS_SIMD
  if (use_simd_ && text_.size() >= block_size) {
    room = room.first(std::min(room.size(), text_.size() / block_size));
    carry_ = fill_simd(text_.data(), room, carry_);
    text_.remove_prefix(room.size() * block_size);
    return room;
  }
#endif
  std::size_t filled = 0;
  for (; filled < room.size() && !text_.empty(); ++filled) {
    room[filled] = brackets_of(text_.substr(0, block_size), carry_);
    text_.remove_prefix(std::min(block_size, text_.size()));
  }
  return room.first(filled);
}

Balance BracketScanner::balance() {
  Balance balance;
#if MESHKILN_HAS_SIMD
  if (use_simd_) {
    balance = balance_simd(text_.data(), text_.size() / block_size, carry_);
    text_.remove_prefix(text_.size() / block_size * block_size);
  }
#endif
  for (Brackets block; !next({&block, 1}).empty();) add_to(balance, block);
  balance.ends_quoted = carry_.quoted != 0;
  return balance;
}

}  // namespace meshkiln::gltf::read
