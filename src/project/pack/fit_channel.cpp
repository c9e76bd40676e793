#include "project/pack/fit_channel.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/budget.hpp"
#include "runtime/arc.hpp"

namespace meshkiln {
namespace {

using runtime::KeyForm;

Quat quat_from(const float* v) { return {v[0], v[1], v[2], v[3]}; }

void put_quat(Quat q, float* v) { std::ranges::copy(std::array{q.x, q.y, q.z, q.w}, v); }

class ChannelFitter {
 public:
  ChannelFitter(const Channel& channel, std::span<const float> times, std::span<const double> gains,
                double tolerance)
      : channel_(channel),
        times_(times),
        gains_(gains),
        tolerance_(tolerance),
        count_(channel.times.size()),
        width_(channel.width()),
        columns_(channel.values.size() / count_),
        is_cubic_(channel.interpolation == Interpolation::cubic),
        is_arc_(channel.target == ChannelTarget::rotation && !is_cubic_),
        exact_(channel.values.begin(), channel.values.end()),
        between_(width_) {
    for (std::size_t key = 1; key < count_; ++key) {
      longest_gap_ = std::max<double>(longest_gap_, channel.times[key] - channel.times[key - 1]);
    }
    if (is_arc_) join_rotations();
  }

  FittedChannel fit() {
    // A constant's error never averages out, so it gets only part of the tolerance.
    const float* first = &exact_[is_cubic_ ? width_ : 0];
    if (channel_.target != ChannelTarget::weights &&
        stays_at(runtime::identity_of(channel_.target), tolerance_ / 64)) {
      return {};
    }
    if (count_ == 1 || stays_at(first, tolerance_ / 2)) {
      FittedChannel constant{.form = KeyForm::constant, .lowest = {first, first + width_}};
      if (channel_.target == ChannelTarget::rotation) {
        put_quat(normalize(quat_from(first)), constant.lowest.data());
      }
      return constant;
    }
    stored_ = exact_;
    if (is_arc_) flatten_rotations();
    return fit_keys();
  }

 private:
  /// Brings each to unit length, on the side of the one before.
  void join_rotations() {
    Quat last;
    for (std::size_t i = 0; i < exact_.size(); i += 4) {
      const Quat q = normalize(quat_from(&exact_[i]));
      last = runtime::quat_dot(q, last) < 0 ? Quat{-q.x, -q.y, -q.z, -q.w} : q;
      put_quat(last, &exact_[i]);
    }
  }

  /// A rotation's length means nothing. So if one component stays large, dividing by it makes it a
  /// constant, which takes no bits.
  void flatten_rotations() {
    std::array<float, 4> least{1, 1, 1, 1};
    for (std::size_t i = 0; i < exact_.size(); ++i) {
      least[i % 4] = std::min(least[i % 4], std::abs(exact_[i]));
    }
    const auto best = static_cast<std::size_t>(std::ranges::max_element(least) - least.begin());
    if (least[best] < 0.15f) return;
    for (std::size_t i = 0; i < exact_.size(); ++i) stored_[i] /= exact_[i / 4 * 4 + best];
  }

  [[nodiscard]] double distance(const float* a, const float* b) const {
    const bool opposed = is_arc_ && runtime::quat_dot(quat_from(a), quat_from(b)) < 0;
    const bool adds_up = channel_.target == ChannelTarget::weights;
    double sum = 0;
    for (std::size_t c = 0; c < width_; ++c) {
      const double part = (double{a[c]} - (opposed ? -b[c] : b[c])) * gains_[c];
      sum += adds_up ? std::abs(part) : part * part;
    }
    return adds_up ? sum : std::sqrt(sum);
  }

  /// How far the curve moves if `numbers` take the place of a key's.
  [[nodiscard]] double key_error(std::size_t key, const float* numbers) const {
    const float* exact = &exact_[key * columns_];
    const auto part = [&](std::size_t i) {
      return distance(exact + i * width_, numbers + i * width_);
    };
    return is_cubic_ ? part(1) + std::max(part(0), part(2)) * longest_gap_ / 4 : part(0);
  }

