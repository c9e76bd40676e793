// Arrays that are long enough to be read in pieces.

#include <lz4.h>

#include <random>

#include "formats/usd/crate/crate_layer.hpp"
#include "formats/usd/stages.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

template <class T>
std::string bytes_of(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

TEST(UsdLarge, CompressedIntegersAddUpAcrossPieces) {
  constexpr std::size_t count = 600'003;
  std::mt19937 random(3);
  std::vector<std::uint32_t> wanted;
  std::string codes((count + 3) / 4, '\0');
  std::string differences;
  for (std::uint32_t i = 0, sum = 0; i < count; ++i) {
    const auto code = static_cast<unsigned>(random() % 4);
    const std::int32_t step = std::array{7, -100, 30'000, -70'000}[code];
    codes[i / 4] = static_cast<char>(codes[i / 4] | code << i % 4 * 2);
    differences += bytes_of(step).substr(0, (1U << code) / 2);
    wanted.push_back(sum += static_cast<std::uint32_t>(step));
  }
  const std::string plain = bytes_of(std::int32_t{7}) + codes + differences;
  std::string packed(2 * plain.size(), '\0');
  packed.resize(1 + LZ4_compress_default(plain.data(), &packed[1], int(plain.size()),
                                         int(packed.size() - 1)));

  // A layer reads a value wherever it is told to, also past its own tables.
  const std::string file = read_file(source_path("fuzz/inputs/usd/seed-stage-0.11.0.usdc"));
  usd::Paths paths;
  const Limits limits;
  const ThreadExecutor executor(2);
  const usd::CrateLayer crate({to_bytes(file + bytes_of(std::uint64_t{count}) +
                                        bytes_of(std::uint64_t{packed.size()}) + packed),
                               "a.usdc", paths, limits, executor});
  const Array<std::uint32_t> read = crate.indices(
      usd::Rep::of(usd::Type::int32, file.size(), usd::Rep::array_bit | usd::Rep::compressed_bit));
  EXPECT_TRUE(std::ranges::equal(read, wanted));
}

TEST(UsdLarge, CountsThatRepeatAreToldWithoutMakingThem) {
  usd::Paths paths;
  const Limits limits;
  const ThreadExecutor executor(1);
  const std::string package = read_file(source_path("tests/formats/usd/robot.usdz"));
  const usd::CrateLayer crate(
      {to_bytes(package.substr(package.find("PXR-USDC"))), "a.usdc", paths, limits, executor});
  const auto value_at = [&](const char* path) {
    using usd::operator""_t;
    return crate.field(*crate.find(paths.parse(path, usd::Path::root).value_or(usd::Path::root)),
                       "default"_t);
  };
  const usd::Rep counts = value_at("/Robot/Body.faceVertexCounts");
  const usd::Rep corners = value_at("/Robot/Body.faceVertexIndices");
  EXPECT_EQ(3 * crate.repeats(counts, 3), crate.indices(corners).size());
  EXPECT_EQ(crate.repeats(counts, 4), 0);
  EXPECT_EQ(crate.repeats(corners, 3), 0);
}

TEST(UsdLarge, ALongListInTextKeepsItsOrder) {
  constexpr std::size_t count = 40'000;
  std::string points;
  for (std::size_t i = 0; i < count; ++i)
    points.append("(").append(std::to_string(i)).append(", 0.5, -1e1), ");
  const Model model = load_stage("def Points 'A' { point3f[] points = [" + points + "] }");
  const View<Vec3> positions = first_primitive(model).positions();
  ASSERT_EQ(positions.size(), count);
  for (std::size_t i = 0; i < count; ++i) ASSERT_EQ(positions[i], (Vec3{float(i), 0.5f, -10}));
}

}  // namespace
}  // namespace meshkiln::test
