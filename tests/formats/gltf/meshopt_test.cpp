// The meshopt decoder, against the encoder and the decoder of npm's meshoptimizer.

#include "formats/gltf/read/meshopt.hpp"

#include <charconv>
#include <cstdlib>
#include <cstring>
#include <random>
#include <set>
#include <sstream>

#include "support/models.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

/// A vector of its own, so that a sanitizer sees any access past its end.
using Octets = std::vector<std::uint8_t>;

struct MeshoptCase {
  std::string mode;
  std::string filter;
  std::uint64_t count = 0;
  std::uint32_t stride = 0;
  Octets encoded;
  Octets decoded;

  [[nodiscard]] Result<Bytes> decode(const Octets& data) const {
    return gltf::read::decode_meshopt(
        {.count = count, .stride = stride, .mode = mode, .filter = filter},
        std::as_bytes(std::span(data)), {});
  }

  /// The size of the components that may be off by one, or zero if all must be exact.
  [[nodiscard]] std::size_t rounded_size() const {
    return filter == "NONE" || filter == "EXPONENTIAL" ? 0 : stride / 4;
  }
};

std::ostream& operator<<(std::ostream& out, const MeshoptCase& c) {
  return out << c.mode << ' ' << c.filter << ' ' << c.count << 'x' << c.stride << ", header "
             << int{c.encoded[0]};
}

Octets from_hex(const std::string& text) {
  Octets bytes(text.size() / 2);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    std::from_chars(&text[2 * i], &text[2 * i + 2], bytes[i], 16);
  }
  return bytes;
}

const std::vector<MeshoptCase>& meshopt_cases() {
  static const std::vector<MeshoptCase> all = [] {
    const Outcome outcome = run_program({"node", source_path("tests/formats/gltf/meshopt.mjs")});
    if (outcome.status != 0) end_test("run `npm ci` in tests/reference first: " + outcome.err);
    std::vector<MeshoptCase> cases;
    std::istringstream lines(outcome.out);
    std::string encoded;
    std::string decoded;
    for (MeshoptCase c; lines >> c.mode >> c.filter >> c.count >> c.stride >> encoded >> decoded;) {
      c.encoded = from_hex(encoded);
      c.decoded = from_hex(decoded);
      cases.push_back(c);
    }
    return cases;
  }();
  return all;
}

template <class T>
int largest_difference(const Bytes& ours, const Octets& theirs) {
  int largest = 0;
  for (std::size_t i = 0; i < theirs.size(); i += sizeof(T)) {
    T a = 0;
    T b = 0;
    std::memcpy(&a, ours.data() + i, sizeof(T));
    std::memcpy(&b, &theirs[i], sizeof(T));
    largest = std::max(largest, std::abs(static_cast<T>(a - b)));
  }
  return largest;
}

TEST(MeshoptDecoder, AgreesWithTheReferenceInEveryModeAndFilter) {
  std::set<int> headers;
  std::set<std::string> filters;
  for (const MeshoptCase& c : meshopt_cases()) {
    const Bytes ours = value_of(c.decode(c.encoded));
    ASSERT_EQ(ours.size(), c.decoded.size()) << c;
    // The specification allows the filters that round one unit in the last place.
    EXPECT_LE(c.rounded_size() == 2 ? largest_difference<std::int16_t>(ours, c.decoded)
                                    : largest_difference<std::int8_t>(ours, c.decoded),
              c.rounded_size() == 0 ? 0 : 1)
        << c;
    headers.insert(c.encoded[0]);
    filters.insert(c.filter);
  }
  EXPECT_THAT(headers, testing::ElementsAre(0xA0, 0xA1, 0xD1, 0xE1));
  EXPECT_EQ(filters.size(), 5U);
}

TEST(MeshoptDecoder, DataThatIsCutOrHasAnUnknownHeaderIsCorrupt) {
  for (const MeshoptCase& c : meshopt_cases()) {
    for (const std::size_t size : {std::size_t{0}, std::size_t{1}, c.encoded.size() / 2}) {
      const Octets cut(c.encoded.data(), c.encoded.data() + size);
      EXPECT_EQ(error_of(c.decode(cut)).code, Code::corrupt_data) << c;
    }
    Octets newer = c.encoded;
    newer[0] |= 2;
    EXPECT_EQ(error_of(c.decode(newer)).code, Code::corrupt_data) << c;
  }
}

/// Returns whether it decodes.
bool expect_twins_to_agree(const MeshoptCase& c, const Octets& data) {
  Octets fast(c.decoded.size());
  Octets scalar(c.decoded.size());
  const bool is_valid = gltf::read::meshopt::decode_attributes(data, c.stride, fast);
  EXPECT_EQ(gltf::read::meshopt::decode_attributes_scalar(data, c.stride, scalar), is_valid) << c;
  EXPECT_TRUE(!is_valid || fast == scalar) << c;
  return is_valid;
}

TEST(MeshoptDecoder, ChangedDataDecodesOrIsCorruptWithAndWithoutVectorInstructions) {
  std::mt19937 random(1);
  for (const MeshoptCase& c : meshopt_cases()) {
    Octets data = c.encoded;
    for (int round = 0; round < 30; ++round) {
      const Result<Bytes> bytes = c.decode(data);
      EXPECT_TRUE(bytes ? bytes->size() == c.decoded.size()
                        : bytes.error().code == Code::corrupt_data);
      if (c.mode == "ATTRIBUTES") {
        EXPECT_EQ(expect_twins_to_agree(c, data), bytes.has_value());
      }
      if (!bytes) data = c.encoded;
      data[random() % data.size()] = static_cast<std::uint8_t>(random());
    }
  }
}

}  // namespace
}  // namespace meshkiln::test
