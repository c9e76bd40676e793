#include "mesh/position_ids.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

namespace meshkiln {
namespace {

/// `std::popcount` is a call where the build targets any x86-64.
constexpr std::uint32_t count_bits(std::uint32_t bits) {
  bits -= bits >> 1 & 0x55555555;
  bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
  return ((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24;
}

/// Gives each corner the number of used positions below its own, from a bit for each of `range`
/// positions from `lowest` on. Returns how many are used.
std::size_t rank_by_bits(std::span<const std::uint32_t> corners, std::uint32_t lowest,
                         std::size_t range, std::uint32_t* ids) {
  struct Word {
    std::uint32_t bits, used_before;
  };
  Buffer<Word> words(range / 32 + 1);
  std::memset(words.data(), 0, words.span().size_bytes());
  for (const std::uint32_t position : corners)
    words[(position - lowest) / 32].bits |= 1U << (position - lowest) % 32;
  std::uint32_t used = 0;
  for (Word& word : words) {
    if (word.bits == 0) continue;
    word.used_before = used;
    used += count_bits(word.bits);
  }
  for (const std::uint32_t position : corners) {
    const Word word = words[(position - lowest) / 32];
    *ids++ = word.used_before + count_bits(word.bits & ((1U << (position - lowest) % 32) - 1));
  }
  return used;
}

}  // namespace

PositionIds::PositionIds(std::span<const std::uint32_t> corners, std::size_t position_count)
    : ids_(corners), count_(position_count) {
  if (position_count <= corners.size() || corners.empty()) return;

  std::uint32_t lowest = UINT32_MAX;
  std::uint32_t highest = 0;
  for (const std::uint32_t position : corners) {
    lowest = std::min(lowest, position);
    highest = std::max(highest, position);
  }
  storage_ = Buffer<std::uint32_t>(corners.size());
  ids_ = storage_.span();
  count_ = std::size_t{highest} - lowest + 1;
  if (count_ / 2 <= corners.size()) {
    for (std::size_t i = 0; i < corners.size(); ++i) storage_[i] = corners[i] - lowest;
    return;
  }
  if (count_ / 1024 <= corners.size()) {
    count_ = rank_by_bits(corners, lowest, count_, storage_.data());
    return;
  }

  std::vector<std::uint32_t> used(corners.begin(), corners.end());
  std::sort(used.begin(), used.end());
  used.erase(std::unique(used.begin(), used.end()), used.end());
  count_ = used.size();
  for (std::size_t i = 0; i < corners.size(); ++i) {
    storage_[i] = static_cast<std::uint32_t>(
        std::lower_bound(used.begin(), used.end(), corners[i]) - used.begin());
  }
}

}  // namespace meshkiln
