#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "core/buffer.hpp"
#include "formats/usd/layer/layer.hpp"

namespace meshkiln::usd {

/// Reads a crate file from an offset on. It stops with `truncated` or `corrupt_data`.
class Cursor {
 public:
  /// `what` names the part for errors, and must outlive the cursor.
  Cursor(const Layer& layer, std::span<const std::byte> file, std::uint64_t offset,
         std::string_view what);

  [[nodiscard]] std::size_t offset() const { return at_; }

  /// `count` items of `size` bytes.
  std::span<const std::byte> take(std::uint64_t count, std::size_t size = 1);

  template <class T>
  T read() {
    T value;
    std::memcpy(&value, take(sizeof(T)).data(), sizeof(T));
    return value;
  }

  /// Reads the number of the items that follow, each of at least `size` bytes.
  std::size_t read_count(std::size_t size);
  /// Reads a distance from its own place, and moves on by it.
  void jump();

  /// Reads a size and that many bytes of LZ4, which hold no more than `most`.
  Buffer<std::byte> unpack(std::uint64_t most);
  /// The same for integers that are stored as differences.
  Buffer<std::uint32_t> unpack_integers(std::uint64_t count);
  Buffer<std::uint64_t> unpack_wide_integers(std::uint64_t count);
  /// Reads as `unpack_integers`, and tells whether all are `each` without making them.
  bool holds_repeats(std::uint64_t count, std::int8_t each);

  [[noreturn]] void refuse(std::string_view fault) const;

 private:
  template <class Integer>
  Buffer<Integer> unpack_differences(std::uint64_t count);

  const Layer& layer_;
  std::span<const std::byte> file_;
  std::size_t at_ = 0;
  std::string_view what_;
};

}  // namespace meshkiln::usd
