#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace meshkiln::fbx {

/// How a curve gets from one key to the next.
struct Segment {
  enum class Shape : std::uint8_t { hold, hold_next, linear, cubic };
  static constexpr float plain_weight = 1.0f / 3;

  Shape shape = Shape::linear;
  /// Cubic: the slopes per second at either end, and each handle's share of the duration.
  float start_slope = 0;
  float end_slope = 0;
  float start_weight = plain_weight;
  float end_weight = plain_weight;
};

/// The bits of KeyAttrFlags, as the SDK's FbxAnimCurveDef lists them.
namespace key_flags {
inline constexpr std::uint32_t constant = 0x2;
inline constexpr std::uint32_t linear = 0x4;
inline constexpr std::uint32_t cubic = 0x8;
/// On a constant key.
inline constexpr std::uint32_t constant_next = 0x100;
inline constexpr std::uint32_t automatic = 0x100;
inline constexpr std::uint32_t tcb = 0x200;
inline constexpr std::uint32_t user = 0x400;
inline constexpr std::uint32_t broken = 0x800;
inline constexpr std::uint32_t clamp = 0x1000;
inline constexpr std::uint32_t time_independent = 0x2000;
inline constexpr std::uint32_t clamp_progressive = 0x4000;
inline constexpr std::uint32_t weighted_right = 0x1000000;
inline constexpr std::uint32_t weighted_next_left = 0x2000000;
inline constexpr std::uint32_t velocity = 0x30000000;
}  // namespace key_flags

/// What a key says about the way to the next one.
struct KeyStyle {
  std::uint32_t flags = key_flags::linear;
  /// Its right slope and the next key's left slope. An automatic key has biases in their place,
  /// and a TCB key its tension, continuity and bias.
  std::array<float, 3> data{};
  float right_weight = Segment::plain_weight;
  float next_left_weight = Segment::plain_weight;
};

/// The styles of a curve's keys, as the runs in which files store them. None means linear keys.
class KeyStyles {
 public:
  /// Gives the keys up to `end` that have none this style.
  void extend_to(std::size_t end, const KeyStyle& style) {
    if (end <= key_count()) return;
    runs_.push_back({style, end});
  }
  void reserve(std::size_t runs) { runs_.reserve(runs); }

  [[nodiscard]] std::size_t key_count() const { return runs_.empty() ? 0 : runs_.back().end; }

  [[nodiscard]] const KeyStyle& operator[](std::size_t key) const {
    if (runs_.size() == key_count()) return runs_[key].style;
    return std::ranges::upper_bound(runs_, key, {}, &Run::end)->style;
  }

  /// Whether a key below `end` has a style that `holds` for.
  template <class Test>
  [[nodiscard]] bool any_below(std::size_t end, const Test& holds) const {
    std::size_t start = 0;
    for (const Run& run : runs_) {
      if (std::exchange(start, run.end) < end && holds(run.style)) return true;
    }
    return false;
  }

 private:
  struct Run {
    KeyStyle style;
    std::size_t end;
  };

  std::vector<Run> runs_;
};

[[nodiscard]] inline Segment::Shape shape_of(const KeyStyle& style) {
  using enum Segment::Shape;
  if ((style.flags & key_flags::constant) != 0)
    return (style.flags & key_flags::constant_next) != 0 ? hold_next : hold;
  return (style.flags & key_flags::cubic) != 0 ? cubic : linear;
}

/// The way on from a key that is not the last, with the slopes that it leaves to the reader.
[[nodiscard]] Segment segment_after(std::size_t key, std::span<const double> times,
                                    std::span<const float> values, const KeyStyles& styles);

}  // namespace meshkiln::fbx
