#include "formats/fbx/animation/tangents.hpp"

#include <algorithm>
#include <cmath>

#include "formats/fbx/objects/properties.hpp"

namespace meshkiln::fbx {
namespace {

/// The way from a key to its neighbour, in the direction of time. Without one, it takes no time.
struct Chord {
  double duration = 0;
  double rise = 0;
  /// The share of the duration that the key's handle on this side takes.
  double weight = Segment::plain_weight;

  explicit operator bool() const { return duration > 0; }
  [[nodiscard]] double slope() const { return rise / duration; }
};

struct Neighbours {
  Chord left;
  Chord right;

  [[nodiscard]] double overall_slope() const {
    return (left.rise + right.rise) / (left.duration + right.duration);
  }
};

bool has(const KeyStyle& style, std::uint32_t flags) { return (style.flags & flags) != 0; }

bool is_automatic(const KeyStyle& style) {
  return has(style, key_flags::cubic) && has(style, key_flags::automatic) &&
         !has(style, key_flags::user | key_flags::tcb);
}

bool is_tcb(const KeyStyle& style) {
  return has(style, key_flags::cubic) && has(style, key_flags::tcb);
}

/// The mean of the chords' slopes, which a bias of 100 moves to the right one's and -100 to the
/// left one's. Past 500 it also moves by the square of the excess, so that level chords can bend.
/// Autodesk does not document this; the formula is the one that ufbx worked out.
double biased_slope(const Neighbours& around, double bias) {
  const double left = (around.left ? around.left : around.right).slope();
  const double right = (around.right ? around.right : around.left).slope();
  const double excess = std::max(std::abs(bias) - 500, 0.0) / 100;
  const double direction = right - left < -1e-6 ? -bias : bias;
  return (left + right) / 2 + (right - left) / 2 * bias / 100 +
         std::copysign(40 * excess * excess, direction);
}

/// Flat at a peak, and elsewhere no steeper than keeps both handles between the neighbours.
double without_overshoot(double slope, const Neighbours& around) {
  if (!around.left || !around.right || around.left.rise * around.right.rise <= 0) return 0;
  const auto steepest = [](const Chord& chord) { return std::abs(chord.slope()) / chord.weight; };
  return std::copysign(std::min({std::abs(slope), steepest(around.left), steepest(around.right)}),
                       slope);
}

double automatic_slope(const KeyStyle& style, const Neighbours& around, double bias) {
  const auto is_level = [](const Chord& chord) { return chord && std::abs(chord.rise) <= 1e-6; };
  if (!around.left && !around.right) return 0;
  if (has(style, key_flags::clamp) && (is_level(around.left) || is_level(around.right))) return 0;

  const double slope =
      has(style, key_flags::time_independent) ? around.overall_slope() : biased_slope(around, bias);
  return has(style, key_flags::clamp_progressive) ? without_overshoot(slope, around) : slope;
}

/// Kochanek and Bartels, "Interpolating splines with local tension, continuity, and bias control".
/// FBX weighs the chords' slopes where the paper weighs their rises. The factor at an end key
/// is the one that ufbx worked out.
double tcb_slope(const KeyStyle& style, const Neighbours& around, bool on_right) {
  const auto [tension, continuity, bias] = style.data;
  const double corner = on_right ? continuity : -continuity;
  const double left = around.left ? (1 + corner) * (1 + bias) * around.left.slope() : 0;
  const double right = around.right ? (1 - corner) * (1 - bias) * around.right.slope() : 0;
  return (1 - tension) * (left + right) / (around.left && around.right ? 2 : 1);
}

class Keys {
 public:
  Keys(std::span<const double> times, std::span<const float> values, const KeyStyles& styles)
      : times_(times), values_(values), styles_(styles) {}

  [[nodiscard]] Segment segment(std::size_t key) const {
    const KeyStyle& style = styles_[key];
    if (shape_of(style) != Segment::Shape::cubic) return {shape_of(style)};
    return {.shape = Segment::Shape::cubic,
            .start_slope = to_float(right_slope(key)),
            .end_slope = to_float(left_slope(key + 1)),
            .start_weight = style.right_weight,
            .end_weight = style.next_left_weight};
  }

 private:
  [[nodiscard]] Chord chord(std::size_t from, float weight) const {
    return {times_[from + 1] - times_[from], double{values_[from + 1]} - values_[from], weight};
  }

  [[nodiscard]] Neighbours around(std::size_t key) const {
    return {key > 0 ? chord(key - 1, styles_[key - 1].next_left_weight) : Chord(),
            key + 1 < times_.size() ? chord(key, styles_[key].right_weight) : Chord()};
  }

  [[nodiscard]] double right_slope(std::size_t key) const {
    const KeyStyle& style = styles_[key];
    if (is_tcb(style)) return tcb_slope(style, around(key), true);
    return is_automatic(style) ? automatic_slope(style, around(key), style.data[0]) : style.data[0];
  }

  /// It is stored with the key before, but follows the key's own mode.
  [[nodiscard]] double left_slope(std::size_t key) const {
    const KeyStyle& style = styles_[key];
    const KeyStyle& before = styles_[key - 1];
    if (is_tcb(style)) return tcb_slope(style, around(key), false);
    if (is_tcb(before)) return right_slope(key);
    if (!is_automatic(style)) return before.data[1];
    return automatic_slope(style, around(key), -before.data[1]);
  }

  std::span<const double> times_;
  std::span<const float> values_;
  const KeyStyles& styles_;
};

}  // namespace

Segment segment_after(std::size_t key, std::span<const double> times, std::span<const float> values,
                      const KeyStyles& styles) {
  return styles.key_count() == 0 ? Segment() : Keys(times, values, styles).segment(key);
}

}  // namespace meshkiln::fbx
