#include <libdeflate.h>

#include "meshkiln/format.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

const std::string three_corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

std::string gzipped(const std::string& text) {
  libdeflate_compressor* packer = libdeflate_alloc_compressor(6);
  std::string out(libdeflate_gzip_compress_bound(packer, text.size()), '\0');
  out.resize(libdeflate_gzip_compress(packer, text.data(), text.size(), out.data(), out.size()));
  libdeflate_free_compressor(packer);
  return out;
}

TEST(Gzip, AModelLoadsAsItWouldUnpacked) {
  for (const std::string name : {"robot.glb", "robot.fbx"}) {
    const Model unpacked = load_sample(name);
    const Model model = load_text(name + ".GZ", gzipped(read_file(source_path("samples/" + name))));
    EXPECT_EQ(model.format, unpacked.format);
    EXPECT_EQ(model.scene.name, "robot");
    EXPECT_EQ(to_vector(first_primitive(model).positions()),
              to_vector(first_primitive(unpacked).positions()));
  }
  EXPECT_TRUE(is_supported("scan.ply.gz"));
  EXPECT_FALSE(is_supported("backup.tar.gz"));
}

TEST(Gzip, AllMembersAreReadAndSideFilesLieBeside) {
  const std::string file = gzipped("usemtl clay\n" + std::string(100'000, '\n') + three_corners) +
                           gzipped("f 1 2 3\n") + std::string(9, '\0');
  const Model model = load_files({{"a.obj.gz", file}, {"a.mtl", "newmtl clay\nKd 1 0 0\n"}});
  EXPECT_EQ(first_primitive(model).triangle_count(), 1);
  EXPECT_EQ(model.scene.materials.at(0).base_color, (Vec4{1, 0, 0, 1}));
}

TEST(Gzip, DamageAndExcessAreCodedErrors) {
  const std::string file = gzipped(three_corners + std::string(100'000, '\n'));
  for (std::size_t size = 3; size < file.size(); ++size) {
    EXPECT_EQ(load_error("a.obj.gz", file.substr(0, size)).code, Code::corrupt_data) << size;
  }
  EXPECT_EQ(load_error("a.obj.gz", gzipped("")).code, Code::empty_file);
  const std::string understated = file + gzipped("\n");
  for (const std::string& bytes : {file, understated}) {
    EXPECT_EQ(load_error("a.obj.gz", bytes, {.limits = {.decoded_bytes = 50'000}}).code,
              Code::limit_exceeded);
    EXPECT_EQ(load_error("a.obj.gz", bytes, {.limits = {.file_bytes = 50'000}}).code,
              Code::limit_exceeded);
  }
}

TEST(Gzip, ACallersFormatGetsItsOwnFilesAsTheyAre) {
  std::string seen;
  const Format mine{.name = "mine", .extensions = {".mine"}, .read = [&](ReadContext& context) {
                      seen = as_text(context.bytes().span());
                      return Result<Scene>(Scene());
                    }};
  value_of(try_load({{"a.mine", gzipped("x")}}, {.formats = {&mine}}));
  EXPECT_EQ(seen, gzipped("x"));
  value_of(try_load({{"a.mine.gz", gzipped("x")}}, {.formats = {&mine}}));
  EXPECT_EQ(seen, "x");
}

}  // namespace
}  // namespace meshkiln::test