  [[nodiscard]] bool stays_at(const float* value, double within) const {
    std::vector<float> numbers(columns_);
    std::copy_n(value, width_, &numbers[is_cubic_ ? width_ : 0]);
    for (std::size_t key = 0; key < count_; ++key) {
      if (!(key_error(key, numbers.data()) <= within)) return false;
    }
    return true;
  }

  /// Finer steps leave more of the tolerance for dropping keys, so a few are tried.
  FittedChannel fit_keys() {
    low_.assign(stored_.data(), stored_.data() + columns_);
    high_ = low_;
    double widest = 0;
    for (std::size_t i = 0; i < stored_.size(); ++i) {
      const std::size_t c = i % columns_;
      low_[c] = std::min<double>(low_[c], stored_[i]);
      high_[c] = std::max<double>(high_[c], stored_[i]);
      widest = std::max(widest, high_[c] - low_[c]);
    }
    const auto exponent_of = [](double size) {
      return std::ilogb(size > 1e-30 ? std::min(size, 1e39) : 1e-30);
    };
    const int finest = exponent_of(widest) + 2 - static_cast<int>(runtime::most_code_bits);
    const double step = 2 * tolerance_ / *std::ranges::max_element(gains_);
    FittedChannel best;
    int tries = is_cubic_ ? 1 : 3;
    for (int e = std::max(finest, std::min(exponent_of(step), 100)); e >= finest && tries > 0;
         --e) {
      checkpoint();
      FittedChannel fitted = round_to(e);
      if (!keys_fit() && e > finest) continue;
      --tries;
      choose_keys(fitted);
      if (best.keys.empty() || fitted.keys.size() < best.keys.size()) best = std::move(fitted);
    }
    return best;
  }

  /// Steps are powers of two from zero, so that 0 and 1 stay exact.
  FittedChannel round_to(int exponent) {
    FittedChannel fitted{.exponent = exponent};
    const double step = std::ldexp(1.0, exponent);
    const auto steps_in = [&](double value) { return std::floor(value / step + 0.5); };
    codes_.resize(stored_.size());
    rounded_.resize(stored_.size());
    for (std::size_t c = 0; c < columns_; ++c) {
      const bool is_flat = high_[c] - low_[c] < step / 2;
      const double first = steps_in(low_[c]);
      const auto code_of = [&](double value) {
        return is_flat ? 0 : static_cast<std::uint32_t>(steps_in(value) - first);
      };
      fitted.lowest.push_back(is_flat ? stored_[c] : static_cast<float>(first * step));
      fitted.bits.push_back(static_cast<std::uint8_t>(std::bit_width(code_of(high_[c]))));
      for (std::size_t i = c; i < stored_.size(); i += columns_) {
        codes_[i] = code_of(stored_[i]);
        rounded_[i] = fitted.lowest[c] + static_cast<float>(codes_[i] * step);
      }
    }
    for (std::size_t i = 0; is_arc_ && i < rounded_.size(); i += 4) {
      put_quat(runtime::unit_quat(quat_from(&rounded_[i])), &rounded_[i]);
    }
    return fitted;
  }

  [[nodiscard]] bool keys_fit() const {
    for (std::size_t key = 0; key < count_; ++key) {
      if (!(key_error(key, &rounded_[key * columns_]) <= tolerance_)) return false;
    }
    return true;
  }

