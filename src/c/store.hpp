#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace meshkiln::c {

/// The memory of the C structs that one owner shows. All of it starts as zero, and none moves.
class Store {
 public:
  template <class T>
  [[nodiscard]] std::span<T> array(std::size_t count) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): some arrays hold pointers.
    return {static_cast<T*>(allocate(count * sizeof(T))), count};
  }

  /// Pointers to new objects. Callers reach objects by pointer, so that their structs can grow.
  template <class T>
  [[nodiscard]] std::span<T*> list(std::size_t count) {
    const std::span<T> objects = array<T>(count);
    const std::span<T*> pointers = array<T*>(count);
    for (std::size_t i = 0; i < count; ++i) pointers[i] = &objects[i];
    return pointers;
  }

  /// Sets `shown` and `count` to a list of what `convert` makes of each item, with its `index`.
  template <class T, class Items, class Convert>
  void show(const T* const*& shown, std::size_t& count, const Items& items,
            const Convert& convert) {
    const std::span<T*> made = list<T>(items.size());
    for (std::size_t i = 0; i < made.size(); ++i) {
      *made[i] = convert(items[i]);
      if constexpr (requires { made[i]->index; }) made[i]->index = static_cast<unsigned>(i);
    }
    shown = made.data();
    count = made.size();
  }

  /// An array of what `convert` gives for each item.
  template <class Items, class Convert>
  [[nodiscard]] auto* each(const Items& items, const Convert& convert) {
    const auto made = array<decltype(convert(items[0]))>(items.size());
    for (std::size_t i = 0; i < made.size(); ++i) made[i] = convert(items[i]);
    return made.data();
  }

  template <class T>
  [[nodiscard]] const T* keep(const T& object) {
    return &(array<T>(1)[0] = object);
  }

  /// A copy with a terminator.
  [[nodiscard]] const char* text(std::string_view characters);

 private:
  /// Null for no bytes.
  [[nodiscard]] void* allocate(std::size_t bytes);

  std::vector<std::vector<std::byte>> blocks_;
};

}  // namespace meshkiln::c
