#include "formats/obj/census.hpp"

#include <bit>
#include <cstdint>

#include "core/hints.hpp"
#include "core/platform/machine.hpp"
#include "core/prefetch.hpp"
#include "formats/obj/words.hpp"
#include "input/byte_masks.hpp"

namespace meshkiln::obj {
namespace {

std::size_t count_words(std::string_view line) {
  std::size_t words = 0;
  while (!take_word(line).empty()) ++words;
  return words;
}

void count_line(std::string_view line, Counts& counts) {
  const std::string_view keyword = take_word(line);
  if (keyword == "v") ++counts.positions;
  if (keyword == "vt") ++counts.uvs;
  if (keyword == "vn") ++counts.normals;
  if (keyword.empty() || keyword[0] == 'v' || keyword[0] == '#') return;
  ++(keyword == "f" ? counts.faces : counts.others);
  if (keyword == "o") ++counts.objects;
  if (keyword == "f") counts.corners += count_words(line);
  if (keyword == "l" || keyword == "p") counts.loose_corners += count_words(line);
}

#if MESHKILN_HAS_SIMD

/// Adds across blocks. Adding a bit to a run of ones carries it to the first zero after the run,
/// which finds the end of any number of runs at once.
class CarryingAdder {
 public:
  [[nodiscard]] bool is_carrying() const { return carry_ != 0; }

  std::uint64_t add(std::uint64_t a, std::uint64_t b) { return simd::add_with_carry(a, b, carry_); }

 private:
  unsigned char carry_ = 0;
};

/// Branches only on the kinds of statement in a block, which come in long runs.
class BlockCounter {
 public:
  /// Reads two bytes past the block.
  MESHKILN_SIMD void count(const char* text) {
    const Block block(text);
    const std::uint64_t blank = block.blank();
    const std::uint64_t feed = block.equal('\n');
    const std::uint64_t returns = block.equal('\r');
    const std::uint64_t line_end = feed | returns;
    const std::uint64_t after_return = returns << 1 | returns_before_ >> 63;
    const std::uint64_t line_start = line_end << 1 | line_ends_before_ >> 63;
    const std::uint64_t after_blank = blank << 1 | blanks_before_ >> 63;
    returns_before_ = returns;
    line_ends_before_ = line_end;
    blanks_before_ = blank;
    counts.line_ends += std::popcount(line_end & ~(feed & after_return));
    if (block.has_equal_or_beyond_ascii('\\')) [[unlikely]]
      counts.has_unusual_bytes = true;

    const std::uint64_t keyword = indents_.add(blank & ~line_end, line_start) & ~blank;
    const std::uint64_t one_letter = blank >> 1 | std::uint64_t{is_blank(text[64])} << 63;
    const std::uint64_t v = keyword & block.equal('v');
    if (v != 0) {
      const Block second(text + 1);
      const std::uint64_t two_letters = one_letter >> 1 | std::uint64_t{is_blank(text[65])} << 63;
      counts.positions += std::popcount(v & one_letter);
      counts.uvs += std::popcount(v & second.equal('t') & two_letters);
      counts.normals += std::popcount(v & second.equal('n') & two_letters);
      if (keyword == v && !faces_.is_carrying() && !loose_.is_carrying()) return;
    }

    const std::uint64_t arguments = after_blank & ~blank & ~keyword;
    const std::uint64_t face = keyword & block.equal('f') & one_letter;
    counts.faces += std::popcount(face);
    counts.corners += std::popcount(arguments & ~faces_.add(~line_end, face));
    if (keyword == (face | v) && !loose_.is_carrying()) return;

    const std::uint64_t loose = keyword & (block.equal('l') | block.equal('p')) & one_letter;
    counts.loose_corners += std::popcount(arguments & ~loose_.add(~line_end, loose));
    counts.objects += std::popcount(keyword & block.equal('o') & one_letter);
    counts.others += std::popcount(keyword & ~(face | v | block.equal('#')));
  }

  Counts counts;

 private:
  /// Masks of the block before.
  std::uint64_t blanks_before_ = UINT64_MAX;
  std::uint64_t line_ends_before_ = UINT64_MAX;
  std::uint64_t returns_before_ = 0;
  CarryingAdder indents_;
  CarryingAdder faces_;
  CarryingAdder loose_;
};

/// Prefetching does not fault a page of a mapped file in. Reading one brings its neighbours too.
void fault_in(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); at += std::size_t{32} << 10) {
    [[maybe_unused]] const volatile char read = text[at];
  }
}

MESHKILN_FLATTEN MESHKILN_SIMD Counts count_statements_simd(std::string_view text) {
  constexpr std::size_t block_size = 64;
  fault_in(text);
  BlockCounter counter;
  for (; text.size() >= block_size + 2; text.remove_prefix(block_size)) {
    prefetch(text.data(), 4096);
    counter.count(text.data());
  }

  std::string tail(text);
  tail.resize(2 * block_size + 2, ' ');
  counter.count(tail.data());
  counter.count(tail.data() + block_size);
  return counter.counts;
}

#endif

}  // namespace

Counts& Counts::operator+=(const Counts& other) {
  positions += other.positions;
  uvs += other.uvs;
  normals += other.normals;
  faces += other.faces;
  corners += other.corners;
  loose_corners += other.loose_corners;
  objects += other.objects;
  others += other.others;
  line_ends += other.line_ends;
  has_unusual_bytes = has_unusual_bytes || other.has_unusual_bytes;
  return *this;
}

Counts count_statements_scalar(std::string_view text) {
  Counts counts;
  counts.has_unusual_bytes =
      std::ranges::any_of(text, [](char c) { return c == '\\' || (c & 0x80) != 0; });
  while (!text.empty()) {
    const std::size_t size = text.size();
    std::string_view line = take_line(text);
    if (line.size() < size) {
      ++counts.line_ends;
      if (text.starts_with('\n') && *(text.data() - 1) == '\r') text.remove_prefix(1);
    }
    count_line(line, counts);
  }
  return counts;
}

Counts count_statements(std::string_view text) {
#if MESHKILN_HAS_SIMD
  if (platform::has_simd()) return count_statements_simd(text);
#endif
  return count_statements_scalar(text);
}

}  // namespace meshkiln::obj