  /// Whether the keys between these two can go.
  bool bridges(std::size_t from, std::size_t to) {
    const float* a = &rounded_[from * columns_];
    const float* b = &rounded_[to * columns_];
    const Array<float>& times = channel_.times;
    const float seconds = times[to] - times[from];
    const bool blends = channel_.interpolation == Interpolation::linear && seconds > 0;
    poller_.add(to - from);
    for (std::size_t key = from + 1; key < to; ++key) {
      const float share = blends ? (times[key] - times[from]) / seconds : 0;
      if (is_arc_) {
        put_quat(runtime::along_arc(quat_from(a), quat_from(b), share), between_.data());
      } else {
        for (std::size_t c = 0; c < width_; ++c) between_[c] = a[c] + (b[c] - a[c]) * share;
      }
      if (!(key_error(key, between_.data()) <= tolerance_)) return false;
    }
    return true;
  }

  /// The first and the last stay, so that a loop still closes.
  std::vector<std::size_t> needed_keys() {
    std::vector<std::size_t> kept{0};
    while (kept.back() + 1 < count_) {
      const std::size_t from = kept.back();
      std::size_t to = from + 1;
      // The stride doubles and then halves, so a long hold does not cost the square of its length.
      std::size_t stride = is_cubic_ ? 0 : 1;
      for (bool grows = true; stride > 0; stride = grows ? stride * 2 : stride / 2) {
        const bool fits = to + stride < count_ && bridges(from, to + stride);
        if (fits) to += stride;
        grows = grows && fits;
      }
      kept.push_back(to);
    }
    return kept;
  }

  void choose_keys(FittedChannel& fitted) {
    std::vector<std::size_t> kept = needed_keys();
    const auto key_bits = [&](KeyForm form) {
      return runtime::key_bits_of(runtime::time_bits_of(form, times_.size()), fitted.bits);
    };
    fitted.form = KeyForm::sparse;
    if (count_ * key_bits(KeyForm::dense) <= kept.size() * key_bits(KeyForm::sparse) &&
        std::ranges::equal(channel_.times, times_)) {
      fitted.form = KeyForm::dense;
      kept.resize(count_);
      std::iota(kept.begin(), kept.end(), std::size_t{0});
    }
    fitted.key_count = kept.size();
    const std::uint64_t stride = key_bits(fitted.form);
    fitted.keys.resize((kept.size() * stride + 7) / 8);
    for (std::size_t i = 0; i < kept.size(); ++i) {
      std::uint64_t bit = i * stride;
      const auto put = [&](std::uint64_t code, unsigned bits) {
        std::size_t at = bit / 8;
        for (code <<= bit % 8; bits != 0 && code != 0; code >>= 8, ++at) {
          fitted.keys[at] = static_cast<std::uint8_t>(fitted.keys[at] | code);
        }
        bit += bits;
      };
      put(std::ranges::lower_bound(times_, channel_.times[kept[i]]) - times_.begin(),
          runtime::time_bits_of(fitted.form, times_.size()));
      for (std::size_t c = 0; c < columns_; ++c)
        put(codes_[kept[i] * columns_ + c], fitted.bits[c]);
    }
  }

  const Channel& channel_;
  std::span<const float> times_;
  std::span<const double> gains_;
  double tolerance_;
  std::size_t count_;
  std::size_t width_;
  /// Numbers in a key.
  std::size_t columns_;
  bool is_cubic_;
  /// Whether keys are unit rotations, blended along the shorter arc.
  bool is_arc_;
  double longest_gap_ = 0;

  // For each key and column: the source's number, the one to store, its code, and what is read.
  std::vector<float> exact_;
  std::vector<float> stored_;
  std::vector<std::uint32_t> codes_;
  std::vector<float> rounded_;
  /// The range of each column of `stored_`.
  std::vector<double> low_;
  std::vector<double> high_;
  std::vector<float> between_;
  Poller poller_{1 << 16};
};

}  // namespace

FittedChannel fit_channel(const Channel& channel, std::span<const float> times,
                          std::span<const double> gains, double tolerance) {
  const auto memory = count_memory(channel.values.size() * sizeof(float) * 8);
  return ChannelFitter(channel, times, gains, tolerance).fit();
}

}  // namespace meshkiln
