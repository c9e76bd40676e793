#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/buffer.hpp"
#include "formats/fbx/syntax/document.hpp"
#include "meshkiln/executor.hpp"

namespace meshkiln::fbx {

/// A record's numbers, however they are stored: as an array, deflated or not, or as plain values.
/// None gives no numbers. `T` is float, double, int64_t or uint32_t, in which negative numbers
/// wrap around. Reading a record again counts against `Limits::decoded_bytes`.
template <class T>
[[nodiscard]] Result<Buffer<T>> read_array(Record record);

/// How many numbers an array says that it has, without reading it. Zero if its bytes cannot hold so
/// many, or if it does not say, as plain values do not.
[[nodiscard]] std::size_t stated_count(Record record);

/// Reads several arrays at once, the largest first.
class ArrayBatch {
 public:
  explicit ArrayBatch(std::size_t expected) { jobs_.reserve(expected); }

  /// `target` must stay where it is until `read` returns. `then` runs on the same thread as soon
  /// as the array is read.
  template <class T>
  void add(Record record, Buffer<T>& target, std::function<void()> then = {}) {
    if (!record) return;
    jobs_.push_back({record, std::move(then), [&target](Record source) {
                       return read_array<T>(source).map(
                           [&](Buffer<T>&& numbers) { target = std::move(numbers); });
                     }});
  }

  [[nodiscard]] Result<void> read(const Executor& executor);

 private:
  struct Job {
    Record record;
    std::function<void()> then;
    std::function<Result<void>(Record)> read;
  };
  std::vector<Job> jobs_;
};

/// Reads numbers from `at` on, correctly rounded, and returns how many. It stops when `numbers` is
/// full, at `end`, or at a word that is no number, and leaves `at` on the next word or at `end`.
/// `T` is as for `read_array`.
template <class T>
[[nodiscard]] std::size_t read_numbers(const char*& at, const char* end, std::span<T> numbers,
                                       bool allow_simd = true);

}  // namespace meshkiln::fbx
