#include "core/portable_math.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "core/hints.hpp"

// Each function moves its argument close to zero, and sums a Taylor series there.

namespace meshkiln::portable {
namespace {

constexpr double no_number = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

/// A rounded number, and what the rounding lost.
struct Wide {
  double high;
  double low;
};

/// Knuth's two-sum.
Wide exact_sum(double a, double b) {
  const double sum = a + b;
  const double from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

/// Dekker's product, of halves that have 26 bits.
Wide exact_square(double x) {
  const double spread = x * (0x1p27 + 1);
  const double high = spread - (spread - x);
  const double low = x - high;
  const double square = x * x;
  return {square, ((high * high - square) + 2 * high * low) + low * low};
}

/// The nearest integer to a number below 2^51.
double nearest_whole(double x) { return (x + 0x1.8p52) - 0x1.8p52; }

/// 1 / first!, 1 / (first + step)! and so on.
template <std::size_t Count>
constexpr std::array<double, Count> inverse_factorials(int first, int step) {
  std::array<double, Count> terms{};
  double factorial = 1;
  int reached = 1;
  for (double& term : terms) {
    while (reached < first) factorial *= ++reached;
    term = 1 / factorial;
    first += step;
  }
  return terms;
}

/// 1/3, 1/5, 1/7 and so on.
template <std::size_t Count>
constexpr std::array<double, Count> inverse_odds() {
  std::array<double, Count> terms{};
  for (std::size_t i = 0; i < Count; ++i) terms[i] = 1 / static_cast<double>(2 * i + 3);
  return terms;
}

/// terms[0] + terms[1] x + ..., as two chains that the processor runs side by side.
template <std::size_t Count>
double power_series(const std::array<double, Count>& terms, double x) {
  static_assert(Count % 2 == 0);
  const double square = x * x;
  double even = terms[Count - 2];
  double odd = terms[Count - 1];
  MESHKILN_UNROLL(8)
  for (std::size_t i = Count - 2; i != 0; i -= 2) {
    even = even * square + terms[i - 2];
    odd = odd * square + terms[i - 1];
  }
  return even + odd * x;
}

double small_sine(Wide x) {
  static constexpr auto terms = inverse_factorials<8>(3, 2);
  const double square = x.high * x.high;
  return x.high + (x.low * (1 - square / 2) - x.high * square * power_series(terms, -square));
}

double small_cosine(Wide x) {
  static constexpr auto terms = inverse_factorials<8>(4, 2);
  const Wide square = exact_square(x.high);
  const Wide start = exact_sum(1, -square.high / 2);
  const double rest = square.high * square.high * power_series(terms, -square.high);
  return start.high + (start.low - square.low / 2 - x.high * x.low + rest);
}

/// An angle as quarter turns, and a rest of at most an eighth of a turn.
struct Reduced {
  Wide rest;
  unsigned quarters = 0;
};

inline Reduced reduced(double radians) {
  if (std::abs(radians) <= std::numbers::pi / 4) return {{radians, 0}};
  if (!std::isfinite(radians)) return {{no_number, 0}};
  if (std::abs(radians) > 1e6) radians = std::fmod(radians, 2 * std::numbers::pi);
  // Half of pi in three parts. The first two have 33 bits, so their products are exact.
  const double count = nearest_whole(radians * (2 / std::numbers::pi));
  const Wide rest = exact_sum(radians - count * 0x1.921fb544p+0, -count * 0x1.0b4611a6p-34);
  return {exact_sum(rest.high, rest.low - count * 0x1.3198a2e037073p-69),
          static_cast<unsigned>(static_cast<int>(count))};
}

/// The sine of the angle that is this many quarter turns further.
double turned_sine(double radians, unsigned quarters) {
  const Reduced angle = reduced(radians);
  quarters += angle.quarters;
  const double value = (quarters & 1) != 0 ? small_cosine(angle.rest) : small_sine(angle.rest);
  return (quarters & 2) != 0 ? -value : value;
}

/// For a slope from 0 to 1.
Wide small_arctangent(double slope) {
  static constexpr std::array<Wide, 9> of_eighths{{{0, 0},
                                                   {0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59},
                                                   {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
                                                   {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
                                                   {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
                                                   {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58},
                                                   {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
                                                   {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56},
                                                   {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55}}};
  static constexpr auto terms = inverse_odds<8>();
  const auto eighths = static_cast<std::size_t>(slope * 8);
  const double known = static_cast<double>(eighths) / 8;
  const double rest = (slope - known) / (1 + slope * known);
  const Wide start = exact_sum(of_eighths[eighths].high, rest);
  const double square = rest * rest;
  return {start.high,
          start.low + of_eighths[eighths].low - rest * square * power_series(terms, -square)};
}

/// What is left of this many quarter turns.
Wide angle_short_of(double quarters, Wide angle) {
  constexpr Wide quarter{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
  const Wide start = exact_sum(quarters * quarter.high, -angle.high);
  return {start.high, start.low + (quarters * quarter.low - angle.low)};
}

/// The first part has 40 bits, so its product with an exponent is exact.
constexpr Wide log_of_two{0x1.62e42fefa2000p-1, 0x1.9ef35793c7673p-41};

double exponential(double x) {
  if (!(std::abs(x) < 750)) return x > 0 ? infinity : x < 0 ? 0 : no_number;
  static constexpr auto terms = inverse_factorials<12>(2, 1);
  const double twos = nearest_whole(x * std::numbers::log2e);
  const double rest = (x - twos * log_of_two.high) - twos * log_of_two.low;
  // In two steps, since the whole power of two may be beyond a double.
  const auto two_to = [](int n) { return std::bit_cast<double>(std::int64_t{n + 1023} << 52); };
  const int whole = static_cast<int>(twos);
  return (1 + (rest + rest * rest * power_series(terms, rest))) * two_to(whole / 2) *
         two_to(whole - whole / 2);
}

}  // namespace

double sin(double radians) { return radians == 0 ? radians : turned_sine(radians, 0); }
MESHKILN_FLATTEN SineAndCosine sin_cos(double radians) {
  const Reduced angle = reduced(radians);
  SineAndCosine both{small_sine(angle.rest), small_cosine(angle.rest)};
  if ((angle.quarters & 1) != 0) both = {both.cosine, -both.sine};
  return (angle.quarters & 2) != 0 ? SineAndCosine{-both.sine, -both.cosine} : both;
}

double cos(double radians) { return turned_sine(radians, 1); }
double tan(double radians) { return sin(radians) / cos(radians); }

double asin(double sine) { return atan2(sine, std::sqrt((1 - sine) * (1 + sine))); }
double acos(double cosine) { return atan2(std::sqrt((1 - cosine) * (1 + cosine)), cosine); }
double atan(double slope) { return atan2(slope, 1.0); }

double atan2(double y, double x) {
  if (std::isnan(x) || std::isnan(y)) return no_number;
  const double rise = std::abs(y);
  const double run = std::abs(x);
  const double slope = rise == 0 ? 0 : rise == run ? 1 : std::min(rise, run) / std::max(rise, run);
  Wide angle = small_arctangent(slope);
  if (rise > run) angle = angle_short_of(1, angle);
  if (std::signbit(x)) angle = angle_short_of(2, angle);
  return std::copysign(angle.high + angle.low, y);
}

double log(double x) {
  if (!(x > 0 && x < infinity)) return x == 0 ? -infinity : x > 0 ? x : no_number;
  const int lifted = x < std::numeric_limits<double>::min() ? 64 : 0;
  const auto bits = std::bit_cast<std::int64_t>(lifted != 0 ? x * 0x1p64 : x);
  const std::int64_t twos = (bits - std::bit_cast<std::int64_t>(std::numbers::sqrt2 / 2)) >> 52;
  // log(1 + f) is twice the hyperbolic arctangent of s, and 2s is f - fs.
  static constexpr auto terms = inverse_odds<10>();
  const double f = std::bit_cast<double>(bits - twos * (std::int64_t{1} << 52)) - 1;
  const double s = f / (2 + f);
  const double shortfall = s * (f - 2 * s * s * power_series(terms, s * s));
  const auto count = static_cast<double>(twos - lifted);
  return count * log_of_two.high + (f - (shortfall - count * log_of_two.low));
}

double pow(double base, double exponent) {
  if (exponent == 0 || base == 1) return 1;
  if (std::abs(exponent) == 1 && base >= 0) return exponent > 0 ? base : 1 / base;
  return exponential(exponent * log(base));
}

double cbrt(double x) {
  if (x == 0 || !std::isfinite(x)) return x;
  const double root = std::copysign(pow(std::abs(x), 1.0 / 3), x);
  return root - (root - x / (root * root)) / 3;
}

double hypot(double x, double y) {
  const double most = std::max(std::abs(x), std::abs(y));
  const double scale = most > 0x1p500 ? 0x1p-600 : most < 0x1p-500 ? 0x1p600 : 1;
  x *= scale;
  y *= scale;
  return std::sqrt(x * x + y * y) / scale;
}

template <std::floating_point T>
T hypot(T x, T y, T z) {
  const T most = std::max({std::abs(x), std::abs(y), std::abs(z)});
  if (most == 0) return std::abs(x + y + z);
  x /= most;
  y /= most;
  z /= most;
  return most * std::sqrt(x * x + y * y + z * z);
}

template float hypot(float, float, float);
template double hypot(double, double, double);

}  // namespace meshkiln::portable
