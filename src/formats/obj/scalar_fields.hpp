#pragma once

#include <cstdint>

#include "core/quick_numbers.hpp"
#include "formats/obj/census.hpp"
#include "formats/obj/document.hpp"
#include "input/float_queue.hpp"

namespace meshkiln::obj {

/// How many bytes before and after its place a reader of fields may look at.
inline constexpr std::size_t fields_reach_back = 16;
inline constexpr std::size_t fields_reach = 80;

/// Reads finite numbers that each follow spaces or tabs, and start before `end`. Returns their end
/// or null.
[[nodiscard]] const char* read_floats(const char* text, const char* end, std::size_t count,
                                      FloatPlaces places);

/// Reads the fields of vertices and faces. Each function returns the end of what it read, or null
/// for anything out of the ordinary. The caller checks what follows.
class ScalarFields {
 public:
  /// No field starts at or after `end`.
  ScalarFields(const Counts& total, const char* end) : total_(total), end_(end) {}

  /// The numbers are in their places once `finish` has been called.
  template <std::size_t Count>
  [[nodiscard]] const char* floats(const char* text, FloatPlaces places) const {
    return read_floats(text, end_, Count, places);
  }

  void finish() const {}

  /// Its indices are in range, and count from 0.
  const char* corner(const char* text, const Counts& so_far, LooseCorner& corner) const {
    corner = {UINT32_MAX, UINT32_MAX, UINT32_MAX};
    if (!index(text, so_far.positions, total_.positions, corner.position)) return nullptr;
    if (*text == '/' && *++text != '/' && !index(text, so_far.uvs, total_.uvs, corner.uv))
      return nullptr;
    if (*text == '/' && !index(++text, so_far.normals, total_.normals, corner.normal))
      return nullptr;
    return text;
  }

 private:
  static bool index(const char*& text, std::size_t so_far, std::size_t total, std::uint32_t& out) {
    const bool negative = *text == '-';
    if (negative) ++text;
    const Digits digits = quick_digits(text);
    text += digits.count;
    const std::size_t resolved =
        negative && digits.value != 0 ? so_far - digits.value : std::size_t{digits.value} - 1;
    out = static_cast<std::uint32_t>(resolved);
    return resolved < total;
  }

  Counts total_;
  const char* end_;
};

}  // namespace meshkiln::obj
