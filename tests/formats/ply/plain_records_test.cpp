#include <fmt/core.h>

#include "meshkiln/executor.hpp"
#include "support/models.hpp"

namespace meshkiln::test {
namespace {

constexpr int vertex_count = 40'000;

/// Over a megabyte of triangles and quads. `odd` comes before vertex `where`, and that face.
std::string strip(const std::string& odd, int where) {
  std::string text = fmt::format(
      "ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty double y\n"
      "property float z\nproperty int id\nelement face {}\nproperty list uchar int vertex_indices\n"
      "end_header\n",
      vertex_count, vertex_count / 4);
  for (int i = 0; i < vertex_count; ++i) {
    text += fmt::format("{}{:.4f}\t{:e}  +{} {} \r\n", i == where ? odd : "", i / 16.0, i % 2 * 0.5,
                        i % 3, 5 - i);
  }
  for (int i = 0; i < vertex_count; i += 4) {
    text +=
        fmt::format("{}{} {} {} {}", i == where ? odd : "", i % 3 == 0 ? 4 : 3, i, i + 1, i + 3);
    text += i % 3 == 0 ? fmt::format(" {}\n", i + 2) : "\n";
  }
  return text;
}

std::string data_of(const Model& model) {
  std::string data(as_text(first_primitive(model).index_stream.bytes.span()));
  for (const Attribute& attribute : first_primitive(model).attributes)
    data += as_text(attribute.stream.bytes.span());
  return data;
}

TEST(PlyPlainRecords, GiveWhatTheGeneralParserGivesWhereverThatTakesOver) {
  const ThreadExecutor threads(3);
  const Model general = load_text("a.ply", strip("# a remark\n", 0));
  EXPECT_EQ(indices_of(general).size(), 3U * (10'000 + 3'334));
  for (const int where : {-1, 30'000}) {
    const Model quick = load_text("a.ply", strip("# a remark\n", where), {.executor = &threads});
    EXPECT_TRUE(data_of(quick) == data_of(general)) << where;
    EXPECT_EQ(codes_of(quick.warnings), codes_of(general.warnings));
  }
}

TEST(PlyPlainRecords, AFaultAfterThemHasItsLine) {
  const Diagnostic error = load_error("a.ply", strip("x", 30'000));
  EXPECT_EQ(error.code, Code::syntax_error);
  EXPECT_EQ(error.where.line, 30'011U);
}

}  // namespace
}  // namespace meshkiln::test
