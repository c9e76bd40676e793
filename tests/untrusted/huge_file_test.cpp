// Offsets past 4 GiB. The files are sparse and mapped, so they take neither time nor room.

#include <fmt/core.h>

#include <bit>
#include <fstream>

#include "meshkiln/file_system.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using testing::ElementsAre;

constexpr std::uint64_t gap = std::uint64_t{5} << 30;
constexpr Vec3 point{1, 2, 3};

Model load_mapped(const std::string& path) {
  const DiskFileSystem mapping(ReadMode::map);
  return value_of(load(path, {.file_system = &mapping}));
}

/// Writes `head`, then `gap` zeros, then `point`.
std::string write_sparse(const Scratch& folder, const std::string& name, const std::string& head) {
  std::string path = folder.write(name, head);
  std::filesystem::resize_file(path, head.size() + gap);
  const auto bytes = std::bit_cast<std::array<char, sizeof point>>(point);
  std::ofstream(path, std::ios::binary | std::ios::app).write(bytes.data(), bytes.size());
  return path;
}

TEST(HugeFiles, AGltfViewStartsPastFourGibibytes) {
  const Scratch folder;
  write_sparse(folder, "a.bin", "");
  const std::string json = fmt::format(
      R"({{"asset": {{"version": "2.0"}}, "nodes": [{{"mesh": 0}}],
      "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "mode": 0}}]}}],
      "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 1, "type": "VEC3"}}],
      "bufferViews": [{{"buffer": 0, "byteOffset": {}, "byteLength": 12}}],
      "buffers": [{{"byteLength": {}, "uri": "a.bin"}}]}})",
      gap, gap + sizeof point);
  const Model model = load_mapped(folder.write("a.gltf", json));
  EXPECT_THAT(first_primitive(model).positions(), ElementsAre(point));
}

TEST(HugeFiles, PlyVerticesStartPastFourGibibytes) {
  constexpr std::uint64_t columns = 16;
  std::string header = fmt::format("ply\nformat binary_little_endian 1.0\nelement reading {}\n",
                                   gap / (columns * sizeof(double)));
  for (std::uint64_t i = 0; i < columns; ++i) header += fmt::format("property double c{}\n", i);
  header += "element vertex 1\nproperty float x\nproperty float y\nproperty float z\nend_header\n";

  const Scratch folder;
  const std::string path = write_sparse(folder, "a.ply", header);
  EXPECT_THAT(first_primitive(load_mapped(path)).positions(), ElementsAre(point));
  const Result<Model> refused = load(path, {.limits = {.file_bytes = gap}});
  EXPECT_EQ(detail_of<LimitExceeded>(error_of(refused)).needed, header.size() + gap + sizeof point);
}

}  // namespace
}  // namespace meshkiln::test
