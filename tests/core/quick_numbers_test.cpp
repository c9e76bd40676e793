// The quick path against `parse_number`, which is fast_float.

#include "core/quick_numbers.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "core/number.hpp"
#include "core/platform/machine.hpp"
#include "core/words.hpp"

namespace meshkiln::test {
namespace {

/// A float below 2^24, or half the time the tie between it and the next.
double float_or_tie(std::mt19937& random) {
  const auto mantissa = static_cast<float>(random() % (1 << 24));
  const float low = std::ldexp(mantissa, -static_cast<int>(random() % 45));
  return random() % 2 == 0 ? low : (double{low} + std::nextafter(low, INFINITY)) / 2;
}

/// Printed to any length, and now and then with a wrong character.
std::string random_spelling(std::mt19937& random) {
  const double size = float_or_tie(random);
  const double number = random() % 2 == 0 ? size : -size;
  const auto decimals = random() % 26;
  std::string word = random() % 4 == 0 ? fmt::format("{:.{}e}", number, decimals)
                                       : fmt::format("{:.{}f}", number, decimals);
  if (random() % 8 == 0) {
    const std::size_t at = random() % word.size();
    word[at] = "-+.,eE09/:#\xB1"[random() % 12];
  }
  return word;
}

/// Whether the quick path takes `word`. If it does, it must agree with the general parser.
template <class Float>
bool is_taken(const std::string& word) {
  // No more than may be read, so that a sanitizer sees a read beyond it.
  std::vector<char> text(word.begin(), word.end());
  text.resize(quick_reach, ' ');
  Float quick = 0;
  const char* end = quick_number<is_blank>(text.data(), quick);
  if (end == nullptr) return false;
  Float general = 0;
  EXPECT_EQ(end, parse_number(text.data(), &text.back(), general, DecimalComma::no)) << word;
  EXPECT_TRUE(quick == general && std::signbit(quick) == std::signbit(general)) << word;
  return true;
}

TEST(QuickNumbers, WhatIsTakenHasTheGeneralParsersBits) {
  std::mt19937 random(5);
  int floats = 0;
  int doubles = 0;
  for (int round = 0; round < 100'000 && !HasFailure(); ++round) {
    const std::string word = random_spelling(random);
    floats += is_taken<float>(word) ? 1 : 0;
    doubles += is_taken<double>(word) ? 1 : 0;
  }
  EXPECT_GT(floats, 40'000);
  EXPECT_GT(doubles, 40'000);
}

TEST(QuickNumbers, WhatExportersWriteIsTaken) {
  for (const char* word : {"0", "-0.000000", "2.", "12345678", "0.0001234567", "-1.234560e+01",
                           "1.5E-007", "-12.345678901234567", "0.000012345678901234567"}) {
    EXPECT_TRUE(is_taken<float>(word)) << word;
  }
  EXPECT_TRUE(is_taken<double>("-0.123456789012345"));
}

TEST(QuickNumbers, WhatOneDivisionWouldGetWrongIsDeclined) {
  for (const char* word : {"8.000000476837159", "1.0000000596046448", "1e-23", "1e+01", "1e-", "-",
                           "123456789", "18.446744073709551617"}) {
    EXPECT_FALSE(is_taken<float>(word)) << word;
  }
  EXPECT_FALSE(is_taken<double>("0.9007199254740993"));
  EXPECT_FALSE(is_taken<float>("-00000000." + std::string(24, '0') + "e-" + std::string(20, '0')));
}

#if MESHKILN_HAS_SIMD
/// The number in each of four lanes, of which the second and third are negative.
MESHKILN_SIMD std::array<float, 4> rounded_in_lanes(int whole, int decimals) {
  std::array<float, 4> lanes{};
  simd::store(lanes.data(),
              round_decimals(simd::from_64s(-1, 0, 0, -1), simd::repeat_128<32>(whole),
                             simd::repeat_128<32>(decimals)));
  return lanes;
}

TEST(QuickNumbers, TheVectorFormHasTheGeneralParsersBits) {
  if (!platform::has_simd()) GTEST_SKIP() << "no AVX2";
  std::mt19937 random(6);
  for (int round = 0; round < 50'000; ++round) {
    const std::string word = fmt::format("{:.8f}", std::fmod(float_or_tie(random), 1e7));
    float general = 0;
    ASSERT_TRUE(parse_word(word, word.data() + word.size(), general));
    ASSERT_EQ(rounded_in_lanes(std::stoi(word), std::stoi(word.substr(word.size() - 8))),
              (std::array{general, -general, -general, general}))
        << word;
  }
}
#endif

#if defined(__aarch64__) || defined(_M_ARM64)
TEST(QuickNumbers, Arm64AlwaysTakesTheVectorCode) {
  EXPECT_TRUE(MESHKILN_HAS_SIMD && platform::has_simd());
}
#endif

}  // namespace
}  // namespace meshkiln::test
