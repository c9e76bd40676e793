#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "core/buffer.hpp"

namespace meshkiln::usd {

/// A flat hash table from 64-bit keys to numbers. Composition looks up several for each prim.
class IdTable {
 public:
  static constexpr std::uint32_t absent = UINT32_MAX;

  [[nodiscard]] std::uint32_t find(std::uint64_t key) const {
    return slots_.empty() ? absent : slots_[place_of(key)].id;
  }

  /// The key's number, which is `id` if it had none.
  std::uint32_t find_or_add(std::uint64_t key, std::uint32_t id) {
    reserve(count_ + 1);
    Slot& slot = slots_[place_of(key)];
    if (slot.id == absent) {
      slot = {key, id};
      ++count_;
    }
    return slot.id;
  }

  void reserve(std::size_t count) {
    if (3 * count <= 2 * slots_.size()) return;
    while (3 * count > std::size_t{2} << bits_) ++bits_;
    const Buffer<Slot> old = std::exchange(slots_, {std::size_t{1} << bits_, Slot{0, absent}});
    for (const Slot& slot : old) {
      if (slot.id != absent) slots_[place_of(slot.key)] = slot;
    }
  }

 private:
  struct Slot {
    std::uint64_t key;
    std::uint32_t id;
  };

  [[nodiscard]] std::size_t place_of(std::uint64_t key) const {
    constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;
    auto place = static_cast<std::size_t>((key ^ key >> 29) * golden >> (64 - bits_));
    while (slots_[place].id != absent && slots_[place].key != key)
      place = (place + 1) & (slots_.size() - 1);
    return place;
  }

  Buffer<Slot> slots_;
  std::size_t count_ = 0;
  unsigned bits_ = 5;
};

}  // namespace meshkiln::usd
