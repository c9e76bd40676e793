#include "formats/fbx/animation/key_forecast.hpp"

#include <algorithm>

#include "core/budget.hpp"
#include "core/try.hpp"
#include "formats/fbx/animation/curve_reader.hpp"
#include "formats/fbx/syntax/arrays.hpp"

namespace meshkiln::fbx {
namespace {

double stated_keys(Record curve) {
  // Version 6 has a list of values, of which a key seldom takes this many bytes.
  constexpr std::size_t longest_key = 100;
  const std::size_t listed = (curve["Key"].encoded().size() + longest_key - 1) / longest_key;
  return static_cast<double>(listed != 0 ? listed : stated_count(curve["KeyTime"]));
}

Result<double> bending_frames(const Binding& binding, double ticks_per_frame) {
  // Angles that change evenly do not turn a quaternion evenly, and layers blend.
  const bool can_be_straight = binding.layer == 0 && !binding.property.ends_with("Rotation");
  CurveReader reader(0, ticks_per_frame);
  double frames = 0;
  for (const Record record : binding.curves) {
    MESHKILN_TRY(const std::optional<Curve> curve, reader.read(record));
    if (!curve || curve->is_constant() || (can_be_straight && curve->is_straight())) continue;
    frames = std::max(frames, curve->changing_time());
  }
  return frames;
}

}  // namespace

void KeyForecast::add(const Binding& binding, double frames, std::uint64_t tracks) {
  double keys = 0;
  for (const Record curve : binding.curves) keys = std::max(keys, stated_keys(curve));
  keys_ += keys * static_cast<double>(tracks);
  const double further = std::min(frames - keys, double{most_added_keys});
  if (keys == 0 || !(further > 0)) return;
  sparse_.push_back({&binding, static_cast<double>(tracks), keys, further});
  further_keys_ += further * static_cast<double>(tracks);
}

Result<void> KeyForecast::check(std::uint64_t allowed) const {
  const auto most = static_cast<double>(allowed);
  if (keys_ + further_keys_ <= most) return {};
  double keys = keys_;
  for (std::size_t i = 0; i < sparse_.size() && keys <= most; ++i) {
    checkpoint();
    const Sparse& sparse = sparse_[i];
    MESHKILN_TRY(const double frames, bending_frames(*sparse.binding, ticks_per_frame_));
    if (frames > sparse.keys) {
      keys += sparse.tracks * std::min(frames - sparse.keys, sparse.further_keys);
    }
  }
  return check_limit("keys", static_cast<std::uint64_t>(std::min(keys, 0x1p63)), allowed);
}

}  // namespace meshkiln::fbx
